// The npm package elephantops under the diff: harness diff --variant xiangqi --against elephantops.mjs
import { createInterface } from "node:readline";
import { parseFen } from "elephantops/fen";
import { Xiangqi } from "elephantops/xiangqi";

const square = (n) => "abcdefghi"[n % 9] + Math.floor(n / 9);
const rows = (position) =>
  [...position.allDests()].flatMap(([from, all]) => [...all].map((to) => `${square(from)}${square(to)}: 1`));
const perft = (moves) => [...moves, `Nodes searched: ${moves.length}`].join("\n");

let position;
for await (const line of createInterface({ input: process.stdin })) {
  if (line === "uci") console.log("outcome\nuciok");
  if (line === "isready") console.log("readyok");
  if (line.startsWith("position fen ")) position = parseFen(line.slice(13)).chain((setup) => Xiangqi.fromSetup(setup)).value;
  if (line.startsWith("go ")) console.log(position && line === "go perft 1" ? perft(rows(position)) : "declined");
  if (line === "outcome") console.log(position.isEnd() ? (position.outcome().winner ?? "draw") : "none");
}
