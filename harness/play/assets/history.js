// A player's finished games, as the lobby lists them.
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
    const about = [opponentName(game.opponent), `as ${game.side_name}`, game.taken_back && "taken back"];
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
