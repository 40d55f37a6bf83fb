// A board with its buttons. The choice of pieces, and of the side below, holds for every board of the page.
const pieceStyle = () => (pageFields.get("pieces") === "western" ? "western" : "chinese");

const designOf = (run) => DATA.designs[run.design];
const sidesOf = (run) => designOf(run).sides;

function restyleAll() {
  for (const element of document.querySelectorAll(".stage")) element.dispatchEvent(new Event("restyle"));
}
followAddress(whenChanged(["pieces", "flipped"], restyleAll));

const arrowLegend = () =>
  el("p.legend.arrows", {}, el("span", {}, el("i.capture"), "a legal capture"), el("span", {}, el("i.move"), "the move pointed at"), el("span", {}, el("i.last"), "the last move"));

// `steps` has the functions first, back, forward and last, or none of them.
function createStage(design, steps = {}, options = {}) {
  const board = Boards.create(design, options);
  const flip = () => remember({ flipped: !pageFields.has("flipped") && "yes" });
  const otherStyle = () => (pieceStyle() === "chinese" ? "western" : "chinese");
  const styleButton = el("button", { onclick: () => remember({ pieces: otherStyle() === "western" && "western" }) });
  const icons = {
    first: ["Start", "M6 5v14M18 5l-7 7 7 7"],
    back: ["Back", "M15 5l-7 7 7 7"],
    forward: ["Forward", "M9 5l7 7-7 7"],
    last: ["End", "M18 5v14M6 5l7 7-7 7"],
  };
  const stepButtons = Object.entries(steps).map(([name, onclick]) => {
    const [label, d] = icons[name];
    const icon = Boards.shape("svg", { viewBox: "0 0 24 24" }, Boards.shape("path", { d }));
    return el("button.icon", { onclick, title: label, "aria-label": label }, icon);
  });
  const buttons = [el("button", { onclick: flip }, "Flip"), Boards.hasStyles(design) ? styleButton : null];
  const element = el("div.stage", { onrestyle: restyle }, board.element, el("div.controls", {}, stepButtons, el("span"), buttons), stepButtons.length > 0 && arrowLegend());
  element.style.setProperty("--aspect", (design.files + 0.72) / (design.ranks + 0.72));
  const keys = { Home: steps.first, ArrowLeft: steps.back, ArrowRight: steps.forward, End: steps.last, f: flip };

  function restyle() {
    styleButton.textContent = capital(otherStyle());
    styleButton.title = `Show ${capital(otherStyle())} pieces`;
    board.set({ pieces: pieceStyle(), flipped: Boolean(options.flipped) !== pageFields.has("flipped") });
  }
  restyle();

  return {
    element,
    board,
    show(position, marks = {}) {
      const arrows = position.captures.map(([from, to]) => ({ from, to, style: "capture" }));
      const { grid, last, pool, hand, checks } = position;
      board.show(grid, { last, pool, hand, checks, arrows, ...marks });
    },
    // Show the move that leads to a position, on the board before it is made.
    preview(next) {
      const arrows = next.last.length ? [{ from: next.last[0], to: next.last.at(-1) }] : [];
      this.show(next.before, { arrows });
    },
    onKey(event) {
      if (event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
      event.preventDefault();
      keys[event.key]();
    },
  };
}

// The attributes of a row or button that previews a move, and plays it.
function choice(stage, next, play) {
  const [point, leave] = [() => stage.preview(next), () => stage.show(next.before)];
  return { onclick: play, onmousemove: point, onfocusin: point, onmouseleave: leave };
}

// Lets a move be chosen by its two squares. `options()` gives the moves on offer, as { position, play }.
function pickOnBoard(stage, options) {
  let selected = null;
  stage.board.set({
    onSquare(square) {
      const moves = options();
      const picked = moves.find(({ position }) => position.last[0] === selected && position.last[1] === square);
      const own = moves.filter(({ position }) => position.last[0] === square);
      selected = !picked && own.length ? square : null;
      if (picked) picked.play();
      else if (moves.length) {
        stage.show(moves[0].position.before, { selected, targets: own.map(({ position }) => position.last[1]) });
      }
    },
  });
}
