// Prints the moves that the npm package ffish reads from each PGN file named on the command line.
const fs = require("fs");

delete globalThis.fetch; // With it, ffish would look for its WebAssembly at a URL.
const ffish = require("ffish");

ffish.onRuntimeInitialized = () => {
  const [ini, ...files] = process.argv.slice(2);
  ffish.loadVariantConfig(fs.readFileSync(ini, "utf8"));
  const read = (file) => ffish.readGamePGN(fs.readFileSync(file, "utf8")).mainlineMoves();
  console.log(JSON.stringify(files.map(read)));
};
