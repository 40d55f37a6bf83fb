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

// A value is "red", "black", "draw" or null. `sides` has the game's own names for the first two.
const valueWord = (sides, value, absent = "Unknown") => sides[value] ?? (value ? "Draw" : absent);

function chip(sides, value, proven = false, absent = "Unknown") {
  return el(`span.chip.${value ?? "unknown"}.${proven ? "solid" : ""}`, { "data-first": sides.red }, valueWord(sides, value, absent));
}

// A bar with a part for each [value, count].
function stack(sides, counts) {
  const present = counts.filter(([, count]) => count);
  const title = present.map(([value, count]) => `${valueWord(sides, value)} ${count}`).join(", ");
  return el("div.stack", { title }, present.map(([value, count]) => el(`i.${value ?? "unknown"}`, { style: `flex-grow:${count}` })));
}

function table(headings, rows) {
  return el("table", {}, el("thead", {}, el("tr", {}, headings.map((text) => el("th", {}, text)))), el("tbody", {}, rows));
}

// One stop for Tab, however many links and buttons the holder has. The arrow keys move among them.
function oneTabStop(holder, keys = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }) {
  const items = [...holder.querySelectorAll("a[href], button")];
  const mark = (current) => items.forEach((item) => (item.tabIndex = item === current ? 0 : -1));
  mark(items[0]);
  holder.addEventListener("keydown", (event) => {
    const next = items[items.indexOf(event.target) + keys[event.key]];
    if (!next || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    mark(next);
    next.focus();
  });
  return holder;
}
