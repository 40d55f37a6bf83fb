// A finished game to step through. `game.positions` has the start, and then the position after each turn.
function gameView(player, game) {
  const { rules, design, positions, turns, side } = game;
  const board = Boards.create(design, { flipped: side === "black" });
  const sheet = el("ol.sheet");
  const review = game.review && turns.length > 0 ? createReview(player, game, go, draw) : null;
  let shown = turns.length;

  function go(turn) {
    shown = Math.max(0, Math.min(turn, turns.length));
    draw();
    // Only the list scrolls, so that on a phone the board stays in sight.
    sheet.scrollTop = (moves[shown - 1]?.offsetTop ?? 0) - sheet.clientHeight / 2;
  }

  const steps = [
    ["Home", "Start", () => 0],
    ["ArrowLeft", "‹ Back", () => shown - 1],
    ["ArrowRight", "Next ›", () => shown + 1],
    ["End", "End", () => turns.length],
  ];
  const moves = fillSheet(sheet, game, "button", (n) => ({ onclick: () => go(n + 1) }));

  function draw() {
    const { grid, pockets, checks, last } = positions[shown];
    board.settings.pieces = pieceStyle();
    const { arrows, marks = [], culprit } = review?.show(shown) ?? {};
    board.show(grid, { pool: pockets, checks, last, arrows });
    moves.forEach((move, n) => {
      move.setAttribute("aria-current", n + 1 === shown);
      move.classList.toggle("culprit", n === culprit);
      move.dataset.mark = marks[n] ?? "";
    });
  }

  function onKey(event) {
    const step = steps.find(([key]) => key === event.key);
    if (!step || event.altKey || event.ctrlKey || event.metaKey || byId("guide").open) return;
    event.preventDefault();
    go(step[2]());
  }

  const strip = (place, colour, name) => el(`div.player.${place}`, {}, token(design, colour), who(game.names[colour] || name, el("small", {}, design.sides[colour])));
  const notes = [endedAt(game) + ".", game.taken_back && "You went back a turn after this loss, so it does not count.", game.caveat && `Note: ${game.caveat}.`];
  if (!game.review) notes.push("There are no scores, since the engine cannot take a game of chance.");
  const status = el(
    "div.status",
    {},
    el("h2", {}, resultWord(game)),
    el("p", {}, game.ending_words ?? "The room was closed before the game had a result."),
    ruleNote(game),
    el("p.note", {}, notes.filter(Boolean).join(" ")),
  );
  const actions = el("div.actions", {}, el("a.button.primary", { href: "/#finished" }, "All your games"), downloadButton(player, game));
  const aside = el(
    "aside.side",
    {},
    el("div.steps", {}, steps.map(([, label, turn]) => el("button", { onclick: () => go(turn()) }, label))),
    review?.element,
    el("div.card", {}, el("h3", {}, "Moves"), sheet, el("p.note.sheet-note", {}, stoodInNote(game))),
    el("div.card", {}, subjectOf(rules), status, refereeNote(rules), actions),
  );
  board.element.dataset.bottom = side;
  fill(byId("view"), roomLayout(rules, design, el("div.play", {}, strip("top", opposite(side), opponentName(game.opponent)), board.element, strip("bottom", side, "You")), aside));
  document.addEventListener("keydown", onKey);
  document.title = `${resultWord(game)} at ${rules.name} · Playtest`;
  offerStyles(design);
  go(shown);
  return { draw, rules: () => ({ ...rules, design }) };
}
