// The review of a finished game. The engine's scores are evidence, so they are always shown apart from exact values.
const BASES = { proof: "proven", computed: "computed", rules: "by the rules" };

function scoreWords({ cp, mate }, sides) {
  if (cp === undefined) return `${sides[mate > 0 ? "red" : "black"]} wins in ${plural(Math.abs(mate), "move")}`;
  return `${cp < 0 ? "−" : "+"}${(Math.abs(cp) / 100).toFixed(2)}`;
}

// The engine's scores as an area, above a strip that is coloured where a value is exact.
function reviewPlot(count, go) {
  const [WIDTH, MIDDLE, STRIP] = [300, 30, 64];
  const { shape } = Boards;
  const step = WIDTH / count;
  const x = (n) => (n + 0.5) * step;
  const element = shape("svg", { class: "plot", viewBox: `0 0 ${WIDTH} 74`, preserveAspectRatio: "none", role: "img", "aria-label": "Scores and exact values" });

  function seek(event) {
    const box = element.getBoundingClientRect();
    if (event.buttons) go(Math.floor(((event.clientX - box.left) / box.width) * count));
  }

  function draw(scores, values, shown) {
    const points = scores.flatMap((score, n) => (score ? [[x(n), leadOfScore(score)]] : []));
    const area = (side, clamp) => {
      const line = points.map(([at, lead]) => `L${at} ${MIDDLE * (1 - clamp(lead, 0))}`).join("");
      return shape("path", { class: side, d: `M${points[0][0]} ${MIDDLE}${line}V${MIDDLE}z` });
    };
    fill(
      element,
      points.length > 0 && [area("red", Math.max), area("black", Math.min)],
      shape("path", { class: "zero", d: `M0 ${MIDDLE}H${WIDTH}M0 ${STRIP - 2}H${WIDTH}` }),
      values.map((each, n) => !!each && shape("rect", { class: each.value, x: n * step, y: STRIP, width: step, height: 10 })),
      shape("path", { class: "cursor", d: `M${x(shown)} 0V74` }),
    );
  }

  for (const event of ["pointerdown", "pointermove"]) element.addEventListener(event, seek);
  return { element, draw };
}

// `go(n)` shows the position after n turns, and `onChange` is told when more is known.
function createReview(player, game, go, onChange) {
  const [{ sides }, last] = [game.design, game.turns.length];
  const [scores, values] = [0, 1].map(() => Array(last + 1).fill(null));
  const [verdict, progress, readings] = [el("p.finding", { role: "status" }), el("p.note.progress"), el("dl.readings")];
  const plot = reviewPlot(last + 1, go);
  let [marks, culprit] = [[], null];
  if (game.final_value) values[last] = { value: game.final_value, basis: "rules", words: game.final_value === "draw" ? "Draw" : `${sides[game.final_value]} wins` };

  const valueWords = ({ words, basis }) => `${words} (${BASES[basis]})`;
  const known = (n) => (values[n] ? valueWords(values[n]) : scores[n] ? `${scoreWords(scores[n], sides)} (the engine's score)` : "not known");

  // From the end backwards, since that is where the game was decided.
  async function gather(kind, found, doing) {
    for (let ply = game.final_value ? last - 1 : last; ply >= 0; ply--) {
      fill(progress, el("i.busy"), `${doing}: ${plural(ply + 1, "position")} to go.`);
      const answer = await insist(`games/${kind}`, { player, game: game.id, ply }, (error) => fill(progress, el("i.busy"), error.message));
      found[ply] = answer[kind];
      onChange();
    }
    conclude();
  }

  function conclude() {
    const leads = outlooks(game, scores, values);
    const moves = judgeMoves(game, leads);
    const { hope, ply = null } = game.winner && !game.lost_on_time ? losingMove(game, leads, moves) : {};
    [marks, culprit] = [moves.map(({ mark }) => mark), ply];
    fill(verdict, ply === null ? noCulprit(hope) : blame(ply, leads[ply + 1].from));
    onChange();
  }

  function blame(ply, seenAt) {
    const isExact = values[ply] && values[ply + 1];
    const after = seenAt > ply + 1 ? `${plies(seenAt - ply - 1)} later` : "After it";
    const move = el("button.culprit", { onclick: () => go(ply) }, numbered(game, ply));
    return [move, ` ${isExact ? "lost" : "probably lost"} the game.`, el("small", {}, `Before it: ${known(ply)}.`), el("small", {}, `${after}: ${known(seenAt)}.`)];
  }

  function noCulprit(hope) {
    if (!game.winner) return "Nobody lost. Any mistakes are marked among the moves.";
    const loser = sides[opposite(game.winner)];
    if (game.lost_on_time) return `${loser} lost on time. Any mistakes are marked among the moves.`;
    if (values[game.opening]?.value === game.winner) return `${loser} was lost from the start: ${known(game.opening)}.`;
    return hope === last ? `${loser} did not seem lost at the end: ${known(last)}.` : `No one move of ${loser}'s stands out as the one that lost.`;
  }

  function show(n) {
    const [score, value] = [scores[n], values[n]];
    const reading = (name, title, words, best) => [el("dt", {}, el(`i.key.${name}`), title), el(`dd.${name}`, {}, words, best && el("small", {}, best))];
    fill(
      readings,
      reading("engine", "Engine", score ? scoreWords(score, sides) : "–", score && `It would play ${score.best.text}.`),
      (game.review.has_values || !!value) && reading("referee", "Exact", value ? valueWords(value) : "–", value?.best && `${value.best.text} keeps that value.`),
    );
    plot.draw(scores, values, n);
    const arrow = (squares, style) => (squares?.length ? [{ from: squares[0], to: squares.at(-1), style }] : []);
    const advice = value?.best ? arrow(value.best.squares, "referee") : arrow(score?.best.squares, "engine");
    return { arrows: [...advice, ...arrow(n === culprit && game.positions[n + 1].last, "move")], marks, culprit };
  }

  async function run() {
    await gather("score", scores, "Asking the engine");
    if (game.review.has_values) await gather("value", values, "Looking for exact values");
    const exact = game.review.has_values ? "The strip below them is coloured where the value is exact." : "The solver does not take these rules.";
    fill(progress, `Scores are the engine's at ${game.review.nodes.toLocaleString("en")} nodes, for ${sides.red}, and are only evidence. ${exact}`);
    element.dataset.done = "";
  }

  const element = el(`div.card.review.${game.design.name}`, {}, el("h3", {}, "Review"), verdict, readings, plot.element, progress);
  run().catch((error) => fill(progress, error.message));
  return { element, show };
}
