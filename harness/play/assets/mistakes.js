// Which moves were mistakes, and which lost the game. `scores` and `values` have an entry for each position: the engine's
// score and the exact value, or null.

// How the game stands for Red, from -1 to 1. The curve is the one that lichess uses for its winning chances.
const leadOfScore = ({ cp, mate }) => (cp === undefined ? Math.sign(mate) : Math.tanh(0.00184 * cp));
const leadOfValue = ({ value }) => ({ red: 1, draw: 0, black: -1 })[value];
const signOf = (side) => (side === "red" ? 1 : -1);

// An exact value also holds after the move that keeps it, and after any move of a side that is lost.
function carriedOn(game, values) {
  const held = [...values];
  game.turns.forEach((move, n) => {
    const isKept = held[n] && (held[n].best?.text === move || held[n].value === opposite(moverOf(game, n)));
    if (isKept) held[n + 1] ??= { value: held[n].value };
  });
  return held;
}

// For each position: its lead, and the position that it is known from. The engine often sees a loss only some moves
// after it is certain, so a later lead holds here too if the move between was the engine's own, or was better.
function outlooks(game, scores, exact) {
  const [found, values] = [[], carriedOn(game, exact)];
  for (let n = game.turns.length; n >= 0; n--) {
    const later = found[n + 1];
    const own = values[n] ? leadOfValue(values[n]) : scores[n] && leadOfScore(scores[n]);
    const isOverruled = later && !values[n] && (own === null || scores[n].best.text === game.turns[n] || signOf(moverOf(game, n)) * (later.lead - own) > 0);
    const isSeenHere = !isOverruled || (own !== null && Math.abs(later.lead - own) < 0.1);
    found[n] = { lead: isOverruled ? later.lead : (own ?? 0), from: isSeenHere ? n : later.from };
  }
  return found;
}

// For each move: what it gave away, and its mark. The moves of an endpoint were nobody's choice.
function judgeMoves(game, leads) {
  return game.turns.map((_, n) => {
    const cost = n < game.opening ? 0 : signOf(moverOf(game, n)) * (leads[n].lead - leads[n + 1].lead);
    return { n, cost, mark: cost >= 0.3 ? "??" : cost >= 0.2 ? "?" : cost >= 0.1 ? "?!" : "" };
  });
}

// The loser's costliest move since they last stood about level or better, or null. `hope` is that position, or -1.
function losingMove(game, leads, moves) {
  const loser = opposite(game.winner);
  const hope = leads.findLastIndex(({ lead }) => signOf(loser) * lead > -0.25);
  const suspects = moves.filter(({ n, cost }) => n >= hope && moverOf(game, n) === loser && cost >= 0.2);
  return { hope, ply: suspects.sort((one, other) => other.cost - one.cost)[0]?.n ?? null };
}
