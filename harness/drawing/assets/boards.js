// Boards in SVG. They know no rules, and need only GLYPHS and boards.css.
//
//   const board = Boards.create(design, { pieces: "western", flipped: false, onSquare(index, name) {}, onPocket(code) {} });
//   parent.append(board.element);
//   board.show(grid, { last: [from, to], check: [index], selected, cursor, targets: [index], arrows: [{ from, to, style }], pool, hand, checks });
//   board.set({ flipped: true, pieces: "chinese" });
//
// `design` is the JSON of a `Design` in boards.py. A grid has one character a square, row by row from the top left
// with the first side below; "." is empty. A square is its index in the grid. `pool` and `hand` are pieces, drawn in the pockets or
// below the board. Those of the mark `offered` can be pressed, and `held` is the one that has been.
// Arrow styles are capture, move, referee and engine. For dragging there are the marks `lifted` and `hovered`, each a square.
// With `slide: { from, to, since }` a piece glides to its square, from that time on, however often the board is shown meanwhile.
const Boards = (() => {
  const SIDE = 100;
  const MARGIN = 36;
  const SLIDE_MS = 180;

  function shape(tag, attributes = {}, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  const html = (tag, className, properties = {}) => Object.assign(document.createElement(tag), { className, ...properties });

  function disc(face, style) {
    const glyph = (style === "chinese" && face.character) || face.picture;
    return shape(
      "g",
      { class: `disc ${face.side}-piece ${glyph === face.character ? "chinese" : "western"}` },
      shape("circle", { class: "shadow", r: 45, cy: 4 }),
      shape("circle", { class: "face", r: 45 }),
      shape("circle", { class: "ring", r: 39 }),
      glyph ? shape("path", { d: GLYPHS[glyph] }) : shape("text", { class: face.letters[1] ? "long" : "", dy: ".35em" }, face.letters),
    );
  }

  const badge = (text, name) =>
    shape("g", { class: `badge ${name}`, transform: "translate(29 -29)" }, shape("circle", { r: 20 }), shape("text", { dy: ".35em" }, text));

  // The shapes of a piece or a wall, around the origin.
  function piece(design, code, style) {
    const face = design.faces[code];
    const isFigure = !face.side || (design.name === "chess" && face.picture);
    const figure = () => shape("path", { class: `figure ${face.side ? `${face.side}-piece` : face.picture}`, d: GLYPHS[face.picture] });
    return [isFigure ? figure() : disc(face, style), ...(face.picture && face.letters ? [badge(face.letters, "promoted")] : [])];
  }

  const icon = (design, code, style, name = "") => shape("svg", { class: name, viewBox: "-50 -50 100 100" }, ...piece(design, code, style));
  const hasStyles = (design) => Object.values(design.faces).some((face) => face.character);
  const squareName = ({ files, ranks }, square) => String.fromCharCode(97 + (square % files)) + (ranks - Math.floor(square / files));

  function create(design, options = {}) {
    const { files, ranks, faces } = design;
    const settings = { pieces: "chinese", flipped: false, onSquare: null, onPocket: null, ...options };
    const [width, height] = [files * SIDE + 2 * MARGIN, ranks * SIDE + 2 * MARGIN];
    const paths = { "dark-squares": design.ground.dark, ruling: design.ground.lines, "ruling frame": design.ground.frame };
    const ground = shape("g", {}, ...Object.entries(paths).map(([name, d]) => shape("path", { class: name, d })));
    const layer = shape("g");
    const picture = shape(
      "svg",
      { viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`, role: "img", "aria-label": `Board of ${files} by ${ranks}` },
      shape("rect", { class: "wood", x: -MARGIN, y: -MARGIN, width, height, rx: 16 }),
      ground,
      ...design.ground.river.map(([x, character]) =>
        shape("path", { class: "river", d: GLYPHS[character], transform: `translate(${x} ${(ranks * SIDE) / 2}) scale(.9)` }),
      ),
      layer,
    );
    const [pool, far, near] = [html("div", "pool"), html("div", "pocket far"), html("div", "pocket near")];
    const element = html("div", `board ${design.name}`);
    element.append(...(design.pockets ? [far, picture, near] : [picture, pool]));
    let shown = ["", {}];

    // A square's place on the screen, and the reverse.
    const turned = (square) => (settings.flipped ? files * ranks - 1 - square : square);
    const centre = (square) => [turned(square) % files, Math.floor(turned(square) / files)].map((n) => (n + 0.5) * SIDE);
    const at = (square, ...children) => shape("g", { transform: `translate(${centre(square)})` }, ...children);

    function* coordinates() {
      for (let file = 0; file < files; file++) {
        yield shape("text", { x: centre(file)[0], y: ranks * SIDE + 25 }, squareName(design, file)[0]);
      }
      for (let row = 0; row < ranks; row++) {
        yield shape("text", { x: -17, y: centre(row * files)[1] + 8 }, String(ranks - row));
      }
    }

    // Between neighbours there is no board on which an arrow could be seen.
    const isShort = ({ from, to }) => Math.hypot(centre(from)[0] - centre(to)[0], centre(from)[1] - centre(to)[1]) < 1.5 * SIDE;

    function arrow({ from, to, style = "move" }) {
      const [[x, y], [endX, endY]] = [centre(from), centre(to)];
      const tip = Math.hypot(endX - x, endY - y) - (style === "capture" && !isShort({ from, to }) ? 48 : 24);
      const d = from === to ? "" : `M24-6H${tip - 26}v-13L${tip} 0l-26 19V6H24z`;
      const transform = `translate(${x} ${y}) rotate(${(Math.atan2(endY - y, endX - x) * 180) / Math.PI})`;
      const ring = shape("circle", { cx: endX, cy: endY, r: 49 });
      return shape("g", { class: `arrow ${style}` }, shape("path", { d, transform }), ring);
    }

    const patch = (name) => shape("rect", { class: name, x: -50, y: -50, width: SIDE, height: SIDE });
    const beside = (codes, name) => [...(codes ?? "")].map((code) => icon(design, code, settings.pieces, name));

    function* pocket(side, { pool: codes = "", checks = [], offered = [], held }) {
      for (const code of new Set([...codes].filter((each) => faces[each].side === side))) {
        const count = codes.split(code).length - 1;
        const button = html("button", "", { type: "button", disabled: !offered.includes(code), onclick: () => settings.onPocket(code) });
        Object.assign(button, { ariaLabel: `${faces[code].name}, ${count} in hand`, ariaPressed: String(code === held) });
        button.dataset.piece = code;
        button.append(icon(design, code, settings.pieces));
        if (count > 1) button.firstChild.append(badge(String(count), "count"));
        yield button;
      }
      const left = checks[side === "red" ? 0 : 1];
      if (left !== undefined) yield html("span", "checks", { textContent: `${left} ${left === 1 ? "check" : "checks"} to give` });
    }

    function standing(code, square, { lifted, slide }) {
      const group = at(square, ...piece(design, code, settings.pieces));
      if (square === lifted) group.classList.add("lifted");
      const elapsed = square === slide?.to ? performance.now() - slide.since : SLIDE_MS;
      if (elapsed < SLIDE_MS && !matchMedia("(prefers-reduced-motion)").matches) {
        const transform = [slide.from, square].map((each) => `translate(${centre(each).map((n) => `${n}px`)})`);
        group.animate({ transform }, { duration: SLIDE_MS, delay: -elapsed, easing: "ease-out" });
      }
      return group;
    }

    function show(grid, marks = {}) {
      shown = [grid, marks];
      element.dataset.grid = grid;
      ground.setAttribute("transform", `rotate(${settings.flipped ? 180 : 0} ${(files * SIDE) / 2} ${(ranks * SIDE) / 2})`);
      // There may be many arrows, so the long ones pass beneath the pieces, but for a single move's.
      const isBeneath = (each) => (each.style ?? "move") !== "move" && !isShort(each);
      const arrows = (beneath) => (marks.arrows ?? []).filter((each) => isBeneath(each) === beneath).map(arrow);
      const marked = (name) => (marks[name] == null ? [] : [at(marks[name], patch(name))]);
      layer.replaceChildren(
        ...coordinates(),
        ...(marks.last ?? []).map((square) => at(square, patch("last"))),
        ...(marks.check ?? []).map((square) => at(square, shape("circle", { class: "check", r: 54 }))),
        ...marked("selected"),
        ...marked("hovered"),
        ...arrows(true),
        ...[...grid].flatMap((code, square) => (code === "." ? [] : standing(code, square, marks))),
        ...arrows(false),
        ...(marks.targets ?? []).map((square) => at(square, shape("circle", { class: "target", r: 15 }))),
        ...marked("cursor"),
      );
      if (design.pockets) {
        far.replaceChildren(...pocket(settings.flipped ? "red" : "black", marks));
        near.replaceChildren(...pocket(settings.flipped ? "black" : "red", marks));
      } else pool.replaceChildren(...beside(marks.pool, "waiting"), ...beside(marks.hand, "in-hand"));
    }

    function set(changes) {
      Object.assign(settings, changes);
      show(...shown);
    }

    // The square under a pointer, or null.
    function squareAt({ clientX, clientY }) {
      const point = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
      const [file, row] = [point.x, point.y].map((n) => Math.floor(n / SIDE));
      return file < 0 || file >= files || row < 0 || row >= ranks ? null : turned(row * files + file);
    }

    picture.addEventListener("click", (event) => {
      const square = squareAt(event);
      if (square !== null) settings.onSquare?.(square, squareName(design, square));
    });

    return { element, picture, settings, show, set, squareAt, squareSize: () => picture.getScreenCTM().a * SIDE };
  }

  return { create, hasStyles, icon, squareName, shape };
})();
