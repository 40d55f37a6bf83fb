function roomLayout(rules, design, ...children) {
  const layout = el(`div.room.${rules.board}.${design.pockets ? "pockets" : ""}`, {}, children);
  layout.style.setProperty("--aspect", (design.files + 0.72) / (design.ranks + 0.72));
  return layout;
}

// The turns in pairs, Red's on the left. `first` is the side that made the first of them.
function sheetRows(played, first) {
  const turns = first === "black" ? [el("span", {}, "…"), ...played] : played;
  return Array.from({ length: Math.ceil(turns.length / 2) }, (_, n) => el("li", {}, turns.slice(2 * n, 2 * n + 2)));
}

const stoodInNote = ({ stood_in: turns }) => (turns.length ? "* Played by the computer, after a time-out." : "");

// A room: the board between its two players, and what may be done now.
function roomView(room, seat, design) {
  const strips = { top: el("div.player"), bottom: el("div.player") };
  const status = el("div.status", { role: "status", tabindex: -1 });
  const actions = el("div.actions");
  const sheet = el("ol.sheet");
  const sheetNote = el("p.note.sheet-note");
  const legalList = el("div.legal");
  const emotes = new Map();
  let state, field, deadline;
  // Why the player cannot act, when it is the connection's doing.
  let offline = "";
  // The move that has been sent, until the server has taken or refused it.
  let awaiting = null;
  let resigning = false;
  // Why the server has closed the connection, and whether it would take it again.
  let dismissal = {};

  // A game between friends begins, or goes on after a pause, only when both are looking at it.
  const needsGuide = () => design.name === "flip" && !!seat && !localStorage.guided;
  const isReady = () => !!seat && state.waiting && !document.hidden && !byId("guide").open && !needsGuide();
  const { send, open } = connect(room, () => ({ seat, ready: false }), { onMessage, onLost });
  const callRoll = () => isReady() && send({ type: "roll-call" });
  const mySide = () => state.players[state.seat]?.side;
  const withFriend = () => state.opponent === "friend";

  function onMessage(message) {
    if (message.type === "emote") return showEmote(message);
    if (message.type === "error") {
      [awaiting, dismissal] = [null, message];
      notify(message.error);
      return draw();
    }
    const isUnplayed = awaiting && message.ply === awaiting.ply && message.legal.includes(awaiting.move);
    if (!isUnplayed) awaiting = null;
    else if (offline) send(awaiting);
    [state, offline] = [message, ""];
    deadline = state.seconds === null ? null : performance.now() + 1000 * state.seconds;
    if (!field) build();
    if (isReady()) send({ type: "ready" });
    draw();
  }

  function onLost(forGood) {
    offline = forGood ? "Disconnected" : "Reconnecting…";
    deadline = null;
    if (!state) showMessage(offline, forGood ? dismissal.error : "The server keeps the game.");
    draw();
  }

  function play(move) {
    [awaiting, resigning] = [{ type: "move", move, ply: state.ply }, false];
    send(awaiting);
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
      el("div.card", {}, el("h3", {}, "Moves"), sheet, sheetNote, el("details", {}, el("summary", {}, "Legal moves"), legalList)),
    );
    fill(byId("view"), roomLayout(rules, design, field.between(strips.top, strips.bottom), side));
    offerStyles(design);
    if (needsGuide() && state.seconds === null) showGuide({ ...rules, design });
    byId("guide").addEventListener("close", callRoll);
    document.addEventListener("visibilitychange", callRoll);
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
    const other = withFriend() ? (player ? "Your friend" : "Empty seat") : opponentName(state.opponent);
    const name = number === state.seat ? "You" : !seat && player ? capital(side) : other;
    const warned = player?.time_outs === 1 && !state.ending;
    const notes = [state.started && colourOf(design, side), player?.record && recordText(player.record), player && !player.present && "away"];
    const active = state.started && state.turn === side;
    strip.classList.toggle("active", active);
    fill(
      strip,
      el(`i.token.${state.started ? side : ""}`, { title: state.started && capital(side) }),
      el("div.who", {}, el("b", {}, name), warned ? el("small.timed-out", {}, "Timed out. The next time loses.") : el("small", {}, notes.filter(Boolean).join(" · "))),
      emotes.has(number) && el("span.bubble", { role: "status" }, emotes.get(number).text),
      state.dice.length > 0 && die(state.dice.at(-1)[number === 0 ? 0 : 1]),
      active && withFriend() && (!state.waiting || state.paused_seconds !== null) && el("span.clock", { role: "timer" }),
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
    if (!clock) return;
    const left = deadline === null ? state.paused_seconds : (deadline - performance.now()) / 1000;
    const seconds = Math.max(0, Math.ceil(left));
    clock.textContent = left === null ? "–" : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    clock.classList.toggle("low", deadline !== null && seconds <= 10);
    clock.classList.toggle("paused", state.waiting);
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
    // The harmless answer takes the place of the button that asked.
    return [el("button", { onclick: confirm(false) }, "Play on"), el("button.primary", { onclick: () => send({ type: "resign" }) }, "Yes, resign")];
  }

  function buttons(legal) {
    const acting = !!seat && !offline;
    const offered = state.players[state.seat]?.wants_rematch;
    if (offline === "Disconnected") return dismissal.may_return ? el("button.primary", { onclick: open }, "Come back") : el("a.button.primary", { href: "/" }, "New game");
    const absent = acting && state.waiting && !state.ending && state.players.some((player) => !player.present);
    if (state.may_cancel) return [(!state.started || absent) && invitation(), acting && el("button", { onclick: () => send({ type: "cancel" }) }, "Cancel the room")];
    return [
      absent && invitation(),
      legal.includes("pass") && el("button.primary", { onclick: () => play("pass") }, "Leave it there"),
      acting && !!state.trouble && el("button.primary", { onclick: () => send({ type: "retry" }) }, "Try again"),
      acting && state.may_take_back && el("button", { onclick: () => send({ type: "take-back" }) }, "Go back a turn, for 70% of the score"),
      acting && !state.ending && resignation(),
      !!state.ending && el("a.button.primary", { href: "/" }, "New game"),
      acting && state.settled && el("button", { disabled: offered, onclick: () => send({ type: "rematch" }) }, offered ? "Rematch offered" : "Rematch"),
      state.settled && el("a.button", { href: `/api/rooms/${room}/game`, download: "" }, "Download"),
    ];
  }

  function drawSheet() {
    const played = state.turns.map((text, n) => (state.stood_in.includes(n) ? el("span.stood-in", { title: "Played by the computer" }, `${text} *`) : el("span", {}, text)));
    fill(sheet, sheetRows(played, state.first));
    sheetNote.textContent = stoodInNote(state);
    sheet.scrollTop = sheet.scrollHeight;
  }

  // Controls that have not changed are left alone, and the focus stays near those that have.
  function refill(holder, children, fallback) {
    const fresh = el("div", {}, children);
    if (fresh.innerHTML === holder.innerHTML) return;
    const hadFocus = holder.contains(document.activeElement);
    holder.replaceChildren(...fresh.childNodes);
    if (hadFocus) (holder.querySelector("button:enabled, a") ?? fallback).focus({ preventScroll: true });
  }

  function draw() {
    if (!state) return;
    const legal = offline || awaiting || state.waiting ? [] : state.legal;
    const lost = [offline, offline === "Disconnected" ? dismissal.error : "The server keeps the game."];
    const [headline, sentence] = offline ? lost : situation(state, mySide(), design);
    if (state.ending) resigning = false;
    field.show(state, legal, mySide() ?? "red");
    byId("view").classList.toggle("inviting", !state.started);
    drawPlayers();
    drawSheet();
    fill(status, el("h2", {}, headline), el("p", {}, sentence), el("p.warning", {}, timeOutWarning(state)), el("p.note", {}, footnote(state, mySide())));
    refill(actions, buttons(legal), status);
    refill(legalList, legal.map((move) => el("button", { onclick: () => play(move) }, move)), legalList.previousSibling);
    document.title = `${headline} · Playtest`;
    Object.assign(document.body.dataset, { ply: state.ply, phase: offline ? "offline" : state.ending ? "over" : legal.length ? "move" : "wait" });
  }

  return { draw, rules: () => state && { ...state.rules, design } };
}
