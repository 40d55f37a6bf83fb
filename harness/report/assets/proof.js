// The proof explorer: the reader tries every move for one side, and the certificate answers.

// strategy.py describes the format. Returns a function from a node to its moves, as [frame, next node, plies left].
// A next node below 0 is an ending. Only a win has plies left: the other kind goes round in circles.
function readStrategy({ walked, links, given }, wins) {
  const [nodes, heights] = [[], []];
  let [known, place] = [1, 0];
  for (const [back, count] of walked) {
    nodes[known - back] = [place, count];
    for (const end = place + count; place < end; place++) links[place] = links[place] < 0 ? links[place] : links[place] ? known - links[place] : known++;
  }
  const linksOf = (node) => links.slice(nodes[node][0], nodes[node][0] + nodes[node][1]);
  const height = (node) => (node < 0 || !wins ? 0 : (heights[node] ??= 1 + Math.max(...linksOf(node).map(height))));
  return (node) => (node < 0 ? [] : linksOf(node).map((next, pick) => [given + 1 + nodes[node][0] + pick, next, height(next)]));
}

// A very large proof lies in a script beside the page, since a page that is a file may fetch nothing.
function bundleOf(proof) {
  return new Promise((resolve) => {
    if (!proof.file) return resolve(shelved(proof.bundle));
    if (proof.text) return resolve(proof.text);
    window.proofBundle = null;
    document.head.append(el("script", { src: proof.file, onload: () => resolve((proof.text = window.proofBundle)), onerror: () => resolve(null) }));
  });
}

async function proofView(run, fields) {
  const id = fields.get("proof");
  if (!Object.hasOwn(run.proofs, id)) return null;
  const proof = run.proofs[id];
  const bundle = await bundleOf(proof);
  if (!bundle) return { title: `This proof needs the file ${proof.file} beside the page` };
  const strategy = await unpack(bundle);
  const [{ frames: columns, number, given, endings }, movesOf] = [strategy, readStrategy(strategy, proof.wins)];
  const frames = new Frames(designOf(run), columns, number);
  const opening = frames.line(0, given);
  const sides = sidesOf(run);
  const attacker = sides[proof.attacker];
  const answerer = proof.wins === (proof.attacker === "red") ? "red" : "black";
  // `node` is below 0 once the game is over. `pick` is the move's place among those of the node before.
  const path = [{ position: opening.at(-1), node: proof.size ? 0 : -1, left: proof.plies }];
  // How many plies of the opening the reader has stepped back over.
  let rewound = 0;
  const content = el("div.proof");
  const stage = createStage(designOf(run), {
    first: () => goTo(given),
    back,
    forward: () => (rewound ? goTo(given - rewound + 1) : options()[0]?.play()),
    last() {
      rewound = 0;
      const isNew = ({ node }) => path.every((step) => step.node !== node);
      while (options().some(isNew)) path.push(options().find(isNew));
      takeStep();
    },
  });

  // The longest defence comes first.
  function options() {
    const here = path.at(-1);
    const moves = (rewound ? [] : movesOf(here.node)).map(([frame, node, left], pick) => {
      const next = { position: frames.position(frame, here.position), node, left, pick };
      return { ...next, play: () => play(next) };
    });
    return moves.sort((a, b) => b.left - a.left);
  }

  function play(next) {
    path.push(next);
    if (next.position.turn === answerer && options().length) path.push(options()[0]);
    takeStep();
  }

  function back() {
    const answered = path.length > 2 && path.at(-1).position.mover === answerer;
    goTo(given - rewound + path.length - (answered ? 3 : 2));
  }

  function goTo(ply) {
    rewound = Math.min(Math.max(given - ply, 0), given);
    path.length = Math.max(ply - given, 0) + 1;
    takeStep();
  }

  function takeStep() {
    remember({ line: path.slice(1).map((step) => step.pick).join("."), ply: rewound > 0 && given - rewound });
  }

  function prompt() {
    const { position, node, left } = path.at(-1);
    if (rewound) return "This is the opening, which leads to the proof.";
    if (node < 0) return `${attacker} has ${proof.wins ? "won" : "not won"}. ${endings[-node - 1]}`;
    const side = sides[position.turn];
    if (position.turn === answerer) return `${side} to move, and ${proof.wins ? `wins within ${plies(left)}` : "holds"}.`;
    const answer = path.length > 1 ? `${sides[answerer]} plays ${position.label}. ` : "";
    return answer + (position.forced ? `${side} has one legal move.` : `Pick any ${proof.wins ? "defence" : "move"} for ${side}.`);
  }

  function optionButton({ position, node, left, play: onPick }) {
    const [answer] = position.turn === answerer ? movesOf(node) : [];
    const reply = answer && frames.position(answer[0], position).label;
    const words = node < 0 ? "ends the game" : [reply, proof.wins && `${plies(left)} left`].filter(Boolean).join(", ");
    return el("button.defence", choice(stage, position, onPick), el("b", {}, position.label), el("small", {}, words));
  }

  function render() {
    const positions = [...opening, ...path.slice(1).map((step) => step.position)];
    const ply = positions.length - 1 - rewound;
    const moves = moveList(positions, ply, goTo, given);
    const hadFocus = content.contains(document.activeElement);
    stage.show(positions[ply]);
    fill(
      content,
      el("p.status", { "aria-live": "polite" }, prompt()),
      oneTabStop(el("div.defences", {}, options().map(optionButton)), { ArrowUp: -1, ArrowDown: 1 }),
      positions.length > 1 && moves.element,
      moveLegend(positions),
    );
    moves.select(ply);
    if (hadFocus) content.closest("dialog").focus({ preventScroll: true });
  }

  function follow() {
    const ply = Number.parseInt(pageFields.get("ply"), 10);
    rewound = ply >= 0 && ply < given ? given - ply : 0;
    path.length = 1;
    for (const pick of (pageFields.get("line") ?? "").split(".")) {
      const next = options().find((option) => String(option.pick) === pick);
      if (!next) break;
      path.push(next);
    }
    render();
  }

  pickOnBoard(stage, options);
  const length = proof.wins ? `, and its main line, the longest defence, lasts ${plies(proof.plies)}` : "";
  const size = `The certificate has ${plural(proof.size, "move")}${length}.`;
  const twinAddress = address({ proof: proof.twin, run: run.key });
  const twin = proof.twin && el("p.note", {}, "The other half of the draw: ", el("a", { href: twinAddress }, `${sides[answerer]} cannot win`));
  return {
    title: [`Proof ${parseInt(id)}: ${attacker} ${proof.wins ? "wins" : "cannot win"}`, el("span.strength.proven", {}, "Checked")],
    subtitle: `${proof.opening} · ${run.rules} · ${run.key}`,
    stage,
    panel: [mirrorNote(fields), content, el("p.note", {}, `${size} All of it is here.`), twin],
    follow: whenChanged(["line", "ply"], follow),
  };
}
