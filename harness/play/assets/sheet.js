// The list of a game's turns. `game` has `first`, the side that made the first of them, and `first_number`.

// The place of turn `n` among the pairs that are numbered, the first mover's on the left.
const slotOf = (game, n) => n + (game.first === "black" ? 1 : 0);
const moverOf = (game, n) => (slotOf(game, n) % 2 ? "black" : "red");
const numberOf = (game, n) => game.first_number + Math.floor(slotOf(game, n) / 2);
const numbered = (game, n) => `${numberOf(game, n)}${moverOf(game, n) === "red" ? ". " : "… "}${game.turns[n]}`;

// `tag` and `attributes(n)` are those of each turn's element. It returns the elements.
function fillSheet(sheet, game, tag = "span", attributes = () => ({})) {
  const turns = game.turns.map((text, n) =>
    game.stood_in.includes(n) ? el(`${tag}.stood-in`, { title: "Played by the computer", ...attributes(n) }, `${text} *`) : el(tag, attributes(n), text),
  );
  const slots = turns.length && game.first === "black" ? [el("span", {}, "…"), ...turns] : turns;
  const row = (_, n) => el("li", {}, el("small", {}, String(game.first_number + n)), slots.slice(2 * n, 2 * n + 2));
  fill(sheet, Array.from({ length: Math.ceil(slots.length / 2) }, row));
  return turns;
}

const stoodInNote = ({ stood_in: turns }) => (turns.length ? "* Played by the computer, after a time-out." : "");
