// The list of games, with its filters.
const GAMES_ON_A_PAGE = 15;
const FACETS = {
  Rules: (game) => [game.run.rules],
  Run: (game) => [game.run.key],
  "Player or budget": (game) => [game.red, game.black],
  Result: (game) => [capital(game.value ?? "unfinished")],
  Ending: (game) => [game.reason],
};
// They are part of the address. A link such as #games=&Run=sweep-100k&Result=Draw replaces them all.
const LIST_FIELDS = [...Object.keys(FACETS), "ids", "from"];

async function showGameList(section) {
  const games = await allGames;
  const filters = Object.entries(FACETS).map(([name, valuesOf]) => {
    const values = [...new Set(games.flatMap(valuesOf))].sort(new Intl.Collator("en", { numeric: true }).compare);
    const options = ["All", ...values].map((value) => el("option", { value }, value));
    const select = el("select", { "aria-label": name, onchange: choose }, options);
    const passes = (game) => !select.selectedIndex || valuesOf(game).includes(select.value);
    return { name, select, passes, element: values.length > 1 && el("label", {}, name, select) };
  });
  const units = [...new Set(games.map((game) => game.run.unit))];
  const [list, pager] = [el("div.scroll"), el("p.pager")];

  let shown;
  const wanted = () => JSON.stringify(LIST_FIELDS.map((name) => pageFields.get(name)));

  function choose() {
    const chosen = filters.map(({ name, select }) => [name, select.selectedIndex > 0 && select.value]);
    remember({ ...Object.fromEntries(chosen), ids: null, from: null });
    follow();
  }

  function turnTo(first) {
    remember({ from: first > 0 && String(first) });
    follow();
  }

  function follow() {
    if (shown === wanted()) return;
    shown = wanted();
    for (const { name, select } of filters) {
      // A value that no game has still filters, and so leaves none.
      const value = pageFields.get(name) ?? "All";
      if (![...select.options].some((option) => option.value === value)) select.append(el("option", {}, value));
      select.value = value;
    }
    render();
  }

  function row(game) {
    const link = el("a", { href: address({ game: game.id, run: game.run.key }) }, `Game ${game.id}`);
    const span = units.length > 1 ? `${game.span} ${game.run.unit}` : String(game.span);
    const cells = [link, chip(game.value, false, "unfinished"), game.reason, span, game.players, game.run.key];
    return el(
      "tr.choice",
      { onclick: (event) => event.target === link || link.click() },
      cells.map((cell) => el("td", {}, cell)),
      el("td.line", { title: game.opening }, game.opening),
    );
  }

  function render() {
    const [first, ids] = [Math.max(Number.parseInt(pageFields.get("from"), 10) || 0, 0), pageFields.get("ids")?.split(",")];
    const chosen = games.filter((game) => filters.every(({ passes }) => passes(game)) && (ids?.includes(String(game.id)) ?? true));
    const end = Math.min(first + GAMES_ON_A_PAGE, chosen.length);
    const button = (text, start, disabled) => el("button", { disabled, onclick: () => turnTo(start) }, text);
    const headings = ["Game", "Result", "Ending", units.length === 1 ? capital(units[0]) : "Length", "Players", "Run", "Opening"];
    const hadFocus = pager.contains(document.activeElement) && document.activeElement.textContent;
    fill(list, oneTabStop(table(headings, chosen.slice(first, end).map(row))));
    fill(
      pager,
      el("span", {}, chosen.length ? `${first + 1} to ${end} of ${plural(chosen.length, "game")}` : "No game passes these filters."),
      chosen.length > GAMES_ON_A_PAGE && [
        button("Previous", first - GAMES_ON_A_PAGE, first === 0),
        button("Next", end, end === chosen.length),
      ],
    );
    const enabled = [...pager.querySelectorAll("button:enabled")];
    if (hadFocus) (enabled.find((each) => each.textContent === hadFocus) ?? enabled[0]).focus({ preventScroll: true });
  }

  section.append(el("div.filters", {}, filters.map(({ element }) => element)), list, pager);
  followAddress(follow);
}
