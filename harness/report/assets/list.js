// The list of games, with its filters.
const GAMES_ON_A_PAGE = 15;
const FACETS = {
  Rules: (game) => [game.run.rules],
  Run: (game) => [game.run.key],
  "Player or budget": (game) => [game.red, game.black],
  Result: (game) => [valueWord(sidesOf(game.run), game.value, "Unfinished")],
  Ending: (game) => [game.reason],
};
// `ids` leaves just some games of a run, as in #games&Run=sweep-100k&ids=1,2,5-9. `from` is the first row in view.
const LIST_FIELDS = [...Object.keys(FACETS), "ids", "from"];

function isAmong(ids) {
  const ranges = ids.split(",").map((range) => range.split("-").map((id) => Number.parseInt(id, 10)));
  return (game) => ranges.some((range) => range[0] <= game.id && game.id <= range.at(-1));
}

async function showGameList(section) {
  const games = await allGames;
  const filters = Object.entries(FACETS).map(([name, valuesOf]) => {
    const values = [...new Set(games.flatMap(valuesOf))].sort(new Intl.Collator("en", { numeric: true }).compare);
    const options = [el("option", { value: "" }, "All"), ...values.map((value) => el("option", { value }, value))];
    // The ids are those of one run, and mean nothing in another.
    const onchange = () => remember({ [name]: select.value, from: null, ...(name === "Run" && { ids: null }) });
    const select = el("select", { "aria-label": name, onchange }, options);
    const passes = (game) => !pageFields.has(name) || valuesOf(game).includes(pageFields.get(name));
    const element = el("label", {}, name, select);
    function follow() {
      // A value that no game has still filters, and so leaves none.
      const value = pageFields.get(name) ?? "";
      select.replaceChildren(...options, ...(value && !values.includes(value) ? [el("option", { value }, value)] : []));
      select.value = value;
      element.hidden = select.length <= 2;
    }
    return { passes, element, follow };
  });
  const units = [...new Set(games.map((game) => game.run.unit))];
  const hasSeveralRules = games.some((game) => game.run.rules !== games[0].run.rules);
  const [selection, list, pager] = [el("p.selection", { role: "status" }), el("div.scroll"), el("p.pager")];

  function row(game) {
    const link = el("a", { href: address({ game: game.id, run: game.run.key }) }, `Game ${game.id}`);
    const span = units.length > 1 ? `${game.span} ${game.run.unit}` : String(game.span);
    const cells = [link, hasSeveralRules && game.run.rules, chip(sidesOf(game.run), game.value, false, "Unfinished"), game.reason, span, game.players, game.run.key];
    return el(
      "tr.choice",
      { onclick: (event) => event.target === link || link.click() },
      cells.filter(Boolean).map((cell) => el("td", {}, cell)),
      el("td.line", { title: game.opening }, game.opening),
    );
  }

  function describeSelection(selected) {
    const run = pageFields.get("Run");
    const isOfRun = (game) => !run || game.run.key === run;
    const total = plural(games.filter(isOfRun).length, "game");
    const words = `The link chose ${selected.filter(isOfRun).length.toLocaleString("en")} of the ${total}${run ? ` of ${run}` : ""}.`;
    const clear = el("button", { onclick: () => remember({ ids: null, from: null }) }, `Show all ${total}`);
    fill(selection, pageFields.has("ids") && [el("span", {}, words), clear]);
  }

  // Games under different rules are never given as one number.
  function countText(chosen) {
    const rules = chosen.map((game) => game.run.rules);
    const parts = [...new Set(rules)].map((name) => `${rules.filter((each) => each === name).length.toLocaleString("en")} of ${name}`);
    return plural(chosen.length, "game") + (parts.length > 1 ? `: ${parts.join(", ")}` : "");
  }

  function render() {
    for (const { follow } of filters) follow();
    const selected = pageFields.has("ids") ? games.filter(isAmong(pageFields.get("ids"))) : games;
    const chosen = selected.filter((game) => filters.every(({ passes }) => passes(game)));
    const first = Math.max(Math.min(Number.parseInt(pageFields.get("from"), 10) || 0, chosen.length - 1), 0);
    const end = Math.min(first + GAMES_ON_A_PAGE, chosen.length);
    const button = (text, start, disabled) => el("button", { disabled, onclick: () => remember({ from: start > 0 && start }) }, text);
    const headings = ["Game", hasSeveralRules && "Rules", "Result", "Ending", units.length === 1 ? capital(units[0]) : "Length", "Players", "Run", "Opening"];
    const hadFocus = pager.contains(document.activeElement) && document.activeElement.textContent;
    describeSelection(selected);
    fill(list, oneTabStop(table(headings.filter(Boolean), chosen.slice(first, end).map(row))));
    fill(
      pager,
      el("span", {}, chosen.length ? `${first + 1} to ${end} of ${countText(chosen)}` : "No game passes these filters."),
      chosen.length > GAMES_ON_A_PAGE && [
        button("Previous", first - GAMES_ON_A_PAGE, first === 0),
        button("Next", end, end === chosen.length),
      ],
    );
    const enabled = [...pager.querySelectorAll("button:enabled")];
    if (hadFocus) (enabled.find((each) => each.textContent === hadFocus) ?? enabled[0])?.focus({ preventScroll: true });
  }

  const turns = units.includes("turns") && el("p.note", {}, "Turns are counted for both players together.");
  section.append(el("div.filters", {}, filters.map(({ element }) => element)), selection, list, pager, turns || "");
  followAddress(whenChanged(LIST_FIELDS, render));
}
