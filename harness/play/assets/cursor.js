// Playing by keyboard: the arrow keys move a cursor over the board, and Enter or Space picks its square.
function createCursor(board, design, { onMove, onPick }) {
  const { files, ranks, faces } = design;
  const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const element = el("p.spoken", { "aria-live": "polite" });
  // As the player sees the board, from the top left.
  let [column, row] = [0, ranks - 1];
  let visible = false;

  const square = () => (board.settings.flipped ? files * ranks - 1 - (row * files + column) : row * files + column);
  const within = (n, count) => Math.min(Math.max(n, 0), count - 1);

  function onKey(event) {
    const way = WAYS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(way || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    visible = true;
    if (!way) return onPick(square());
    [column, row] = [within(column + way[0], files), within(row + way[1], ranks)];
    onMove();
  }

  // The square to mark, if the keyboard is in use. A screen reader is told what stands there.
  function shown(grid) {
    const words = visible ? `${Boards.squareName(design, square())}, ${faces[grid[square()]]?.name ?? "empty"}` : "";
    if (element.textContent !== words) element.textContent = words;
    return visible ? square() : null;
  }

  const label = "Board. The arrow keys choose a square, Enter picks it, and Escape starts the move again.";
  for (const [name, value] of Object.entries({ tabindex: 0, role: "application", "aria-label": label })) board.picture.setAttribute(name, value);
  board.picture.addEventListener("keydown", onKey);
  board.picture.addEventListener("pointerdown", () => (visible = false));
  board.picture.addEventListener("keyup", (event) => {
    if (event.key !== "Tab") return;
    visible = true;
    onMove();
  });
  return { element, shown };
}
