// The opening chain, as a table to walk.
const chainField = (container) => `chain${Number(container.dataset.chain) || ""}`;

async function showChain(container, bundle) {
  const { design, number, frames: columns, nodes, endpoints, survivors } = await unpack(bundle);
  const frames = new Frames(design, columns, number);
  const path = [{ node: nodes[0], position: frames.position(0) }];
  const panel = el("div.panel");
  const stage = createStage(design, {
    first: () => backTo(0),
    back: () => backTo(path.length - 2),
    forward: () => best()?.play(),
    last() {
      while (best()) best().play();
    },
  });

  function options() {
    const here = path.at(-1);
    return here.node.children.map((index) => {
      const next = { node: nodes[index], position: frames.position(index, here.position) };
      function play() {
        path.push(next);
        render();
      }
      return { ...next, play };
    });
  }

  function best() {
    const all = options().sort((a, b) => a.node.mirror - b.node.mirror);
    return all.find(({ node }) => node.value === path.at(-1).node.value) ?? all[0];
  }

  function backTo(ply) {
    path.length = Math.max(ply, 0) + 1;
    render();
  }

  const leaves = (node) => (node.children.length ? node.children.flatMap((index) => leaves(nodes[index])) : [node]);

  function spread(node) {
    const ends = leaves(node);
    const parts = ["red", "draw", "black", null].map((value) => [value ?? "unknown", ends.filter((end) => end.value === value).length]);
    const present = parts.filter(([, count]) => count);
    const bars = present.map(([name, count]) => el(`i.${name}`, { style: `flex-grow:${count}` }));
    const title = present.map(([name, count]) => `${capital(name)} ${count}`).join(", ");
    return el("div.spread", { title }, el("div.stack", {}, bars), String(ends.length));
  }

  function captures(here) {
    const rows = options().map(({ node, position, play }) =>
      el(
        `tr.choice.${node.value && node.value === here.value ? "keeps" : ""}`,
        choice(stage, position, play),
        el("td", {}, el("button.move", {}, numbered(position)), node.mirror && !here.mirror && el("small", {}, "mirror image")),
        el("td", {}, chip(node.value, node.proven)),
        el("td", {}, node.basis || "nothing yet"),
        el("td", {}, spread(node)),
      ),
    );
    return [el("div.captures", {}, table(["Capture", "Value", "Rests on", "Endpoints"], rows)), el("p.note", {}, "A bar at the left marks a capture that keeps the value.")];
  }

  function continuations(node) {
    const { proof, games } = endpoints[node.endpoint];
    const link = (cell, href, proven, title) =>
      el("a.onward", { href }, chip(cell.value, proven), el("b", {}, title), el("span", {}, cell.detail));
    const mirror = node.mirror ? "&mirror=1" : "";
    const overruled = proof && games.some((game) => game.value !== proof.value);
    return [
      el("h3", {}, node.mirror ? `The mirror image of endpoint ${node.endpoint}` : `Endpoint ${node.endpoint}`),
      node.outcome && el("p", {}, `The game is over: ${node.outcome}.`),
      node.mirror && el("p.note.mirrored", {}, "Only its twin was studied, so the proof and the games have left and right exchanged."),
      proof && link(proof, proof.link + mirror, true, "Explore the proof"),
      games.map((game) => link(game, `${game.link}&ply=${path.length - 1}${mirror}`, false, `Game at ${game.budget} nodes`)),
      overruled && el("p.note", {}, "The proof overrules a game that ended otherwise."),
      !proof && !games.length && el("p.note", {}, "There is no proof or game from here yet."),
    ];
  }

  // `route` has the nodes from the first capture to the endpoint.
  function shortcut(route) {
    const steps = [path[0]];
    for (const index of route) steps.push({ node: nodes[index], position: frames.position(index, steps.at(-1).position) });
    const { node, position } = steps.at(-1);
    const words = steps.slice(1).map((step) => (step.position.mover === "red" ? numbered(step.position) : step.position.label));
    const attributes = {
      onmousemove: () => stage.show(position),
      onmouseleave: () => stage.show(path.at(-1).position),
      onclick() {
        path.splice(0, path.length, ...steps);
        render();
      },
    };
    return el("button.onward", attributes, chip(node.value, node.proven), el("b", {}, `Endpoint ${node.endpoint}`), el("span", {}, words.join(" ")));
  }

  const walk = () => path.slice(1).map(({ position }) => position.label).join("_");

  function render() {
    draw();
    remember({ [chainField(container)]: walk() });
  }

  function follow() {
    const wanted = pageFields.get(chainField(container)) ?? "";
    if (wanted === walk() && panel.hasChildNodes()) return;
    path.length = 1;
    for (const label of wanted.split("_")) {
      const next = options().find(({ position }) => position.label === label);
      if (!next) break;
      path.push(next);
    }
    draw();
  }

  function draw() {
    const { node, position } = path.at(-1);
    const hadFocus = panel.contains(document.activeElement);
    stage.show(position);
    fill(
      panel,
      el("p.status", {}, chip(node.value, node.proven), situation(position), node.basis && el("small", {}, `Rests on ${node.basis}`)),
      path.length > 1 && moveList(path.map((step) => step.position), path.length - 1, backTo).element,
      node.children.length ? captures(node) : continuations(node),
      path.length === 1 && survivors.length > 0 && el("div.survivors", {}, el("h3", {}, "Where best play leads"), survivors.map(shortcut)),
    );
    if (hadFocus) container.focus({ preventScroll: true });
  }

  pickOnBoard(stage, options);
  container.addEventListener("keydown", stage.onKey);
  fill(container, stage.element, panel);
  followAddress(follow);
}
