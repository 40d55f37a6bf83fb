// The address is the page's one state: what a reader does changes the address, and each part of the page follows it.
// So Back, a reload and a shared link all lead to the same view. A field with no value names a section: #games&Result=Draw
const VIEWER_FIELDS = ["game", "proof", "puzzle", "run", "ply", "line", "shown", "mirror"];
const pageFields = new Map();
let pendingWrite = null;

const address = (fields) => `#${new URLSearchParams(fields)}`;
const without = (names) => Object.fromEntries(names.map((name) => [name, null]));
const sectionIn = (fields) => [...fields].find(([, value]) => !value)?.[0];

function currentUrl(section) {
  const hash = [section, address(pageFields).slice(1).replaceAll("%2C", ",")].filter(Boolean).join("&");
  return location.href.split("#")[0] + (hash && `#${hash}`);
}

// A field whose value is empty, false or null is left out.
function setFields(fields) {
  for (const [name, value] of Object.entries(fields)) {
    if (value || value === 0) pageFields.set(name, String(value));
    else pageFields.delete(name);
  }
}

function writePending() {
  if (pendingWrite) history.replaceState(history.state, "", currentUrl());
  dropPending();
}

function dropPending() {
  clearTimeout(pendingWrite);
  pendingWrite = null;
}

// Takes one step, which Back undoes.
function remember(fields, section) {
  writePending();
  const before = section ? location.href : currentUrl();
  setFields(fields);
  if (currentUrl(section) !== before) history.pushState("seen", "", currentUrl(section));
  document.dispatchEvent(new Event("address"));
}

// Changes the present step, as for the ply of a game. Browsers limit how often the address may change, and a held
// arrow key would pass that limit, so it is written a moment later.
function amendStep(fields) {
  setFields(fields);
  dropPending();
  pendingWrite = setTimeout(writePending, 120);
  document.dispatchEvent(new Event("address"));
}

// Calls back now, and at each change of the address.
function followAddress(callback) {
  document.addEventListener("address", callback);
  callback();
}

// Makes a function that calls back only if one of these fields has changed since its last call.
function whenChanged(names, callback) {
  let known;
  return () => {
    const values = JSON.stringify(names.map((name) => pageFields.get(name)));
    if (values === known) return undefined;
    known = values;
    return callback();
  };
}

function readAddress() {
  dropPending();
  pageFields.clear();
  setFields(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  document.dispatchEvent(new Event("address"));
}

if (DATA.opensAt && !location.hash && !history.state) history.replaceState(null, "", DATA.opensAt);
readAddress();
