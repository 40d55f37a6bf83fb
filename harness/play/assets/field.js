// The board of a game in progress. It offers the moves that the server lists, and knows no rules.

// The face-down pieces. They are all alike: chance decides which is which only when one is flipped.
function faceDown(count, onclick = null) {
  const back = () =>
    Boards.shape("svg", { viewBox: "-50 -50 100 100" }, Boards.shape("circle", { r: 45 }), Boards.shape("circle", { class: "inlay", r: 30 }));
  const label = `Flip one of ${plural(count, "face-down piece")}`;
  return el("button.face-down", { type: "button", "aria-label": label, disabled: !onclick, onclick }, Array.from({ length: count }, back));
}

function createField(kind, play) {
  const { files, ranks } = Boards.kinds[kind];
  const board = Boards.create(kind, { onSquare });
  const tray = el("div.tray.board");
  let state, moves, selected;

  // A placement has no `from`.
  function parse(move) {
    const squares = [...move.matchAll(/([a-i])(10|[1-9])/g)].map(([, file, rank]) => (ranks - rank) * files + file.charCodeAt(0) - 97);
    return { move, from: squares.at(-2), to: squares.at(-1) };
  }

  function onSquare(square) {
    const picked = moves.find(({ from, to }) => to === square && from === selected);
    if (picked) return play(picked.move);
    selected = square !== selected && moves.some(({ from }) => from === square) ? square : undefined;
    draw();
  }

  function draw() {
    const offered = moves.filter(({ from }) => from === selected);
    const taking = (state.must_capture && selected === undefined ? moves : offered).filter(({ to }) => state.grid[to] !== ".");
    board.show(state.grid, {
      last: state.last,
      selected,
      targets: offered.map(({ to }) => to).filter((to) => state.grid[to] === "."),
      arrows: taking.map(({ from, to }) => ({ from, to, style: "capture" })),
    });
  }

  function show(next, legal, bottom) {
    if (next.ply !== state?.ply || !legal.length) selected = undefined;
    state = next;
    moves = legal.map(parse).filter(({ to }) => to !== undefined);
    if (legal.includes("pass")) selected = moves[0].from;
    Object.assign(board.settings, { flipped: bottom === "black", pieces: pieceStyle() });
    board.element.classList.toggle("live", moves.length > 0);
    board.element.dataset.bottom = bottom;
    draw();
    const hand = state.hand && Boards.shape("svg", { viewBox: "-50 -50 100 100" }, Boards.disc(state.hand, pieceStyle()));
    fill(tray, faceDown(state.face_down, legal.includes("flip") ? () => play("flip") : null), el("div.hand", {}, hand || null));
  }

  return { board: board.element, tray: kind === "flip" && tray, show };
}
