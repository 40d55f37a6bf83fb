// Boards in SVG. They know no rules, and need only BOARD_ARTWORK and boards.css.
//
//   const board = Boards.create("xiangqi", { pieces: "western", flipped: false, onSquare(index, name) {} });
//   parent.append(board.element);
//   board.show(grid, { last: [from, to], selected, targets: [index], arrows: [{ from, to, style }], pool, hand });
//   board.set({ flipped: true, pieces: "chinese" });
//
// A grid has one character a square, row by row from the top left with Red below; "." is empty.
// `pool` and `hand` are letters, drawn below the board. A square is its index in the grid.
// Arrow styles are capture, move, referee and engine.
const Boards = (() => {
  const SIDE = 100;
  const MARGIN = 36;

  function shape(tag, attributes = {}, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  const sideOf = (letter) => (letter === letter.toUpperCase() ? "red" : "black");

  function disc(letter, style) {
    return shape(
      "g",
      { class: `disc ${sideOf(letter)}-piece ${style}` },
      shape("circle", { class: "shadow", r: 45, cy: 4 }),
      shape("circle", { class: "face", r: 45 }),
      shape("circle", { class: "ring", r: 39 }),
      shape("path", { d: BOARD_ARTWORK.pieces[style][letter] ?? "" }),
    );
  }

  // A kind has `files`, `ranks`, `ground()` for the empty board, and `piece(letter, style)` around the origin.
  // `styled` says that it has both Chinese and Western pieces.
  const kinds = {
    xiangqi: {
      files: 9,
      ranks: 10,
      styled: true,
      ground: () => [
        shape("path", { class: "ruling", d: BOARD_ARTWORK.lines }),
        shape("rect", { class: "ruling frame", x: 42, y: 42, width: 816, height: 916 }),
        ...BOARD_ARTWORK.river.map(([x, d]) =>
          shape("path", { class: "river", d, transform: `translate(${x} 500) scale(.9)` }),
        ),
      ],
      piece: disc,
    },
    chess: {
      files: 8,
      ranks: 8,
      ground() {
        let d = "";
        for (let y = 0; y < 8; y++) {
          for (let x = 1 - (y % 2); x < 8; x += 2) d += `M${x * SIDE} ${y * SIDE}h100v100h-100z`;
        }
        return [shape("path", { class: "dark-squares", d }), shape("rect", { class: "ruling", width: 800, height: 800 })];
      },
      piece: (letter) =>
        shape("path", { class: `figure ${sideOf(letter)}-piece`, d: BOARD_ARTWORK.pieces.chess[letter] ?? "" }),
    },
    flip: {
      files: 8,
      ranks: 4,
      styled: true,
      ground: () =>
        Array.from({ length: 32 }, (_, n) =>
          shape("rect", { class: "ruling", x: (n % 8) * SIDE, y: Math.floor(n / 8) * SIDE, width: SIDE, height: SIDE }),
        ),
      piece: disc,
    },
  };

  function squareName(kindName, square) {
    const { files, ranks } = kinds[kindName];
    return String.fromCharCode(97 + (square % files)) + (ranks - Math.floor(square / files));
  }

  function create(kindName, options = {}) {
    const kind = kinds[kindName];
    const { files, ranks } = kind;
    const settings = { pieces: "chinese", flipped: false, onSquare: null, ...options };
    const [width, height] = [files * SIDE + 2 * MARGIN, ranks * SIDE + 2 * MARGIN];
    const layer = shape("g");
    const picture = shape(
      "svg",
      { viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`, role: "img", "aria-label": `${kindName} board` },
      shape("rect", { class: "wood", x: -MARGIN, y: -MARGIN, width, height, rx: 16 }),
      ...kind.ground(),
      layer,
    );
    const pool = Object.assign(document.createElement("div"), { className: "pool" });
    const element = Object.assign(document.createElement("div"), { className: `board ${kindName}` });
    element.append(picture, pool);
    let shown = ["", {}];

    // A square's place on the screen, and the reverse.
    const turned = (square) => (settings.flipped ? files * ranks - 1 - square : square);
    const centre = (square) => [turned(square) % files, Math.floor(turned(square) / files)].map((n) => (n + 0.5) * SIDE);
    const at = (square, child) => shape("g", { transform: `translate(${centre(square)})` }, child);

    function* coordinates() {
      for (let file = 0; file < files; file++) {
        yield shape("text", { x: centre(file)[0], y: ranks * SIDE + 25 }, squareName(kindName, file)[0]);
      }
      for (let row = 0; row < ranks; row++) {
        yield shape("text", { x: -17, y: centre(row * files)[1] + 8 }, String(ranks - row));
      }
    }

    function arrow({ from, to, style = "move" }) {
      const [[x, y], [endX, endY]] = [centre(from), centre(to)];
      const tip = Math.hypot(endX - x, endY - y) - (style === "capture" ? 48 : 30);
      const d = from === to ? "" : `M24-6H${tip - 26}v-13L${tip} 0l-26 19V6H24z`;
      const transform = `translate(${x} ${y}) rotate(${(Math.atan2(endY - y, endX - x) * 180) / Math.PI})`;
      const ring = shape("circle", { cx: endX, cy: endY, r: 49 });
      return shape("g", { class: `arrow ${style}` }, shape("path", { d, transform }), ring);
    }

    const patch = (name) => shape("rect", { class: name, x: -50, y: -50, width: SIDE, height: SIDE });
    const beside = (letters, name) =>
      [...(letters ?? "")].map((letter) =>
        shape("svg", { class: name, viewBox: "-50 -50 100 100" }, kind.piece(letter, settings.pieces)),
      );

    function show(grid, marks = {}) {
      shown = [grid, marks];
      element.dataset.grid = grid;
      // There may be many arrows, so all but a single move's pass beneath the pieces.
      const arrows = (beneath) => (marks.arrows ?? []).filter(({ style = "move" }) => (style !== "move") === beneath).map(arrow);
      layer.replaceChildren(
        ...coordinates(),
        ...(marks.last ?? []).map((square) => at(square, patch("last"))),
        ...(marks.selected == null ? [] : [at(marks.selected, patch("selected"))]),
        ...arrows(true),
        ...[...grid].flatMap((letter, square) => (letter === "." ? [] : at(square, kind.piece(letter, settings.pieces)))),
        ...arrows(false),
        ...(marks.targets ?? []).map((square) => at(square, shape("circle", { class: "target", r: 15 }))),
      );
      pool.replaceChildren(...beside(marks.pool, "waiting"), ...beside(marks.hand, "in-hand"));
    }

    function set(changes) {
      Object.assign(settings, changes);
      show(...shown);
    }

    picture.addEventListener("click", (event) => {
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
      const [file, row] = [point.x, point.y].map((n) => Math.floor(n / SIDE));
      if (file < 0 || file >= files || row < 0 || row >= ranks) return;
      const square = turned(row * files + file);
      settings.onSquare?.(square, squareName(kindName, square));
    });

    return { element, settings, show, set };
  }

  return { create, kinds, squareName, shape, disc, sideOf };
})();
