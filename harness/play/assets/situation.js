// How a game stands, in words. `side` is the reader's, or undefined for someone who watches.

// A headline, and a sentence.
function situation(state, side, design) {
  const { ending, turn, legal } = state;
  const [withFriend, watching] = [state.opponent === "friend", state.seat === null];
  const [friend, { sides }] = [state.players.find((player) => player.side !== side), design];
  if (state.trouble) return ["The game is halted", state.trouble];
  if (!state.started) return ["Waiting for your friend", "Send them this link. The first to open it takes the other seat."];
  if (ending && !state.settled) return ["Checking the result", "The engine has yet to confirm the last position."];
  if (ending) {
    const headline = !ending.winner ? "Draw" : watching ? `${sides[ending.winner]} wins` : ending.winner === side ? "You win" : "You lose";
    const score = state.score === null ? "" : ` You score ${state.score.toLocaleString("en")}${state.took_back ? ", after going back" : ""}.`;
    return [headline, `${state.ending_words}${score}${!watching && friend?.wants_rematch ? " Your friend offers a rematch." : ""}`];
  }
  if (state.waiting) return waitingWords(state, friend);
  if (state.warming_up) return ["Getting ready", `${withFriend ? "The bot" : "Your opponent"} is being compiled and loaded. The first time on a machine, that can take a minute or two.`];
  if (state.standing_in) return ["Time is up", `The computer finishes ${sides[turn]}'s turn.`];
  const check = state.check.length ? `${turn === side ? "You are" : `${sides[turn]} is`} in check. ` : "";
  if (turn !== side) {
    const other = !withFriend ? "The computer is thinking." : friend.present ? "Your friend is thinking." : "Your friend is away, and their clock is running.";
    return [`${sides[turn]} to move`, check + (watching ? "You are watching." : other)];
  }
  if (state.hand) return ["Place the piece", `It is ${design.faces[state.hand].side === turn ? "yours" : "your opponent's"}. Choose any empty square.`];
  if (legal.includes("pass")) return ["Move it, or leave it", "The piece that you placed may move at once."];
  return ["Your move", check + advice(state)];
}

function waitingWords({ seat, may_cancel: unplayed }, friend) {
  const rule = unplayed ? "The game begins once both players are here." : "The game is paused, and goes on once both players are back.";
  if (seat === null) return ["Waiting for the players", `${rule} No clock is running.`];
  const why = friend.present ? "Your friend has the game open, but is not looking at it yet." : "Your friend does not have it open. This link takes them to it.";
  return ["Waiting for your friend", `${rule} No clock is running. ${why}`];
}

function advice({ must_capture: mustCapture, legal, paths }) {
  if (mustCapture) return "You must capture. The arrows show how.";
  if (legal.includes("flip")) return "Flip a face-down piece, or move one of yours.";
  if (paths.every(([, [first]]) => first.label)) return "No piece can move. Choose below the board.";
  if (paths.every(([, [first]]) => first.pocket)) return "Drop a piece from your pocket on a marked square.";
  return "Drag a piece, or choose one to see where it can go.";
}

// It stays until the player has finished a turn of their own.
function timeOutWarning(state) {
  const did = state.rules.board === "flip" ? "finished your turn" : "moved for you";
  return state.players[state.seat]?.was_stood_in_for ? `Your time ran out, so the computer ${did}. If it runs out again on your next turn, you lose.` : "";
}

const ruleNote = ({ ending_rule: rule }) => !!rule && el("p.rule", {}, el("b", {}, "The rule: "), rule);

function footnote(state, side, { sides }) {
  const notes = [];
  if (state.players[state.seat]?.offers_draw) notes.push("You have offered a draw.");
  if (state.dice.length && state.turns.length < 2) {
    const [high, low] = [...state.dice.at(-1)].sort().reverse();
    const ties = state.dice.length > 1 ? `, after ${plural(state.dice.length - 1, "tie")}` : "";
    notes.push(`The dice fell ${high} to ${low}${ties}${side ? `: you play ${sides[side]}` : ""}.`);
  }
  if (state.rematches && state.turns.length < 2 && side) notes.push(`This is a rematch, and you play ${sides[side]}.`);
  if (state.caveat) notes.push(`Note: ${state.caveat}.`);
  if (state.rules.turn_limit && state.started) notes.push(`${state.turns.length} of ${state.rules.turn_limit} turns.`);
  return notes.join(" ");
}

function opponentName(opponent) {
  const [kind, nodes] = opponent.split(":");
  return nodes ? `${kind === "engine" ? "Engine" : "Learned player"}, ${nodes} nodes` : kind === "friend" ? "A friend" : `${capital(kind)} bot`;
}
