// The address holds all that a reader has chosen, so that Back, a reload and a shared link lead to the same place.
// The page's own fields, such as the walk down a chain, stay beside those of an open game or proof.
const VIEWER_FIELDS = ["game", "proof", "run", "ply", "line", "mirror"];
const address = (fields) => `#${new URLSearchParams(fields)}`;
const pageFields = new Map();
let viewerFields = {};
let pendingAddress;

function writeAddress() {
  clearTimeout(pendingAddress);
  const fields = [...pageFields, ...Object.entries(viewerFields)];
  history.replaceState(history.state, "", fields.length ? address(fields) : location.href.split("#")[0]);
}

// A field whose value is empty is left out.
function remember(fields) {
  for (const [name, value] of Object.entries(fields)) {
    if (value) pageFields.set(name, value);
    else pageFields.delete(name);
  }
  writeAddress();
}

// Browsers limit how often the address may change, and a held arrow key would pass that limit.
function rememberViewer(fields) {
  viewerFields = fields;
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(writeAddress, 120);
}

// Returns the address's fields. A link to a section, a game or a proof names none of the page's, which then stay.
function readAddress(hash) {
  const fields = new URLSearchParams(hash.includes("=") ? hash.slice(1) : "");
  const own = [...fields].filter(([name, value]) => value && !VIEWER_FIELDS.includes(name));
  clearTimeout(pendingAddress);
  viewerFields = {};
  if (fields.has("games")) for (const name of LIST_FIELDS) pageFields.delete(name);
  for (const [name, value] of own) pageFields.set(name, value);
  document.dispatchEvent(new Event("address"));
  return fields;
}

// Calls back now, and whenever the page's fields may have changed from outside.
function followAddress(callback) {
  document.addEventListener("address", callback);
  callback();
}
