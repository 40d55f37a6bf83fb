// The two strips that name the players, with their dice, clocks and emotes.

const token = (design, side) => el(`i.token.${design.name}.${side ?? ""}`, { title: side && design.sides[side] });
const who = (name, note) => el("div.who", {}, el("b", {}, name), note);

function die(pips) {
  const spots = [[], [4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]][pips];
  const spot = (n) => Boards.shape("circle", { cx: 7 + 7 * (n % 3), cy: 7 + 7 * Math.floor(n / 3), r: 2.4 });
  return Boards.shape("svg", { class: "die", viewBox: "0 0 28 28", role: "img", "aria-label": `Rolled ${pips}` }, ...spots.map(spot));
}

function createPlayers(design) {
  const [top, bottom] = [el("div.player.top"), el("div.player.bottom")];
  const bubbles = new Map([top, bottom].map((strip) => [strip, el("span.bubble", { role: "status" })]));
  const timers = new Map();
  let state, deadline;

  const bottomSide = () => state.players[state.seat]?.side ?? "red";
  const stripOf = (number) => ((state.started ? state.players[number].side === bottomSide() : number === 0) ? bottom : top);

  function nameOf(number, side) {
    const player = state.players[number];
    if (number === state.seat) return player.name ? `${player.name} (you)` : "You";
    if (!player) return state.opponent === "friend" ? "Empty seat" : opponentName(state.opponent);
    return player.name || (state.seat === null ? (side ? design.sides[side] : "The host") : "Your friend");
  }

  function drawStrip(strip, side) {
    const number = state.players.findIndex((_, n) => stripOf(n) === strip);
    const [player, name] = [state.players[number], nameOf(number, side)];
    const notes = [side && name !== design.sides[side] && design.sides[side], player && !player.present && "away", player?.record && recordText(player.record)];
    const warned = player?.time_outs === 1 && !state.ending;
    const active = state.started && state.turn === side;
    const timed = state.opponent === "friend" && (!state.waiting || state.paused_seconds !== null);
    strip.classList.toggle("active", active);
    fill(
      strip,
      token(design, side),
      who(name, warned ? el("small.timed-out", {}, "Timed out. The next time loses.") : el("small", {}, notes.filter(Boolean).join(" · "))),
      active && !player && !state.trouble && el("i.busy", { title: "At work" }),
      state.dice.length > 0 && die(state.dice.at(-1)[number === 0 ? 0 : 1]),
      active && timed && el("span.clock", { role: "timer" }),
    );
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

  // A bubble lies on its player's strip, or as near to it as the screen reaches.
  function placeBubbles() {
    let least = Math.max(0, document.querySelector("nav").getBoundingClientRect().bottom) + 4;
    for (const [strip, bubble] of bubbles) {
      if (!bubble.textContent) continue;
      const [box, height] = [strip.getBoundingClientRect(), bubble.offsetHeight];
      const y = Math.min(Math.max(box.top + (box.height - height) / 2, least), innerHeight - height - 4);
      Object.assign(bubble.style, { left: `${box.left + 34}px`, top: `${y}px` });
      least = y + height + 4;
    }
  }

  function showEmote({ seat, emote }) {
    const bubble = bubbles.get(stripOf(seat));
    bubble.textContent = `${seat === state.seat ? "You" : nameOf(seat, state.players[seat].side)}: ${new Map(DATA.emotes).get(emote)}`;
    clearTimeout(timers.get(bubble));
    timers.set(bubble, setTimeout(() => (bubble.textContent = ""), 5000));
    placeBubbles();
  }

  // `until` is when the running clock runs out, or null.
  function show(next, until) {
    [state, deadline] = [next, until];
    drawStrip(bottom, state.started ? bottomSide() : null);
    drawStrip(top, state.started ? opposite(bottomSide()) : null);
    drawClock();
  }

  document.body.append(...bubbles.values());
  for (const event of ["scroll", "resize"]) window.addEventListener(event, placeBubbles);
  setInterval(drawClock, 250);
  return { top, bottom, show, showEmote };
}
