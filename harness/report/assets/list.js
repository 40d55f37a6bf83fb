// The list of games, with its filters.
const GAMES_ON_A_PAGE = 15;

async function showGameList(section) {
  const games = await allGames;
  const facets = {
    Rules: (game) => [game.run.rules],
    Run: (game) => [game.run.key],
    "Player or budget": (game) => [game.red, game.black],
    Result: (game) => [capital(game.value ?? "unfinished")],
    Ending: (game) => [game.reason],
  };
  const filters = Object.entries(facets).map(([name, valuesOf]) => {
    const values = [...new Set(games.flatMap(valuesOf))].sort(new Intl.Collator("en", { numeric: true }).compare);
    const options = ["All", ...values].map((value) => el("option", { value }, value));
    const select = el("select", { "aria-label": name, onchange: choose }, options);
    const passes = (game) => !select.selectedIndex || valuesOf(game).includes(select.value);
    return { name, select, passes, element: values.length > 1 && el("label", {}, name, select) };
  });
  const units = [...new Set(games.map((game) => game.run.unit))];
  const [list, pager] = [el("div.scroll"), el("p.pager")];

  let ids = null;

  // The filters are part of the address, as in #games=&Run=sweep-100k&Result=Draw.
  function choose() {
    ids = null;
    const chosen = filters.filter(({ select }) => select.selectedIndex).map(({ name, select }) => [name, select.value]);
    history.replaceState(null, "", address([["games", ""], ...chosen]));
    render(0);
  }

  function follow() {
    const fields = new URLSearchParams(location.hash.slice(1));
    if (!fields.has("games")) return;
    for (const { name, select } of filters) {
      // A value that no game has still filters, and so leaves none.
      const value = fields.get(name) ?? "All";
      if (![...select.options].some((option) => option.value === value)) select.append(el("option", {}, value));
      select.value = value;
    }
    ids = fields.get("ids")?.split(",");
    render(0);
    section.scrollIntoView();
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

  function render(first) {
    const chosen = games.filter((game) => filters.every(({ passes }) => passes(game)) && (ids?.includes(String(game.id)) ?? true));
    const end = Math.min(first + GAMES_ON_A_PAGE, chosen.length);
    const button = (text, start, disabled) => el("button", { disabled, onclick: () => render(start) }, text);
    const headings = ["Game", "Result", "Ending", units.length === 1 ? capital(units[0]) : "Length", "Players", "Run", "Opening"];
    fill(list, table(headings, chosen.slice(first, end).map(row)));
    fill(
      pager,
      el("span", {}, chosen.length ? `${first + 1} to ${end} of ${plural(chosen.length, "game")}` : "No game passes these filters."),
      chosen.length > GAMES_ON_A_PAGE && [
        button("Previous", first - GAMES_ON_A_PAGE, first === 0),
        button("Next", end, end === chosen.length),
      ],
    );
  }

  section.append(el("div.filters", {}, filters.map(({ element }) => element)), list, pager);
  render(0);
  follow();
  window.addEventListener("hashchange", follow);
}
