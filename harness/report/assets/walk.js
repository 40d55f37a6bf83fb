// A board that walks down a tree of moves, with the way so far in the address field that its container names.
// Node n of `nodes` has frame n, and `children`. A step is { node, position, play }.
// `describe(path)` gives the panel's content, and `best(options, node)` the step that Forward takes from a node.
function createWalk(container, { design, number, frames: columns, nodes }, { describe, best }) {
  const field = container.dataset.walk;
  const frames = new Frames(design, columns, number);
  const start = { node: nodes[0], position: frames.position(0), way: [] };
  let path = [start];
  const panel = el("div.panel");
  const onward = (step) => best(options(step), step.node);
  const furthest = (step) => (step.node.children.length ? furthest(onward(step)) : step);
  const goTo = (step) => remember({ [field]: step.way.join("_") });
  const stage = createStage(design, {
    first: () => goTo(start),
    back: () => goTo(path.at(-2) ?? start),
    forward: () => onward(path.at(-1))?.play(),
    last: () => goTo(furthest(path.at(-1))),
  });

  function stepTo(before, index) {
    const position = frames.position(index, before.position);
    const step = { node: nodes[index], position, way: [...before.way, position.label], play: () => goTo(step) };
    return step;
  }

  const options = (step = path.at(-1)) => step.node.children.map((index) => stepTo(step, index));

  function follow() {
    path = [start];
    for (const label of (pageFields.get(field) ?? "").split("_")) {
      const next = options().find(({ position }) => position.label === label);
      if (!next) break;
      path.push(next);
    }
    const hadFocus = panel.contains(document.activeElement);
    stage.show(path.at(-1).position);
    fill(panel, describe(path));
    if (hadFocus) container.focus({ preventScroll: true });
  }

  return {
    stage,
    options,
    // The step at the end of these nodes.
    along: (route) => route.reduce(stepTo, start),
    moves: () => path.length > 1 && moveList(path.map((step) => step.position), path.length - 1, (ply) => goTo(path[ply])).element,
    // Returns a function that ends the walk, so that another can take its place.
    begin() {
      const onAddress = whenChanged([field], follow);
      pickOnBoard(stage, options);
      container.onkeydown = stage.onKey;
      fill(container, stage.element, panel);
      followAddress(onAddress);
      return () => document.removeEventListener("address", onAddress);
    },
  };
}
