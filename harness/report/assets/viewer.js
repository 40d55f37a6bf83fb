// The dialog, which shows the game, the proof or the puzzle that the address names.
// A view has a title, a subtitle, a stage, a panel, and `follow`, which shows the place in it that the address names.
const viewer = document.getElementById("viewer");
let openView = null;
let latestRequest = 0;

const closeViewer = () => remember(without(VIEWER_FIELDS));

async function showView() {
  const build = pageFields.has("game") ? gameView : pageFields.has("proof") ? proofView : pageFields.has("puzzle") ? puzzleView : null;
  const request = ++latestRequest;
  openView = null;
  if (!build) return viewer.close();
  const run = pageFields.has("run") ? DATA.runs.find((each) => each.key === pageFields.get("run")) : DATA.runs[0];
  const view = run && (await build(run, new Map(pageFields)));
  if (request !== latestRequest) return undefined;
  openView = view;
  fill(
    viewer,
    el(
      "header",
      {},
      el("div", {}, el("h2", { id: "viewer-title" }, view?.title ?? "This report has no such game, proof or puzzle"), el("p", {}, view?.subtitle)),
      el("button", { onclick: closeViewer }, "Close"),
    ),
    !!view?.stage && el("div.explorer", {}, view.stage.element, el("div.panel", {}, view.panel)),
  );
  viewer.dataset.first = run ? sidesOf(run).red : "";
  if (!viewer.open) viewer.showModal();
  viewer.focus();
  return view?.follow?.();
}

function startViewer() {
  const show = whenChanged(["game", "proof", "puzzle", "run", "mirror"], showView);
  document.addEventListener("address", () => show() ?? openView?.follow?.());
  document.addEventListener("keydown", (event) => {
    if (!viewer.open || event.key !== "Escape") return openView?.stage?.onKey(event);
    event.preventDefault();
    return closeViewer();
  });
  // A phone's Back comes to an open dialog as a request to close it. It must undo a step, like any other Back.
  viewer.addEventListener("cancel", (event) => {
    event.preventDefault();
    if (history.state === "seen") history.back();
    else closeViewer();
  });
  viewer.addEventListener("close", () => {
    if (openView && !viewer.open) viewer.showModal();
  });
  return show();
}
