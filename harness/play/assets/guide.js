// The "?" dialog: a picture of each piece's move in flip xiangqi, and for the other variants their rules in words.
const AFTER_PLACING = {
  place: "Placing it ends your turn.",
  step: "A piece of your own may then make one move that does not capture.",
  strike: "A piece of your own may then make one move, and may capture.",
};

function rulesInWords(rules) {
  if (rules.words) return rules.words;
  return [
    "On your turn, either move one of your pieces, or flip a face-down piece.",
    `Place a flipped piece on any empty square, whoever it belongs to. ${AFTER_PLACING[rules.flip_rule]}`,
    `Capture the general to win. With no move left you lose, and after ${rules.turn_limit} turns it is a draw.`,
  ];
}

// For a variant that the engine referees itself.
const refereeNote = (rules) => !!rules.note && el("p.note.referee", {}, rules.note);
const rulesList = (rules) => el("ul.rules", {}, rulesInWords(rules).map((sentence) => el("li", {}, sentence)));

// The two sides often write one piece with different characters.
function bothSides(design, code) {
  const codes = [code, code.toLowerCase()].filter((each) => design.faces[each]);
  return el(`span.sides.board.${design.name}`, {}, codes.map((each) => Boards.icon(design, each, pieceStyle())));
}

function army(design) {
  const codes = Object.keys(design.faces).filter((code) => /[A-Z]/.test(code));
  return el("ul.army", {}, codes.map((code) => el("li", {}, bothSides(design, code), design.faces[code].name.replace(`${design.sides.red}'s `, ""))));
}

function lesson(design, { piece, name, words, grid, moves }) {
  const board = Boards.create(design, { pieces: pieceStyle() });
  board.show(grid, {
    selected: moves[0][0],
    targets: moves.map(([, to]) => to).filter((to) => grid[to] === "."),
    arrows: moves.filter(([, to]) => grid[to] !== ".").map(([from, to]) => ({ from, to, style: "capture" })),
  });
  return el("figure", {}, board.element, el("figcaption", {}, bothSides(design, piece), el("b", {}, name), " ", words));
}

function showGuide(rules) {
  const flip = rules.board === "flip";
  const dialog = byId("guide");
  fill(
    dialog,
    el("header", {}, el("h2", {}, flip ? "How to play" : rules.name), el("button.primary", { onclick: () => dialog.close() }, "Got it")),
    refereeNote(rules),
    rulesList(rules),
    !flip && army(rules.design),
    flip && el("div.lessons", {}, DATA.guide.map((each) => lesson(rules.design, each))),
  );
  dialog.showModal();
  if (flip) localStorage.guided = "yes";
}
