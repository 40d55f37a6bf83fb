// Small helpers. Text only ever enters the page as text nodes.
const DATA = JSON.parse(document.getElementById("data").textContent);

// el("a.chip.red", { href, onclick }, "text", child). Children that are false or null are left out.
function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.classList.add(...classes.filter(Boolean));
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

const capital = (word) => word[0].toUpperCase() + word.slice(1);
const plural = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const plies = (count) => plural(count, "ply", "plies");

function chip(value, proven = false, absent = "unknown") {
  return el(`span.chip.${value ?? "unknown"}.${proven ? "solid" : ""}`, {}, capital(value ?? absent));
}

function table(headings, rows) {
  return el("table", {}, el("thead", {}, el("tr", {}, headings.map((text) => el("th", {}, text)))), el("tbody", {}, rows));
}

const address = (fields) => `#${new URLSearchParams(fields)}`;

// Browsers limit how often the address may change, and a held arrow key would pass that limit.
let pendingAddress;
function rememberAddress(fields) {
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(() => history.replaceState(history.state, "", address(fields)), 120);
}
