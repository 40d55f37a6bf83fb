// The first page: a game to set up beside its preview, and the player's games and results.

function previewOf({ rules, position, flipped, isExample }) {
  const board = Boards.create(rules.design, { pieces: pieceStyle(), flipped });
  board.show(position.grid, { pool: position.pockets, checks: position.checks });
  offerStyles(rules.design);
  const example = isExample && el("p.note", {}, "An example. Your game gets a shuffle of its own.");
  return [el("h2", {}, rules.name), refereeNote(rules), board.element, example, rules.board === "flip" && faceDown(rules.face_down), rulesList(rules)];
}

function results({ record, best }) {
  const bestRow = ({ level, score, turns, rules }) =>
    el("tr", {}, [capital(level), score.toLocaleString("en"), String(turns), rules.replace(/.*\((.*)\)/, "$1")].map((text) => el("td", {}, text)));
  return el(
    "div.card.results",
    {},
    el("h3", {}, "Against friends"),
    el("p", { id: "record" }, recordText(record)),
    el("h3", {}, "Best results in flip xiangqi"),
    best.length ? table(["Level", "Score", "Turns", "Rule"], best.map(bestRow)) : el("p", {}, "Beat the easy bot to begin."),
  );
}

function unfinishedGames({ player, unfinished }) {
  function row({ room, variant, opponent, started, halted, ply }) {
    const about = [opponentName(opponent), started ? plies(ply) : "waiting for them", halted && "halted"].filter(Boolean).join(" · ");
    const close = (halted || !started) && closeButton(room, player, halted ? "Close" : "Cancel");
    return el("li", {}, el("span", {}, el("a", { href: `/room/${room}` }, variant), ` · ${about}`), close);
  }
  return unfinished.length > 0 && el("div.card.unfinished", {}, el("h3", {}, "Your unfinished games"), el("ul", {}, unfinished.map(row)));
}

function lobby(me, chosen) {
  const preview = el("aside.preview");
  const setup = createSetup(me, chosen, (shown) => fill(preview, previewOf(shown)));
  const title = el("header.title", {}, el("h1", {}, "Play a game"));
  fill(byId("view"), title, unfinishedGames(me), el("div.lobby", {}, setup.element, preview, results(me)), finishedGames(me));
  if (location.hash === "#finished") byId("finished")?.scrollIntoView();
  return setup;
}
