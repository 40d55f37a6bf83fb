// A room: the board between its two players, and what may be done now.
function roomView(room, seat, design) {
  const strips = { top: el("div.player"), bottom: el("div.player") };
  const status = el("div.status", { role: "status" });
  const actions = el("div.actions");
  const sheet = el("ol.sheet");
  const legalList = el("div.legal");
  const emotes = new Map();
  let state, field, deadline;
  // Why the player cannot act, when it is the connection's doing.
  let offline = "";
  let awaiting = false;
  let resigning = false;

  const send = connect(room, seat, { onMessage, onLost });
  const mySide = () => state.players[state.seat]?.side;
  const withFriend = () => state.opponent === "friend";

  function onMessage(message) {
    if (message.type === "emote") return showEmote(message);
    awaiting = false;
    if (message.type === "error") notify(message.error);
    else {
      [state, offline] = [message, ""];
      deadline = state.seconds === null ? null : performance.now() + 1000 * state.seconds;
      if (seat && !state.ending) localStorage.unfinished = room;
      else if (localStorage.unfinished === room) localStorage.removeItem("unfinished");
      if (!field) build();
    }
    draw();
  }

  function onLost(forGood) {
    offline = forGood ? "Disconnected" : "Reconnecting…";
    deadline = null;
    draw();
  }

  function play(move) {
    send({ type: "move", move, ply: state.ply });
    [awaiting, resigning] = [true, false];
    draw();
  }

  function showEmote({ seat: number, emote }) {
    clearTimeout(emotes.get(number)?.timer);
    const timer = setTimeout(() => emotes.delete(number) && drawPlayers(), 5000);
    emotes.set(number, { text: new Map(DATA.emotes).get(emote), timer });
    drawPlayers();
  }

  function build() {
    const { rules } = state;
    field = createField(design, play);
    const emote = ([name, text]) => el("button", { onclick: () => send({ type: "emote", emote: name }) }, text);
    const side = el(
      "aside.side",
      {},
      el("div.card", {}, el("p.subject", {}, rules.name, rules.flip_rule && ` · ${rules.flip_rule}`), status, refereeNote(rules), actions),
      withFriend() && !!seat && el("div.emotes", {}, DATA.emotes.map(emote)),
      el("div.card", {}, el("h3", {}, "Moves"), sheet, el("details", {}, el("summary", {}, "Legal moves"), legalList)),
    );
    const layout = el(`div.room.${rules.board}.${design.pockets ? "pockets" : ""}`, {}, field.between(strips.top, strips.bottom), side);
    layout.style.setProperty("--aspect", (design.files + 0.72) / (design.ranks + 0.72));
    fill(byId("view"), layout);
    offerStyles(design);
    if (rules.board === "flip" && seat && !localStorage.guided) showGuide({ ...rules, design });
    setInterval(drawClock, 250);
  }

  function die(pips) {
    const spots = [[], [4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]][pips];
    const spot = (n) => Boards.shape("circle", { cx: 7 + 7 * (n % 3), cy: 7 + 7 * Math.floor(n / 3), r: 2.4 });
    return Boards.shape("svg", { class: "die", viewBox: "0 0 28 28", role: "img", "aria-label": `Rolled ${pips}` }, ...spots.map(spot));
  }

  function drawPlayer(strip, side, isBottom) {
    const number = state.started ? state.players.findIndex((player) => player.side === side) : isBottom ? 0 : -1;
    const player = state.players[number];
    const computer = state.opponent.startsWith("engine") ? `Engine, ${state.opponent.slice(7)} nodes` : `${capital(state.opponent)} bot`;
    const other = withFriend() ? (player ? "Your friend" : "Empty seat") : computer;
    const name = number === state.seat ? "You" : !seat && player ? capital(side) : other;
    const notes = [state.started && colourOf(design, side), player?.record && recordText(player.record), player && !player.present && "away", player?.time_outs === 1 && "timed out once"];
    const active = state.started && state.turn === side;
    strip.classList.toggle("active", active);
    fill(
      strip,
      el(`i.token.${state.started ? side : ""}`, { title: state.started && capital(side) }),
      el("div.who", {}, el("b", {}, name), el("small", {}, notes.filter(Boolean).join(" · "))),
      emotes.has(number) && el("span.bubble", { role: "status" }, emotes.get(number).text),
      state.dice.length > 0 && die(state.dice.at(-1)[number === 0 ? 0 : 1]),
      active && withFriend() && el("span.clock", { role: "timer" }),
    );
  }

  function drawPlayers() {
    const bottom = mySide() ?? "red";
    drawPlayer(strips.bottom, bottom, true);
    drawPlayer(strips.top, opposite(bottom), false);
    drawClock();
  }

  function drawClock() {
    const clock = document.querySelector(".clock");
    const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    if (!clock) return;
    clock.textContent = deadline === null ? "–" : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    clock.classList.toggle("low", deadline !== null && seconds <= 10);
  }

  // A headline, and a sentence.
  function situation() {
    const { ending, turn, legal } = state;
    if (offline) return [offline, "The server keeps the game."];
    if (state.trouble) return ["The game is halted", state.trouble];
    if (!state.started) return ["Waiting for your friend", "Send them this link. The first to open it takes the other seat."];
    if (ending && !state.settled) return ["Checking the result", "The engine has yet to confirm the last position."];
    if (ending) {
      const headline = !ending.winner ? "Draw" : !seat ? `${capital(ending.winner)} wins` : ending.winner === mySide() ? "You win" : "You lose";
      const score = state.score === null ? "" : ` You score ${state.score.toLocaleString("en")}${state.took_back ? ", after going back" : ""}.`;
      return [headline, `${capital(ending.reason.replace(/(?<!time)-/g, " "))}.${score}`];
    }
    if (state.standing_in) return ["Time is up", `The computer finishes ${capital(turn)}'s turn. A second time-out in a row loses.`];
    if (turn !== mySide()) return [`${capital(turn)} to move`, !seat ? "You are watching." : withFriend() ? "Your friend is thinking." : "The computer is thinking."];
    if (state.hand) return ["Place the piece", `It is ${design.faces[state.hand].side === turn ? "yours" : "your opponent's"}. Choose any empty square.`];
    if (legal.includes("pass")) return ["Move it, or leave it", "The piece that you placed may move at once."];
    if (state.must_capture) return ["Your move", "You must capture. The arrows show how."];
    if (legal.includes("flip")) return ["Your move", "Flip a face-down piece, or move one of yours."];
    if (state.steps.every(([first]) => first.label)) return ["Your move", "No piece can move. Choose below the board."];
    if (state.steps.every(([first]) => first.pocket)) return ["Your move", "Drop a piece from your pocket on a marked square."];
    return ["Your move", "Choose a piece to see where it can go."];
  }

  function footnote() {
    const notes = [];
    if (state.dice.length && state.turns.length < 2) {
      const [high, low] = [...state.dice.at(-1)].sort().reverse();
      const ties = state.dice.length > 1 ? `, after ${plural(state.dice.length - 1, "tie")}` : "";
      notes.push(`The dice fell ${high} to ${low}${ties}${seat ? `: you play ${capital(mySide())}` : ""}.`);
    }
    if (state.caveat) notes.push(`Note: ${state.caveat}.`);
    if (state.rules.turn_limit && state.started) notes.push(`${state.turns.length} of ${state.rules.turn_limit} turns.`);
    return notes.join(" ");
  }

  function invitation() {
    const link = el("input", { id: "link", readonly: true, value: location.href, "aria-label": "Room link" });
    async function copy() {
      link.select();
      // The clipboard is there only on loopback and over HTTPS.
      const copied = await navigator.clipboard?.writeText(link.value).then(() => true, () => false);
      notify(copied ? "The link is copied." : "The link is selected, ready to copy.");
    }
    const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    return [link, el("button.primary", { onclick: copy }, "Copy"), local && el("p.note", {}, "This link works on this machine only. For another, start the server with --host and open its address on the network.")];
  }

  function resignation() {
    const confirm = (on) => () => {
      resigning = on;
      draw();
    };
    if (!resigning) return el("button", { onclick: confirm(true) }, "Resign");
    return [el("button.primary", { onclick: () => send({ type: "resign" }) }, "Yes, resign"), el("button", { onclick: confirm(false) }, "Play on")];
  }

  function buttons(legal) {
    if (!state.started) return invitation();
    const acting = !!seat && !offline;
    return [
      legal.includes("pass") && el("button.primary", { onclick: () => play("pass") }, "Leave it there"),
      acting && !!state.trouble && el("button.primary", { onclick: () => send({ type: "retry" }) }, "Try again"),
      acting && state.may_take_back && el("button", { onclick: () => send({ type: "take-back" }) }, "Go back a turn, for 70% of the score"),
      acting && !state.ending && resignation(),
      !!state.ending && el("a.button.primary", { href: "/" }, "New game"),
      state.settled && el("a.button", { href: `/api/rooms/${room}/game`, download: "" }, "Download"),
    ];
  }

  function drawSheet() {
    const turns = state.first === "black" ? ["…", ...state.turns] : state.turns;
    const rows = Array.from({ length: Math.ceil(turns.length / 2) }, (_, n) => turns.slice(2 * n, 2 * n + 2));
    fill(sheet, rows.map((pair) => el("li", {}, pair.map((text) => el("span", {}, text)))));
    sheet.scrollTop = sheet.scrollHeight;
  }

  function draw() {
    if (!state) return;
    const legal = offline || awaiting ? [] : state.legal;
    const [headline, sentence] = situation();
    if (state.ending) resigning = false;
    field.show(state, legal, mySide() ?? "red");
    drawPlayers();
    drawSheet();
    fill(status, el("h2", {}, headline), el("p", {}, sentence), el("p.note", {}, footnote()));
    fill(actions, buttons(legal));
    fill(legalList, legal.map((move) => el("button", { onclick: () => play(move) }, move)));
    document.title = `${headline} · Playtest`;
    Object.assign(document.body.dataset, { ply: state.ply, phase: offline ? "offline" : state.ending ? "over" : legal.length ? "move" : "wait" });
  }

  return { draw, rules: () => state && { ...state.rules, design } };
}
