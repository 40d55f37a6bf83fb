"""An engine that misbehaves on cue: a proxy around the real one. `tests/scripting.py` sets it up.

Run as `python scripted_engine.py FOLDER [ARGUMENT...]`. The folder holds `script.json`, and the logs
through which the processes of one script share their counts.
"""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

NOISE = [b"", b"\xff\xfe\x00\x1b[2J", b"info string bestmove a1a1 score cp 9", b"Key: 123", b"x" * 100_000]
HANG_SECONDS = 300
TIMED = re.compile(r"go .*time ")


def say(line: str | bytes) -> None:
    sys.stdout.buffer.write((line.encode() if isinstance(line, str) else line) + b"\n")
    sys.stdout.buffer.flush()


class Honest:
    """Passes everything on. A behaviour overrides what it spoils, and returns None to drop a line."""

    def command(self, line: str) -> str | None:
        if line.startswith("go nodes"):
            self.search()
        return line

    def search(self) -> None:
        pass

    def check(self) -> None:
        """It has been started with the arguments `check FILE`."""

    def reply(self, line: str) -> str | None:
        return line


class Cheat(Honest):
    """Chooses a move that no piece can make."""

    def reply(self, line):
        return "bestmove a1i9" if line.startswith("bestmove") else line


class Resign(Honest):
    """Claims to have no move."""

    def reply(self, line):
        return "bestmove (none)" if line.startswith("bestmove") else line


class Crash(Honest):
    def search(self):
        print("scripted crash", file=sys.stderr, flush=True)
        os._exit(7)


class CrashInTime(Honest):
    """Dies in any search that has a time limit."""

    def command(self, line):
        if TIMED.match(line):
            os._exit(7)
        return line


class CrashAfterMove(Honest):
    """Dies at whatever it is told after such a search."""

    has_moved = False

    def command(self, line):
        if self.has_moved:
            os._exit(7)
        self.has_moved = bool(TIMED.match(line))
        return line


class Stall(Honest):
    """Hangs in a search, deaf to the end of its input and to SIGTERM."""

    def search(self):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(HANG_SECONDS)


class Noise(Honest):
    """Plays well, but prints rubbish on both streams and repeats its `bestmove`."""

    def reply(self, line):
        if line.startswith(("uciok", "readyok", "Fen:", "Nodes searched", "bestmove")):
            for noise in NOISE:
                say(noise)
                os.write(sys.stderr.fileno(), noise + b"\n")
        return f"{line}\r\n{line}\r" if line.startswith("bestmove") else f"{line}\r"


class IgnoreVariant(Honest):
    def command(self, line):
        return None if "UCI_Variant" in line else line


class SmallBoards(Honest):
    def reply(self, line):
        return line.replace(" var xiangqi", "")


class ExtraMove(Honest):
    def reply(self, line):
        return f"a1i9: 1\n{line}" if line.startswith("Nodes searched") else line


class MissingMove(Honest):
    """Leaves the first move out of each list."""

    first = True

    def reply(self, line):
        if line.startswith("Nodes searched"):
            self.first = True
        elif self.first and re.fullmatch(r"[a-i]\d+[a-i]\d+: \d+", line):
            self.first = False
            return self.spoil(line)
        return line

    def spoil(self, line: str) -> str | None:
        return None


class DoubledMove(MissingMove):
    def spoil(self, line):
        return f"{line}\n{line}"


class DropMove(Honest):
    """Loses the last move of each history, as the real engine does with a move that it thinks illegal."""

    def command(self, line):
        return line.rpartition(" ")[0] if " moves " in line else line


class WrongClock(Honest):
    def reply(self, line):
        return re.sub(r"\d+ (\d+)$", r"41 \1", line) if line.startswith("Fen:") else line


class OppositeGoal(Honest):
    """Loads the stanza with wins and losses exchanged: the same moves, and a different game."""

    def command(self, line):
        if "VariantPath" in line:
            path = Path(line.split()[-1])
            other = {"win": "loss", "loss": "win"}
            stanza = re.sub(r"(?<=Value = )(win|loss)", lambda value: other[value[0]], path.read_text())
            defaults = [key for key in ("checkmateValue", "stalemateValue") if key not in stanza]
            path.write_text(stanza + "".join(f"{key} = win\n" for key in defaults))
        return line


class Shallow(Honest):
    """An honest engine that searches differently."""

    def command(self, line):
        return re.sub(r"^go nodes (\d+)", lambda go: f"go nodes {int(go[1]) // 2 + 1}", line)


class ShallowWhenDeep(Shallow):
    """Its small searches, and so its fingerprint, are the real engine's."""

    def command(self, line):
        return super().command(line) if re.match(r"go nodes \d{5}", line) else line


class Newer(Honest):
    """Knows the key `aKeyOfANewerBuild`, which draws a game after one quiet move each."""

    def check(self):
        self.translate()

    def command(self, line):
        if "VariantPath" in line:
            self.translate()
        return line

    def translate(self):
        path = Path("variant.ini")
        path.write_text(path.read_text().replace("aKeyOfANewerBuild = true", "nMoveRule = 1"))


class Slow(Honest):
    """Takes 0.4 s over each move that has a time limit."""

    def command(self, line):
        time.sleep(0.4 if TIMED.match(line) else 0)
        return line


class Silent(Honest):
    """Never answers on the clock."""

    def command(self, line):
        return None if line.startswith("go wtime") else line


class SlowToGetReady(Honest):
    """Is slow at everything that no clock may be charged for."""

    def command(self, line):
        time.sleep(1.5 * (line == "ucinewgame" and self.has_seat))
        self.has_seat |= "Move Overhead" in line
        return line

    has_seat = False


class RanksFromZero(Honest):
    """A xiangqi engine in the manner of Pikafish."""

    def command(self, line):
        if line == "uci":
            return "uci\nsetoption name UCI_Variant value xiangqi"
        start, word, moves = line.partition(" moves ")
        return start + word + re.sub(r"(?<=[a-i])\d", lambda rank: str(int(rank[0]) + 1), moves)

    def reply(self, line):
        if re.match("option name (UCI_Variant|VariantPath)|info string", line):
            return None
        if line.startswith(("id name", "Fen")):
            return line.replace("Fairy-Stockfish", "Zero")
        return re.sub(r"(?<=[a-i])\d+", lambda rank: str(int(rank[0]) - 1), line)


class OnlySearches(RanksFromZero):
    """It has neither `d` nor `go perft`."""

    def command(self, line):
        return None if line == "d" else super().command(line.replace("perft 1", ""))


BEHAVIOURS: dict[str, type[Honest]] = {
    "honest": Honest,
    "cheat": Cheat,
    "resign": Resign,
    "crash": Crash,
    "crash-in-time": CrashInTime,
    "crash-after-move": CrashAfterMove,
    "stall": Stall,
    "noise": Noise,
    "ignore-variant": IgnoreVariant,
    "small-boards": SmallBoards,
    "extra-move": ExtraMove,
    "missing-move": MissingMove,
    "doubled-move": DoubledMove,
    "drop-move": DropMove,
    "wrong-clock": WrongClock,
    "opposite-goal": OppositeGoal,
    "shallow": Shallow,
    "shallow-when-deep": ShallowWhenDeep,
    "newer": Newer,
    "slow": Slow,
    "silent": Silent,
    "slow-to-get-ready": SlowToGetReady,
    "ranks-from-zero": RanksFromZero,
    "only-searches": OnlySearches,
}


class Proxy:
    def __init__(self, folder: Path, script: dict) -> None:
        self.folder = folder
        self.script = script
        self.honest = Honest()
        self.faulty = BEHAVIOURS[script["behaviour"]]()
        self.acting = self.honest

    def run(self) -> None:
        pipe = subprocess.PIPE
        engine = subprocess.Popen(self.script["engine"], stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self.log("pids", f"{os.getpid()}\n{engine.pid}")
        threading.Thread(target=self.relay, args=(engine.stdout,), daemon=True).start()
        for line in map(str.strip, sys.stdin):
            self.acting = self.faulty if self.is_due(line) else self.honest
            self.log("commands", line)
            if TIMED.match(line):
                self.log("timed", f"{os.getpid()} {line}")
            if (command := self.acting.command(line)) is not None:
                print(command, file=engine.stdin)
        os._exit(0)

    def relay(self, replies) -> None:
        for line in replies:
            if (reply := self.acting.reply(line.rstrip("\n"))) is not None:
                say(reply)
        os._exit(0)

    def is_due(self, line: str) -> bool:
        after, times, nodes = (self.script[key] for key in ("after", "times", "nodes"))
        counter = self.folder / "searches"
        done = counter.stat().st_size
        if line.startswith("go nodes") and nodes in (None, int(line.split()[2])):
            with counter.open("ab", buffering=0) as file:
                file.write(b".")
                done = file.tell() - 1  # Exact, even if another process has just counted too.
        elif line.startswith("go nodes") and nodes is not None:
            return False
        return after <= done and (times is None or done < after + times)

    def log(self, name: str, text: str) -> None:
        with (self.folder / name).open("a") as file:
            file.write(text + "\n")


def main(folder: str, *arguments: str) -> None:
    script = json.loads(Path(folder, "script.json").read_text())
    if arguments:
        BEHAVIOURS[script["behaviour"]]().check()
        os.execv(script["engine"][0], [*script["engine"], *arguments])
    Proxy(Path(folder), script).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
