// The proof explorer: the reader defends, and the certificate answers.
async function proofView(run, fields) {
  const id = fields.get("proof");
  if (!Object.hasOwn(run.proofs, id)) return null;
  const proof = run.proofs[id];
  const { frames: columns, number, given, nodes } = await unpack(proof.bundle);
  const frames = new Frames(designOf(run), columns, number);
  const opening = frames.line(0, given);
  const attacker = capital(proof.attacker);
  // `node` is null once the game is won. `pick` is the move's place among those of the node before.
  const path = [{ position: opening.at(-1), node: proof.size ? 0 : null, left: proof.plies }];
  // How many plies of the opening the reader has stepped back over.
  let rewound = 0;
  const content = el("div.proof");
  const stage = createStage(designOf(run), {
    first: () => goTo(given),
    back,
    forward: () => (rewound ? goTo(given - rewound + 1) : options()[0]?.play()),
    last() {
      rewound = 0;
      while (options().length) path.push(options()[0]);
      render();
    },
  });

  // The longest defence comes first.
  function options() {
    const here = path.at(-1);
    const moves = (rewound ? [] : (nodes[here.node] ?? [])).map(([frame, node, left], pick) => {
      const next = { position: frames.position(frame, here.position), node, left, pick };
      return { ...next, play: () => play(next) };
    });
    return moves.sort((a, b) => b.left - a.left);
  }

  function play(next) {
    path.push(next);
    if (next.position.turn === proof.attacker && options().length) path.push(options()[0]);
    render();
  }

  function back() {
    const answered = path.length > 2 && path.at(-1).position.mover === proof.attacker;
    goTo(given - rewound + path.length - (answered ? 3 : 2));
  }

  function goTo(ply) {
    rewound = Math.min(Math.max(given - ply, 0), given);
    path.length = Math.max(ply - given, 0) + 1;
    render();
  }

  function prompt() {
    const { position, node, left } = path.at(-1);
    if (rewound) return "This is the opening, which leads to the proof.";
    if (node === null) return `${attacker} has won.`;
    if (!nodes[node]) return `The page's excerpt ends here. In the certificate, ${attacker} wins within ${plies(left)}.`;
    if (position.turn === proof.attacker) return `${attacker} to move, and wins within ${plies(left)}.`;
    const answer = path.length > 1 ? `${attacker} plays ${position.label}. ` : "";
    return answer + (position.forced ? `${capital(position.turn)} has one legal move.` : `Pick any defence for ${capital(position.turn)}.`);
  }

  function optionButton({ position, node, left, play: onPick }) {
    const [answer] = position.turn === proof.attacker ? (nodes[node] ?? []) : [];
    const reply = answer ? `${frames.position(answer[0], position).label}, ` : "";
    const words = node === null ? "ends the game" : `${reply}${plies(left)} left`;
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
      el("div.defences", {}, options().map(optionButton)),
      positions.length > 1 && moves.element,
      moveLegend(positions),
    );
    moves.select(ply);
    if (hadFocus) content.closest("dialog").focus({ preventScroll: true });
    rememberAddress({ proof: id, run: run.key, line: path.slice(1).map((step) => step.pick).join(".") });
  }

  function start() {
    for (const pick of (fields.get("line") ?? "").split(".")) {
      const next = options().find((option) => String(option.pick) === pick);
      if (!next) break;
      path.push(next);
    }
    render();
  }

  pickOnBoard(stage, options);
  const extent = proof.whole
    ? "All of it is here."
    : `That is past the page's limit of ${plural(DATA.wholeMoves, "move")}, so only its first plies and its main line are here.`;
  const size = `The certificate has ${plural(proof.size, "move")}, and its main line, the longest defence, lasts ${plies(proof.plies)}.`;
  return {
    title: [`Proof ${id}: ${attacker} wins`, el("span.strength.proven", {}, "Checked")],
    subtitle: `${proof.opening} · ${run.rules} · ${run.key}`,
    stage,
    panel: [content, el("p.note", {}, `${size} ${extent}`)],
    start,
  };
}
