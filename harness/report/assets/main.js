// Starts the page, and opens the game or proof that its address names.
const viewer = document.getElementById("viewer");
let openView = null;
let latestRoute = 0;

async function route(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const build = fields.has("game") ? gameView : fields.has("proof") ? proofView : null;
  const ticket = ++latestRoute;
  clearTimeout(pendingAddress);
  if (!build) {
    openView = null;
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
    view && el("div.explorer", {}, view.stage.element, el("div.panel", {}, view.panel)),
  );
  if (!viewer.open) viewer.showModal();
  viewer.focus();
  view?.start();
}

viewer.addEventListener("close", () => {
  if (viewer.open || !openView) return;
  openView = null;
  clearTimeout(pendingAddress);
  history.replaceState(null, "", location.href.split("#")[0]);
});
document.addEventListener("keydown", (event) => openView?.stage?.onKey(event));
window.addEventListener("hashchange", () => route(location.hash));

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
]).then(() => (document.body.dataset.ready = "true"));
