// Starts the page, and opens the game or proof that its address names.
const viewer = document.getElementById("viewer");
let openView = null;
let latestRoute = 0;

async function route(hash) {
  const fields = readAddress(hash);
  const build = fields.has("game") ? gameView : fields.has("proof") ? proofView : null;
  const ticket = ++latestRoute;
  if (!build) {
    openView = null;
    if (fields.has("games")) document.getElementById("games")?.scrollIntoView();
    // The browser has yet to scroll to a section that the address names.
    if (pageFields.size) pendingAddress = setTimeout(writeAddress, 120);
    return viewer.close();
  }
  const run = fields.has("run") ? DATA.runs.find((each) => each.key === fields.get("run")) : DATA.runs[0];
  const view = run && (await build(run, fields));
  if (ticket !== latestRoute) return;
  openView = view ?? {};
  fill(
    viewer,
    el(
      "header",
      {},
      el("div", {}, el("h2", { id: "viewer-title" }, view?.title ?? "This report has no such game or proof"), el("p", {}, view?.subtitle)),
      el("button", { onclick: () => viewer.close() }, "Close"),
    ),
    !!view?.stage && el("div.explorer", {}, view.stage.element, el("div.panel", {}, view.panel)),
  );
  if (!viewer.open) viewer.showModal();
  viewer.focus();
  view?.start?.();
}

viewer.addEventListener("close", () => {
  if (viewer.open || !openView) return;
  openView = null;
  viewerFields = {};
  writeAddress();
});
document.addEventListener("keydown", (event) => openView?.stage?.onKey(event));
window.addEventListener("hashchange", () => route(location.hash));

for (const holder of document.querySelectorAll(".evidence, .changes, .sweep, .survey")) oneTabStop(holder);
for (const [index, box] of document.querySelectorAll(".only-differing").entries()) {
  box.onchange = () => remember({ [`differing${index}`]: box.checked && "yes" });
  followAddress(() => (box.checked = pageFields.has(`differing${index}`)));
}

for (const holder of document.querySelectorAll("[data-picture]")) {
  const { design, grid, ...marks } = JSON.parse(holder.dataset.picture);
  const stage = createStage(design);
  stage.board.show(grid, marks);
  holder.append(stage.element);
}

Promise.all([
  route(location.hash || DATA.opensAt),
  ...[...document.querySelectorAll("[data-chain]")].map((holder) => showChain(holder, DATA.chains[holder.dataset.chain])),
  ...[...document.querySelectorAll("#games")].map(showGameList),
]).then(() => {
  // A shared link opens at the part that it was made in. After a reload, the browser knows better.
  const chain = [...document.querySelectorAll("[data-chain]")].find((holder) => pageFields.has(chainField(holder)));
  const place = chain?.parentElement ?? (LIST_FIELDS.some((name) => pageFields.has(name)) && document.getElementById("games"));
  if (place && performance.getEntriesByType("navigation")[0]?.type === "navigate") place.scrollIntoView();
  document.body.dataset.ready = "true";
});
