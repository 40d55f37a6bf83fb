// The moves of a line, each a button. The first `given` are the opening.
function moveList(positions, current, goTo, given = 0) {
  const turns = [];
  positions.slice(1).forEach((position, index) => {
    const { before } = position;
    if (!index || before.number !== before.before.number) turns.push(el("li", {}, el("span", {}, `${before.number}.`)));
    if (!index && isReply(position)) turns[0].append(el("i", {}, "…"));
    const marks = [
      index < given && ["given", "part of the opening"],
      before.forced ? ["forced", "the only legal move"] : before.capturing && ["capturing", "one of several compulsory captures"],
      position.dead && !before.dead && ["dead", "the position is dead from here"],
    ].filter(Boolean);
    const attributes = {
      class: marks.map(([name]) => name).join(" "),
      title: [`Ply ${index + 1}`, ...marks.map(([, words]) => words)].join("; "),
      onclick: () => goTo(index + 1),
    };
    turns.at(-1).append(el("button", attributes, position.label));
  });
  const element = el("ol.moves", {}, turns);
  const buttons = element.querySelectorAll("button");

  function select(ply) {
    // The arrow keys step through the moves, so Tab stops at just one.
    buttons.forEach((button, index) => {
      button.setAttribute("aria-current", index + 1 === ply);
      button.tabIndex = index + 1 === Math.max(ply, 1) ? 0 : -1;
    });
    element.scrollTop = ply ? buttons[ply - 1].offsetTop - element.clientHeight / 2 : 0;
  }
  select(current);
  return { element, select };
}

function moveLegend(positions) {
  const marks = [
    positions.some((position) => position.forced) && el("span.forced", {}, "only move"),
    positions.some((position) => position.capturing && !position.forced) && el("span.capturing", {}, "choice of captures"),
    positions.some((position) => position.dead) && el("span.dead", {}, "dead position"),
  ];
  return el("p.legend.marks", {}, marks, el("span.keys", {}, "← → step · Home End · F flips"));
}
