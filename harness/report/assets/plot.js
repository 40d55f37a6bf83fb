// A game's score and material, ply by ply.
const PLOT = { width: 600, height: 100 };

const pieceCount = (position, side) =>
  [...position.grid].filter((code) => position.design.faces[code]?.side === side).length;

function scoreText(sides, score) {
  if (!score) return "";
  const [, unit, value, depth] = score;
  const words =
    unit === "mate"
      ? `${value > 0 ? sides.red : sides.black} wins in ${Math.abs(value)}`
      : `${value < 0 ? "−" : "+"}${(Math.abs(value) / 100).toFixed(2)}`;
  return depth == null ? words : `${words}, depth ${depth}`;
}

function gamePlot(positions, scores, goTo) {
  const { shape } = Boards;
  const { width, height } = PLOT;
  const { sides } = positions[0].design;
  const lastPly = Math.max(positions.length - 1, 1);
  const x = (ply) => (ply / lastPly) * width;
  const deadFrom = positions.findIndex((position) => position.dead);

  function panel(name, title, shapes, describe) {
    const cursor = shape("path", { class: "cursor" });
    const reading = el("b");
    const dead = deadFrom < 0 ? [] : [shape("rect", { class: "dead", x: x(deadFrom), width: width - x(deadFrom), height })];
    const attributes = { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", role: "img", "aria-label": title };
    const picture = shape("svg", attributes, ...dead, ...shapes, cursor);
    const seek = (event) => {
      const box = picture.getBoundingClientRect();
      if (event.buttons) goTo(Math.round(((event.clientX - box.left) / box.width) * lastPly));
    };
    picture.addEventListener("pointerdown", seek);
    picture.addEventListener("pointermove", seek);
    return {
      element: el(`figure.plot.${name}`, {}, el("figcaption", {}, title, reading), picture),
      select(ply) {
        cursor.setAttribute("d", `M${x(ply)} 0V${height}`);
        reading.textContent = describe(ply);
      },
    };
  }

  function scorePanel() {
    const middle = height / 2;
    // Large scores are squeezed, so that small ones still show. Only a forced win reaches the edge.
    const lead = ([, unit, value]) => (unit === "mate" ? Math.sign(value) : 0.85 * Math.tanh(value / 600));
    const area = (side, clamp) => {
      const points = scores.map((score) => `L${x(score[0])} ${middle * (1 - clamp(lead(score), 0))}`);
      return shape("path", { class: `area ${side}`, d: `M${x(scores[0][0])} ${middle}${points.join("")}V${middle}z` });
    };
    const shapes = [area("red", Math.max), area("black", Math.min), shape("path", { class: "zero", d: `M0 ${middle}H${width}` })];
    return panel("score", `The mover's score, for ${sides.red}`, shapes, (ply) => scoreText(sides, scores.findLast(([at]) => at <= ply)));
  }

  function materialPanel() {
    const [red, black] = ["red", "black"].map((side) => positions.map((position) => pieceCount(position, side)));
    const most = Math.max(...red, ...black, 1);
    const y = (count) => height - 4 - (count / most) * (height - 8);
    const line = (side, counts) =>
      shape("path", { class: `count ${side}`, d: `M0 ${y(counts[0])}${counts.map((n, ply) => `H${x(ply)}V${y(n)}`).join("")}` });
    const shapes = [line("black", black), line("red", red)];
    return panel("material", "Pieces on the board", shapes, (ply) => `${sides.red} ${red[ply]}, ${sides.black} ${black[ply]}`);
  }

  const panels = [...(scores.length ? [scorePanel()] : []), materialPanel()];
  return {
    element: el("div.plots", {}, panels.map((each) => each.element)),
    select: (ply) => panels.forEach((each) => each.select(ply)),
  };
}
