// Starts each part of the page, and takes the reader where a link or the address says.
function showSection(section) {
  if (!section) return;
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

// A link keeps what the reader has chosen elsewhere on the page. One that names some games replaces all the filters.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const fields = new URLSearchParams(link.hash.slice(1));
  const filters = LIST_FIELDS.some((name) => fields.has(name)) ? LIST_FIELDS : [];
  remember({ ...without([...VIEWER_FIELDS, ...filters]), ...Object.fromEntries(fields) }, sectionIn(fields));
  showSection(document.getElementById(sectionIn(fields)));
});

// A new address opens at the part that it was made in. For one that it has seen, the browser knows the place.
function arrive() {
  if (history.state) return;
  history.replaceState("entered", "");
  const walked = [...document.querySelectorAll("[data-walk]")].find((holder) => pageFields.has(holder.dataset.walk));
  const filtered = LIST_FIELDS.some((name) => pageFields.has(name)) && "games";
  const named = document.getElementById(sectionIn(new URLSearchParams(location.hash.slice(1))));
  (named ?? walked?.closest("section") ?? document.getElementById(filtered))?.scrollIntoView();
}

window.addEventListener("popstate", () => {
  readAddress();
  arrive();
});

for (const holder of document.querySelectorAll(".evidence, .changes, .sweep, .survey")) oneTabStop(holder);

for (const [index, box] of document.querySelectorAll(".only-differing").entries()) {
  box.onchange = () => remember({ [`differing${index}`]: box.checked && "yes" });
  followAddress(() => (box.checked = pageFields.has(`differing${index}`)));
}

for (const [index, details] of document.querySelectorAll("details").entries()) {
  const [field, atFirst] = [`details${index}`, details.open];
  details.querySelector("summary").onclick = (event) => {
    event.preventDefault();
    remember({ [field]: details.open === atFirst && (atFirst ? "closed" : "open") });
  };
  followAddress(whenChanged([field], () => (details.open = atFirst !== pageFields.has(field))));
}

for (const holder of document.querySelectorAll("[data-picture]")) {
  const { design, grid, ...marks } = JSON.parse(holder.dataset.picture);
  const stage = createStage(design);
  stage.board.show(grid, marks);
  holder.append(stage.element);
}

for (const holder of document.querySelectorAll("[data-start]")) {
  const { grid, ...marks } = DATA.starts[holder.dataset.start];
  const board = Boards.create(DATA.designs[holder.dataset.start]);
  board.show(grid, marks);
  holder.prepend(board.element);
  followAddress(whenChanged(["pieces"], () => board.set({ pieces: pieceStyle() })));
}

Promise.all([
  startViewer(),
  ...[...document.querySelectorAll("[data-chain]")].map((holder) => showChain(holder, DATA.chains[holder.dataset.chain])),
  ...[...document.querySelectorAll("[data-puzzles]")].map(showPuzzleCards),
  ...[...document.querySelectorAll("section.tree")].map(showTrees),
  ...[...document.querySelectorAll("#games")].map(showGameList),
]).then(() => {
  arrive();
  document.body.dataset.ready = "true";
});
