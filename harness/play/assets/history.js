// A player's finished games: the list in the lobby, and one of them to step through.
const resultWord = ({ result }) => ({ win: "Won", loss: "Lost", draw: "Drawn" })[result] ?? "No result";
const endedAt = ({ ended }) => new Date(1000 * ended).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

// The player's token is needed, and must not be in an address, so this is no plain link.
function downloadButton(player, game) {
  async function download() {
    const file = await ask("games/file", { player, game: game.id }).catch((error) => notify(error.message));
    if (!file) return;
    const href = URL.createObjectURL(new Blob([file.text], { type: "application/octet-stream" }));
    el("a", { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), REQUEST_MS);
  }
  return el("button", { onclick: download, "aria-label": `Download ${game.variant}, ${endedAt(game)}` }, "Download");
}

function finishedGames({ player, finished }) {
  if (!finished.games.length) return null;
  const list = el("ul");
  const older = el("button.older", { onclick: showOlder }, "Show older games");
  let last;

  function row(game) {
    const about = [opponentName(game.opponent), `as ${capital(game.side)}`, game.taken_back && "taken back"];
    const name = el("div.who", {}, el("a", { href: `/game/${game.id}` }, game.variant), el("small", {}, about.filter(Boolean).join(" · ")), el("small", {}, endedAt(game)));
    return el("li", {}, el(`b.result.${game.result ?? ""}`, {}, resultWord(game)), name, downloadButton(player, game));
  }

  function add({ games, more }) {
    const rows = games.map(row);
    list.append(...rows);
    [last, older.hidden] = [games.at(-1), !more];
    return rows;
  }

  async function showOlder() {
    older.disabled = true;
    const page = await ask("games", { player, before: last.id }).catch((error) => notify(error.message));
    older.disabled = false;
    if (page) add(page)[0]?.querySelector("a").focus();
  }

  add(finished);
  return el("div.card.finished", { id: "finished" }, el("h3", {}, "Your finished games"), list, older);
}

// `game.positions` has the start, and then the position after each turn.
function gameView(player, game) {
  const { rules, design, positions, turns, side } = game;
  const board = Boards.create(design, { flipped: side === "black" });
  const sheet = el("ol.sheet");
  let shown = turns.length;

  function go(turn) {
    shown = Math.max(0, Math.min(turn, turns.length));
    draw();
  }

  const steps = [
    ["Home", "Start", () => 0],
    ["ArrowLeft", "‹ Back", () => shown - 1],
    ["ArrowRight", "Next ›", () => shown + 1],
    ["End", "End", () => turns.length],
  ];
  const moves = turns.map((text, n) => {
    const stoodIn = game.stood_in.includes(n);
    return el(`button.${stoodIn ? "stood-in" : ""}`, { onclick: () => go(n + 1) }, stoodIn ? `${text} *` : text);
  });

  function draw() {
    const { grid, pockets, checks, last } = positions[shown];
    board.settings.pieces = pieceStyle();
    board.show(grid, { pool: pockets, checks, last });
    moves.forEach((move, n) => move.setAttribute("aria-current", n + 1 === shown));
    // Only the list scrolls, so that on a phone the board stays in sight.
    sheet.scrollTop = (moves[shown - 1]?.offsetTop ?? 0) - sheet.clientHeight / 2;
  }

  function onKey(event) {
    const step = steps.find(([key]) => key === event.key);
    if (!step || event.altKey || event.ctrlKey || event.metaKey || byId("guide").open) return;
    event.preventDefault();
    go(step[2]());
  }

  const strip = (colour, name) =>
    el("div.player", {}, el(`i.token.${colour}`, { title: capital(colour) }), el("div.who", {}, el("b", {}, name), el("small", {}, colourOf(design, colour))));
  const notes = [endedAt(game) + ".", game.taken_back && "You went back a turn after this loss, so it does not count.", game.caveat && `Note: ${game.caveat}.`];
  const status = el(
    "div.status",
    {},
    el("h2", {}, resultWord(game)),
    el("p", {}, game.ending_words ?? "The room was closed before the game had a result."),
    el("p.note", {}, notes.filter(Boolean).join(" ")),
  );
  const actions = el("div.actions", {}, el("a.button.primary", { href: "/#finished" }, "All your games"), downloadButton(player, game));
  const aside = el(
    "aside.side",
    {},
    el("div.steps", {}, steps.map(([, label, turn]) => el("button", { onclick: () => go(turn()) }, label))),
    el("div.card", {}, el("p.subject", {}, rules.name, rules.flip_rule && ` · ${rules.flip_rule}`), status, refereeNote(rules), actions),
    el("div.card", {}, el("h3", {}, "Moves"), sheet, el("p.note.sheet-note", {}, stoodInNote(game))),
  );
  board.element.dataset.bottom = side;
  fill(sheet, sheetRows(moves, game.first));
  fill(byId("view"), roomLayout(rules, design, el("div.play", {}, strip(opposite(side), opponentName(game.opponent)), board.element, strip(side, "You")), aside));
  document.addEventListener("keydown", onKey);
  document.title = `${resultWord(game)} at ${rules.name} · Playtest`;
  offerStyles(design);
  draw();
  return { draw, rules: () => ({ ...rules, design }) };
}
