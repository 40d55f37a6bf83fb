// Puzzles: the reader makes a move, and the stored answers say whether it wins. puzzles.py describes the format.
// In the address, `line` has the reader's moves, `ply` the place looked at in them, and `shown` that help was taken.
const PUZZLE_CARDS = 12;

async function readPuzzle(run, entry) {
  const { frames: columns, number, turns } = await unpack(entry.bundle);
  const frames = new Frames(designOf(run), columns, number);
  return { frames, turns, start: frames.position(0) };
}

async function showPuzzleCards(holder) {
  const run = DATA.runs.find(({ key }) => key === holder.dataset.puzzles);
  const { entries } = run.puzzles;
  const href = (index) => address({ puzzle: index + 1, run: run.key });

  async function card(entry, index) {
    const { start } = await readPuzzle(run, entry);
    const board = Boards.create(designOf(run), { flipped: start.turn === "black" });
    board.show(start.grid, { pool: start.pool, checks: start.checks });
    board.element.inert = true;
    followAddress(whenChanged(["pieces"], () => board.set({ pieces: pieceStyle() })));
    return el("a.card", { href: href(index) }, board.element, el("b", {}, `Puzzle ${index + 1}`), el("small", {}, entry.task));
  }

  const further = entries.map((entry, index) => el("a", { href: href(index), title: entry.task }, index + 1)).slice(PUZZLE_CARDS);
  const cards = await Promise.all(entries.slice(0, PUZZLE_CARDS).map(card));
  oneTabStop(fill(holder, cards, further.length > 0 && el("p.further-puzzles", {}, "More:", further)));
}

async function puzzleView(run, fields) {
  const number = Number(fields.get("puzzle"));
  const entry = run.puzzles?.entries[number - 1];
  if (!entry) return null;
  const { frames, turns, start } = await readPuzzle(run, entry);
  const side = sidesOf(run)[start.turn];
  // The reader's moves, each an answer with its `positions`. Only the last can be wrong.
  let tried = [];
  let ply = 0;
  // The square, or the piece in hand, that a move has begun from; and the moves that differ only in the piece that lands.
  let [held, alike] = [null, []];
  const status = el("p.status", { "aria-live": "polite" });
  const controls = el("div");
  const steps = { first: () => lookAt(0), back: () => lookAt(ply - 1), forward: () => lookAt(ply + 1), last: () => lookAt(Infinity) };
  const stage = createStage(designOf(run), steps, { flipped: start.turn === "black", onSquare, onPocket: hold });

  const positionsOf = (line) => [start, ...line.flatMap((answer) => answer.positions)];
  const isAtEnd = () => ply === positionsOf(tried).length - 1;
  // A check mark would give the answer away.
  const bare = (answer) => answer.positions[0].label.replace(/[+#]$/, "");
  const target = (answer) => answer.positions[0].last.at(-1);

  // The legal moves after a line of right ones.
  function answersAfter(line) {
    return (turns[line.length ? line.at(-1).turn : 0] ?? []).map((answer) => {
      const moved = frames.position(answer.frames[0], positionsOf(line).at(-1));
      return { ...answer, positions: [moved, ...answer.frames.slice(1).map((frame) => frames.position(frame, moved))] };
    });
  }

  // A reader who has stepped back to an earlier turn may play on from there.
  const lineSoFar = () => tried.slice(0, ply / 2);
  const options = () => (ply % 2 ? [] : answersAfter(lineSoFar()));

  // A move's first square, or for a drop the piece that has left the hand.
  function source({ positions: [{ last, pool, before }] }) {
    return last.length > 1 ? last[0] : [...before.pool].find((code) => pool.split(code).length < before.pool.split(code).length);
  }

  function takeStep(line, more = {}) {
    remember({ line: line.map((answer) => answer.move).join("_"), ply: null, ...more });
  }

  function play(answer) {
    takeStep([...lineSoFar(), answer]);
  }

  function lookAt(wanted) {
    amendStep({ ply: wanted < positionsOf(tried).length - 1 && Math.max(wanted, 0) });
  }

  function showSolution() {
    const line = tried.filter((answer) => answer.wins);
    const known = line.length;
    while (answersAfter(line).length) line.push(answersAfter(line).find((answer) => answer.wins));
    takeStep(line, { shown: "yes", ply: 2 * known + 1 < entry.plies && 2 * known + 1 });
  }

  function hold(from) {
    held = from !== held && options().some((answer) => source(answer) === from) ? from : null;
    alike = [];
    render();
  }

  function onSquare(square) {
    alike = options().filter((answer) => source(answer) === held && target(answer) === square);
    if (alike.length === 1) play(alike[0]);
    else if (alike.length) render();
    else hold(square);
  }

  // A verdict, and what follows from it.
  function words() {
    const [last, shown] = [tried.at(-1), pageFields.has("shown")];
    if (alike.length) return ["", "", "Which of these?"];
    if (shown && last?.wins && last.ending) return ["", "The solution.", isAtEnd() ? last.ending : "Step through it with the arrows."];
    if (!last || !isAtEnd()) return ["", "", `${situation(positionsOf(tried)[ply])} ${last ? "" : "Find the one move that wins."}`];
    const [moved, reply] = last.positions.map((position) => position.label);
    const left = Math.ceil(entry.plies / 2) - tried.length;
    if (!last.wins) {
      const limit = tried.length > 1 ? `in the ${plural(left + 1, "move")} left` : `within ${plies(run.puzzles.depth)}`;
      return ["wrong", "Wrong.", `${moved} does not win ${limit}${reply ? `: ${reply} answers it` : ""}. ${last.ending ?? ""}`];
    }
    if (last.ending) return ["right", "Solved.", `${reply ? `${moved} is answered by ${reply}. ` : ""}${last.ending}`];
    return ["right", `${moved} is right.`, `The best defence is ${reply}. ${side} now wins in ${plural(left, "move")}.`];
  }

  // The list is for the keyboard, and for a reader who does not know how the pieces move.
  function moveChooser(answers) {
    const sorted = answers.toSorted((one, other) => bare(one).localeCompare(bare(other), "en"));
    const list = el("select", { "aria-label": "Your move" }, el("option", { value: "" }, "Choose a move"), sorted.map((answer, index) => el("option", { value: index }, bare(answer))));
    list.addEventListener("keydown", (event) => event.key !== "Escape" && event.stopPropagation());
    return [list, el("button", { onclick: () => list.value && play(sorted[list.value]) }, "Play")];
  }

  function actions() {
    const last = tried.at(-1);
    const isOver = !!last?.wins && !!last.ending;
    const open = (other) => () => remember({ ...without(VIEWER_FIELDS), puzzle: other, run: run.key });
    return [
      last?.wins === false && el("button.leading", { onclick: () => takeStep(tried.slice(0, -1)) }, "Try again"),
      isOver ? el("button", { onclick: () => takeStep([], { shown: null }) }, "Start again") : el("button", { onclick: showSolution }, "Show the solution"),
      number > 1 && el("button", { onclick: open(number - 1) }, "Previous"),
      number < run.puzzles.entries.length && el(isOver ? "button.leading" : "button", { onclick: open(number + 1) }, "Next"),
    ];
  }

  function render() {
    const [positions, answers, [mood, verdict, rest]] = [positionsOf(tried), options(), words()];
    const hadFocus = controls.contains(document.activeElement) || stage.board.element.contains(document.activeElement);
    stage.show(positions[ply], {
      ...(!positions[ply].capturing && { arrows: [] }),
      selected: typeof held === "number" ? held : null,
      held,
      offered: answers.map(source),
      targets: answers.filter((answer) => source(answer) === held).map(target),
    });
    status.className = `status ${mood}`;
    fill(status, verdict && el("b", {}, `${verdict} `), rest);
    const choices = alike.map((answer) => el("button.leading", { onclick: () => play(answer) }, bare(answer)));
    fill(
      controls,
      el("div.actions", {}, choices),
      el("div.actions", {}, actions()),
      el("div.actions", {}, answers.length > 0 && moveChooser(answers)),
      tried.length > 0 && moveList(positions, ply, lookAt).element,
    );
    if (hadFocus) viewer.focus({ preventScroll: true });
  }

  function follow() {
    [tried, held, alike] = [[], null, []];
    for (const move of (pageFields.get("line") ?? "").split("_")) {
      const next = answersAfter(tried).find((answer) => answer.move === move);
      if (!next) break;
      tried.push(next);
    }
    const [end, wanted] = [positionsOf(tried).length - 1, Number.parseInt(pageFields.get("ply"), 10)];
    ply = wanted >= 0 ? Math.min(wanted, end) : end;
    render();
  }

  const from = entry.game ? el("a", { href: entry.game }, entry.origin) : entry.origin;
  return {
    title: `Puzzle ${number}: ${entry.task}`,
    subtitle: `${run.rules} · ${run.key}`,
    stage,
    panel: el("div.puzzle", {}, status, controls, el("p.note", {}, run.puzzles.claim), el("p.note", {}, "From ", from, ": ", el("code", {}, entry.fen))),
    follow: whenChanged(["line", "ply", "shown"], follow),
  };
}
