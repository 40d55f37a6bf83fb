// The opening chain, as a table to walk.
async function showChain(container, bundle) {
  const chain = await unpack(bundle);
  const { design, nodes, endpoints, survivors } = chain;
  const { sides } = design;
  const walk = createWalk(container, chain, { describe, best });

  function best(options, here) {
    const all = options.toSorted((a, b) => a.node.mirror - b.node.mirror);
    return all.find(({ node }) => node.value === here.value) ?? all[0];
  }

  const leaves = (node) => (node.children.length ? node.children.flatMap((index) => leaves(nodes[index])) : [node]);

  function spread(node) {
    const ends = leaves(node);
    const counts = ["red", "draw", "black", null].map((value) => [value, ends.filter((end) => end.value === value).length]);
    return el("div.spread", {}, stack(sides, counts), String(ends.length));
  }

  function captures(here) {
    const rows = walk.options().map(({ node, position, play }) =>
      el(
        `tr.choice.${node.value && node.value === here.value ? "keeps" : ""}`,
        choice(walk.stage, position, play),
        el("td", {}, el("button.move", {}, numbered(position)), node.mirror && !here.mirror && el("small", {}, "mirror image")),
        el("td", {}, chip(sides, node.value, node.proven)),
        el("td", {}, node.basis || "nothing yet"),
        el("td", {}, spread(node)),
      ),
    );
    return [el("div.captures", {}, table(["Capture", "Value", "Rests on", "Endpoints"], rows)), el("p.note", {}, "A bar at the left marks a capture that keeps the value.")];
  }

  function continuations(node, ply) {
    const { proof, games } = endpoints[node.endpoint];
    const link = (cell, href, proven, title) =>
      el("a.onward", { href }, chip(sides, cell.value, proven), el("b", {}, title), el("span", {}, cell.detail));
    const mirror = node.mirror ? "&mirror=1" : "";
    const overruled = proof && games.some((game) => game.value !== proof.value);
    return [
      el("h3", {}, node.mirror ? `The mirror image of endpoint ${node.endpoint}` : `Endpoint ${node.endpoint}`),
      node.outcome && el("p", {}, `The game is over: ${node.outcome}.`),
      node.mirror && el("p.note.mirrored", {}, "Only its twin was studied, so the proof and the games have left and right exchanged."),
      proof && link(proof, proof.link + mirror, true, "Explore the proof"),
      games.map((game) => link(game, `${game.link}&ply=${ply}${mirror}`, false, `Game at ${game.budget} nodes`)),
      overruled && el("p.note", {}, "The proof overrules a game that ended otherwise."),
      !proof && !games.length && el("p.note", {}, "There is no proof or game from here yet."),
    ];
  }

  const lineText = (position) => (position.before ? `${lineText(position.before)} ${position.mover === "red" ? numbered(position) : position.label}` : "");

  // `route` has the nodes from the first capture to the endpoint.
  function shortcut(route) {
    const { node, position, play } = walk.along(route);
    const attributes = { onmousemove: () => walk.stage.show(position), onmouseleave: () => walk.stage.show(walk.along([]).position), onclick: play };
    return el("button.onward", attributes, chip(sides, node.value, node.proven), el("b", {}, `Endpoint ${node.endpoint}`), el("span", {}, lineText(position)));
  }

  function describe(path) {
    const { node, position } = path.at(-1);
    return [
      el("p.status", {}, chip(sides, node.value, node.proven), situation(position), node.basis && el("small", {}, `Rests on ${node.basis}`)),
      walk.moves(),
      node.children.length ? captures(node) : continuations(node, path.length - 1),
      path.length === 1 && survivors.length > 0 && el("div.survivors", {}, el("h3", {}, "Where best play leads"), survivors.map(shortcut)),
    ];
  }

  walk.begin();
}
