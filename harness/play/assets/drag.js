// Dragging a piece by mouse, pen or finger. A press that does not move is left to be a click.
//
// A source is a square, { pocket } or HAND. `pieceAt` gives the code of the piece that may be lifted from one, if any.
const HAND = { hand: true };

function enableDragging(holder, board, design, { pieceAt, onLift, onHover, onDrop }) {
  const SLACK = 5;
  let press, floating;
  let justDropped = false;

  function sourceOf(event) {
    const pocket = event.target.closest(".pocket button")?.dataset.piece;
    if (pocket) return { pocket };
    if (event.target.closest(".hand")) return HAND;
    return event.target === board.picture ? board.squareAt(event) : null;
  }

  function onDown(event) {
    justDropped = false;
    if (press) return end(null); // A second finger, or another button.
    const source = event.button === 0 ? sourceOf(event) : null;
    if (source !== null && pieceAt(source)) press = { source, code: pieceAt(source), x: event.clientX, y: event.clientY };
  }

  function lift(event) {
    // What was pressed may be drawn anew, and the board itself never is.
    board.picture.setPointerCapture(event.pointerId);
    floating = Boards.icon(design, press.code, pieceStyle(), "floating");
    // A finger would hide a piece of the usual size.
    floating.style.width = `${board.squareSize() * (event.pointerType === "touch" ? 1.6 : 1.1)}px`;
    board.element.append(floating);
    onLift(press.source);
  }

  function onMove(event) {
    if (!press || (!floating && Math.hypot(event.clientX - press.x, event.clientY - press.y) < SLACK)) return;
    if (!floating) lift(event);
    Object.assign(floating.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
    onHover(board.squareAt(event));
  }

  function end(square) {
    const wasLifted = !!floating;
    floating?.remove();
    press = floating = null;
    if (!wasLifted) return;
    justDropped = true;
    onDrop(square);
  }

  holder.addEventListener("pointerdown", onDown);
  document.addEventListener("pointermove", onMove);
  document.addEventListener("pointerup", (event) => press && end(board.squareAt(event)));
  document.addEventListener("pointercancel", () => end(null));
  document.addEventListener("keydown", (event) => event.key === "Escape" && end(null));
  // The page scrolls under a finger anywhere but on a piece that can move.
  holder.addEventListener("touchmove", (event) => press && event.cancelable && event.preventDefault(), { passive: false });
  holder.addEventListener("contextmenu", (event) => press && (event.preventDefault(), event.pointerType !== "touch" && end(null)));
  board.picture.parentNode.addEventListener("click", (event) => justDropped && event.detail && event.stopPropagation(), true);
}
