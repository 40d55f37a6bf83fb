// Reading what the referee decided. frames.py describes the format.
const FIRST_SQUARE = 35;
// In flip xiangqi each player's turn has a number of its own, as the lengths of its games have it.
const numbersTurns = (design) => design.name === "flip";
const ACTORS = { r: "red", b: "black", c: "chance", "-": null };

function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// The text of a bundle from the end of the file, once the browser has read that far.
async function shelved(number) {
  const holder = () => document.getElementById(`bundle-${number}`);
  while (!holder()?.nextSibling && document.readyState === "loading") await new Promise((resolve) => setTimeout(resolve, 4));
  return holder().textContent;
}

class Frames {
  constructor(design, columns, firstNumber) {
    this.design = design;
    this.firstNumber = firstNumber;
    this.columns = Object.entries(columns).map(([name, text]) => [name, text.split("!")]);
  }

  // The position of a frame. `before` is the position that its move was made in, if it has one.
  position(index, before = null) {
    const frame = Object.fromEntries(this.columns.map(([name, values]) => [name, values[index]]));
    const squares = (text) => [...text].map((code) => code.charCodeAt(0) - FIRST_SQUARE);
    const pairs = (text) => text.match(/../g) ?? [];
    const { files, ranks } = this.design;
    const grid = [...(before?.grid ?? ".".repeat(files * ranks))];
    const last = squares(frame.squares);
    for (const pair of pairs(frame.changes)) grid[squares(pair)[0]] = pair[1];
    if (!frame.changes) [grid[last[0]], grid[last[1]]] = [".", grid[last[0]]];
    const turn = ACTORS[frame.flags[0]];
    const mover = before?.turn;
    // Chance acts within a side's turn, and a side may act several times running.
    const side = turn === "chance" ? before?.side : turn;
    const isNewNumber = side && side !== before?.side && (side === "red" || numbersTurns(this.design));
    return {
      design: this.design,
      grid: grid.join(""),
      pool: frame.pool,
      hand: frame.hand,
      checks: [...frame.checks].map(Number),
      last,
      label: frame.label.replaceAll("$", () => Boards.squareName(this.design, last.at(-1))),
      captures: pairs(frame.captures).map(squares),
      turn,
      side,
      mover,
      before,
      number: before ? before.number + Number(Boolean(isNewNumber)) : this.firstNumber,
      forced: frame.flags.includes("f"),
      capturing: frame.flags.includes("m"),
      dead: frame.flags.includes("d"),
    };
  }

  // The positions of consecutive frames.
  line(first, plyCount) {
    const positions = [this.position(first)];
    for (let ply = 1; ply <= plyCount; ply++) positions.push(this.position(first + ply, positions.at(-1)));
    return positions;
  }
}

const isReply = ({ before, design }) => before.side === "black" && !numbersTurns(design);
const numbered = (position) => `${position.before.number}${isReply(position) ? "…" : "."} ${position.label}`;

function situation(position) {
  if (!position.turn) return "The game is over.";
  if (position.turn === "chance") return "Chance decides.";
  const side = position.design.sides[position.turn];
  if (position.hand) return `${side} to place the piece.`;
  const duty = position.forced ? ", with one legal move" : position.capturing ? ", and must capture" : "";
  return `${side} to move${duty}.`;
}
