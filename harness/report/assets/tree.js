// The opening tree, as a table to walk. A rule set has one for each group of games that may be counted together.
function showTrees(section) {
  const [container, select] = [section.querySelector("[data-tree]"), section.querySelector("select")];
  const field = `${container.dataset.walk}-games`;
  const bundles = DATA.trees[container.dataset.tree];
  const chosen = () => (bundles[pageFields.get(field)] ? Number(pageFields.get(field)) : 0);
  let end;

  async function show() {
    const index = (select.selectedIndex = chosen());
    const tree = await unpack(bundles[index]);
    if (index !== chosen()) return;
    end?.();
    section.querySelector(".finding").textContent = tree.finding;
    end = treeWalk(container, { ...tree, design: DATA.designs[container.dataset.tree] }).begin();
  }

  select.onchange = () => remember({ [field]: select.selectedIndex || null });
  const follow = whenChanged([field], show);
  document.addEventListener("address", follow);
  return follow();
}

function treeWalk(container, tree) {
  const { nodes, design, about } = tree;
  const { sides } = design;
  const walk = createWalk(container, tree, { describe, best: (options) => options[0] });

  // A game is listed, as [run, id], at the last node that it reaches.
  const gamesOf = (node) => [...node.ends, ...node.children.flatMap((index) => gamesOf(nodes[index]))];

  const value = (node) => node.value && el("span", {}, chip(sides, node.value, node.proven), " ", el("small", {}, node.basis));

  function score({ score: figures }) {
    if (!figures) return null;
    const [mean, low, high] = figures;
    return [el("b", {}, `${mean}%`), " ", el("small", {}, `${low} to ${high}%`)];
  }

  function row({ node, position, play }) {
    const results = ["red", "draw", "black", null].map((result, index) => [result, node.results[index]]);
    return el(
      `tr.choice.${node.playable === null ? "" : node.playable ? "keeps" : "fails"}`,
      choice(walk.stage, position, play),
      el("td", {}, el("button.move", {}, numbered(position))),
      el("td", {}, el("div.spread", {}, node.games > 0 && stack(sides, results), node.games.toLocaleString("en"))),
      el("td", {}, score(node)),
      el("td", {}, el("div", {}, node.verdict), value(node)),
    );
  }

  function gameLinks(node, ply) {
    const games = gamesOf(node);
    const runs = [...new Set(games.map(([run]) => run))];
    return runs.map((run) => {
      const ids = games.filter((game) => game[0] === run).map(([, id]) => id).sort((a, b) => a - b);
      const from = runs.length > 1 ? ` of ${run}` : "";
      if (ids.length === 1) return el("a", { href: address({ game: ids[0], run, ply }) }, `Open game ${ids[0]}${from}`);
      return el("a", { href: address({ games: "", Run: run, ids }) }, `List the ${plural(ids.length, "game")}${from}`);
    });
  }

  function describe(path) {
    const { node, position } = path.at(-1);
    const rows = walk.options().map(row);
    const moves = () => oneTabStop(table(["Move", "Games", "Score", "Verdict"], rows), { ArrowUp: -1, ArrowDown: 1 });
    return [
      el("p.status", {}, value(node), situation(position)),
      walk.moves(),
      rows.length > 0 ? el("div.branches", {}, moves()) : position.turn && el("p", {}, "The tree goes no further here."),
      el("p.links", {}, gameLinks(node, path.length - 1)),
      el("p.note", {}, about),
    ];
  }

  return walk;
}
