// The board of a game in progress. The server lists each legal move's steps, and the player takes them one by one.
// A step is a square, { pocket } for a piece in hand, or { label, piece } for a button.

// The face-down pieces. They are all alike: chance decides which is which only when one is flipped.
function faceDown(count, onclick = null) {
  const back = () =>
    Boards.shape("svg", { viewBox: "-50 -50 100 100" }, Boards.shape("circle", { r: 45 }), Boards.shape("circle", { class: "inlay", r: 30 }));
  const label = `Flip one of ${plural(count, "face-down piece")}`;
  return el("button.face-down", { type: "button", "aria-label": label, disabled: !onclick, onclick }, Array.from({ length: count }, back));
}

const isSquare = (step) => typeof step === "number";
const sameStep = (one, other) => (isSquare(one) ? one === other : !!other && one.pocket === other.pocket && one.label === other.label);

function createField(design, play) {
  const board = Boards.create(design, { onSquare: (square) => take(square), onPocket: (pocket) => take({ pocket }) });
  const cursor = createCursor(board, design, { onMove: draw, onPick: take });
  const choices = el(`div.choices.board.${design.name}`, { role: "group", "aria-label": "Choices" });
  const tray = el("div.tray.board");
  let state, moves, slide;
  let taken = [];
  // The steps of the move that is on its way to the server. The board shows it as made.
  let sent = null;
  // While a piece is dragged: where it came from, and the square under it.
  let [lifted, hovered] = [null, null];

  const beginsWith = (steps, first) => first.every((step, n) => sameStep(step, steps[n]));
  const following = (first) => moves.filter(({ steps }) => beginsWith(steps, first));
  const goesOn = (step) => following([...taken, step]).length > 0;
  const halfway = (steps) => state.halfway.find(([first]) => beginsWith(steps, first))?.[1];

  // The steps that need no choosing: the only piece in hand when nothing else can move, or a piece just placed.
  function given() {
    const first = moves[0]?.steps[0];
    const obvious = first !== undefined && (first.pocket || state.legal.includes("pass"));
    return obvious && following([first]).length === moves.length ? [first] : [];
  }

  // A step goes on with the move under way, or else begins another. Any other takes the move back.
  function take(step, { dragged = false } = {}) {
    const again = taken.length === 1 && sameStep(step, taken[0]);
    const attempts = again ? [] : [[...taken, step], [step]];
    taken = attempts.find((steps) => following(steps).length) ?? given();
    if (taken.length === 2 && !dragged) startSlide(taken);
    const done = following(taken).find(({ steps }) => steps.length === taken.length);
    if (done) {
      sent = taken;
      return play(done.move);
    }
    draw();
    const next = nextSteps();
    if (next.length && next.every(({ label }) => label)) choices.querySelector("button").focus();
    else if (!isSquare(step)) board.picture.focus({ preventScroll: true });
  }

  function startSlide([from, to]) {
    if (isSquare(from) && isSquare(to)) slide = { from, to, since: performance.now() };
  }

  function cancel() {
    taken = given();
    draw();
  }

  function nextSteps() {
    const next = following(taken).map(({ steps }) => steps[taken.length]);
    return [...new Map(next.map((step) => [JSON.stringify(step), step])).values()];
  }

  // The piece that has just been flipped, and the duck, only wait for their square.
  const isInTheAir = (source) => source === HAND || (!!halfway(taken) && design.faces[state.grid[source]]?.name === "duck");

  // A piece that the move under way may end on, such as the rook in castling, is pressed and not lifted.
  function pieceAt(source) {
    if (!moves.length) return null;
    if (isInTheAir(source)) return source === HAND ? state.hand : state.grid[source];
    if (!following([source]).some(({ steps }) => steps.length > 1) || (taken.length && goesOn(source))) return null;
    return source.pocket ?? state.grid[source];
  }

  function onLift(source) {
    if (!isInTheAir(source) && following([source]).length) taken = [source];
    lifted = source;
    draw();
  }

  function onHover(square) {
    if (square === hovered) return;
    hovered = square;
    draw();
  }

  // A piece that is put back stays chosen, and one that is dropped where it cannot go does not.
  function onDrop(square) {
    const source = lifted;
    lifted = hovered = null;
    if (square !== null && square !== source && goesOn(square)) take(square, { dragged: true });
    else if (square === source || isInTheAir(source)) draw();
    else cancel();
  }

  // While a choice, a wall or the server's answer is still to come, the piece already stands where it is going.
  function preview(steps) {
    const [grid, [from, to]] = [[...state.grid], steps];
    if (state.hand && isSquare(from)) grid[from] = state.hand;
    else if (from?.pocket && isSquare(to)) grid[to] = from.pocket;
    else if (isSquare(from) && isSquare(to) && sideOn(to) !== state.turn) [grid[from], grid[to]] = [".", grid[from]];
    return halfway(steps) ?? grid.join("");
  }

  const sideOn = (square) => design.faces[state.grid[square]]?.side;

  function drawChoices(next) {
    const button = (step) =>
      el("button", { type: "button", onclick: () => take(step) }, !!step.piece && Boards.icon(design, step.piece, pieceStyle()), step.label);
    const buttons = next.filter(({ label }) => label).map(button);
    const midway = taken.length > 1 || !!taken[0]?.label;
    const hint = midway && next.some(isSquare) && el("b", {}, `Choose a square for the ${design.faces["*"].name}.`);
    fill(choices, hint, buttons, midway && el("button", { type: "button", onclick: cancel }, "Cancel"));
  }

  function draw() {
    const focused = document.activeElement;
    const hadFocus = element.contains(focused);
    const [next, grid] = [nextSteps(), preview(sent ?? taken)];
    const made = sent ?? (taken.length > 1 ? taken : null);
    const open = following(taken);
    const captures = (taken.length === 1 || (!taken.length && state.must_capture) ? open : [])
      .map(({ steps: [from, to] }) => ({ from, to, style: "capture" }))
      .filter(({ from, to }) => isSquare(from) && isSquare(to) && sideOn(to) === opposite(state.turn));
    const arrows = [...new Map(captures.map((arrow) => [`${arrow.from} ${arrow.to}`, arrow])).values()];
    // Before a piece is chosen, only the squares that make a whole move are marked.
    const squares = taken.length ? next : open.filter(({ steps }) => steps.length === 1).map(({ steps }) => steps[0]);
    board.show(grid, {
      last: made?.slice(0, 2).filter(isSquare) ?? state.last,
      check: made ? [] : state.check,
      pool: state.pockets,
      checks: state.checks,
      offered: [...new Set(moves.map(({ steps }) => steps[0].pocket))],
      held: taken[0]?.pocket,
      selected: made ? null : taken.find(isSquare),
      lifted,
      hovered: hovered !== null && goesOn(hovered) ? hovered : null,
      slide,
      cursor: cursor.shown(grid),
      targets: squares.filter((step) => isSquare(step) && !arrows.some(({ to }) => to === step)),
      arrows,
    });
    drawChoices(next);
    if (hadFocus && !focused.isConnected) board.picture.focus({ preventScroll: true });
  }

  // `sending` is true until the server has taken or refused the player's move.
  function show(next, legal, bottom, sending) {
    const fresh = next.ply !== state?.ply || next.rematches !== state.rematches || !moves.length || !legal.length;
    const hasMoved = next.ply > state?.ply && String(next.last) !== String(state.last);
    if (hasMoved && !(sent && next.ply === state.ply + 1)) startSlide(next.last);
    if (!sending) sent = null;
    state = next;
    moves = legal.length ? state.paths.map(([move, steps]) => ({ move, steps })).filter(({ steps }) => steps.length) : [];
    if (fresh) taken = given();
    Object.assign(board.settings, { flipped: bottom === "black", pieces: pieceStyle() });
    board.element.classList.toggle("live", moves.length > 0);
    board.element.dataset.bottom = bottom;
    draw();
    const hand = state.hand && !sent && Boards.icon(design, state.hand, pieceStyle());
    const hadFocus = tray.contains(document.activeElement);
    fill(tray, faceDown(state.face_down, legal.includes("flip") ? () => play("flip") : null), el("div.hand", {}, hand || null));
    if (hadFocus) (tray.querySelector("button:enabled") ?? board.picture).focus({ preventScroll: true });
  }

  const element = el("div.play", { onkeydown: (event) => event.key === "Escape" && cancel() });
  enableDragging(element, board, design, { pieceAt, onLift, onHover, onDrop });
  // Lays the board out between its two players.
  const between = (top, bottom) => fill(element, top, board.element, choices, bottom, design.name === "flip" && tray, cursor.element);
  return { between, show };
}
