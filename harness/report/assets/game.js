// One game, to step through.
const allGames = unpack(DATA.games).then((shelves) =>
  shelves.flatMap((rows, runIndex) =>
    rows.map(([id, red, black, length, value, reason, opening, span], place) => {
      const players = red === black ? red : `${red} v ${black}`;
      return { run: DATA.runs[runIndex], place, id, red, black, players, length, value, reason, opening, span };
    }),
  ),
);

function resultText({ run, value, reason }) {
  return value ? `${value === "draw" ? "Draw" : `${sidesOf(run)[value]} wins`} (${reason})` : "Unfinished";
}

// The chain sends a reader from a mirror image to its twin, which is the one that was played and proven.
const mirrorField = (fields) => fields.has("mirror") && { mirror: 1 };
const mirrorNote = (fields) =>
  fields.has("mirror") && el("p.note.mirrored", {}, "You came by the mirror image of this line. Here left and right are exchanged, which changes nothing else.");

async function gameView(run, fields) {
  const game = (await allGames).find((each) => each.run === run && String(each.id) === fields.get("game"));
  if (!game) return null;
  const bundle = await unpack(await shelved(run.bundles[Math.floor(game.place / DATA.gamesInBundle)]));
  const { first, number, given, scores, caveat, tags, why } = bundle.games[game.place % DATA.gamesInBundle];
  const positions = new Frames(designOf(run), bundle.frames, number).line(first, game.length);
  let ply = 0;
  const stage = createStage(designOf(run), {
    first: () => goTo(0),
    back: () => goTo(ply - 1),
    forward: () => goTo(ply + 1),
    last: () => goTo(game.length),
  });
  const moves = moveList(positions, 0, goTo, given);
  // The only legal move is searched at one node, so its score says nothing.
  const plot = gamePlot(positions, scores.filter(([at]) => !positions[at - 1].forced), goTo);
  const status = el("p.status", { "aria-live": "polite" });
  const notes = [run.note, run.legend, caveat && `Note: ${caveat}.`, tags.map((tag) => tag.join(": ")).join(" · ")].filter(Boolean);

  const within = (wanted) => Math.min(Math.max(wanted, 0), game.length);

  // However far the reader steps, the game stays one step for Back.
  function goTo(wanted) {
    amendStep({ ply: within(wanted) || null });
  }

  function follow() {
    ply = within(Number.parseInt(pageFields.get("ply"), 10) || 0);
    const position = positions[ply];
    const here = { game: game.id, run: run.key, ply, ...mirrorField(fields) };
    const progress = run.unit === "turns" ? `Turn ${position.before?.number ?? number - 1} of ${game.span}` : `Ply ${ply} of ${game.length}`;
    stage.show(position);
    moves.select(ply);
    plot.select(ply);
    fill(
      status,
      ply === game.length ? `${resultText(game)}. ${why}` : situation(position),
      position.dead && " The position is dead: the armies can never meet.",
      el("small", {}, el("a", { href: address(here), title: "A link that opens here" }, progress)),
    );
  }

  return {
    title: [`Game ${game.id}`, el(`span.chip.${game.value ?? "unknown"}`, {}, resultText(game))],
    subtitle: `${game.red} (${sidesOf(run).red}) against ${game.black} · ${run.rules} · ${run.key}`,
    stage,
    panel: [mirrorNote(fields), status, moves.element, moveLegend(positions), plot.element, notes.map((note) => el("p.note", {}, note))],
    follow: whenChanged(["ply"], follow),
  };
}
