"""Ask a build a witness's commands, and keep what does not vary from run to run."""

import re
import subprocess
from pathlib import Path
from threading import Timer

from benchmarks.mutation.fault import Fault

TIMEOUT_SECONDS = 60
OPENINGS = {
    "uci": ("uci", "setoption name UCI_Variant value {}"),
    "xboard": ("xboard", "protover 2", "variant {}", "force"),
}
LAST_LINE = re.compile(r"Nodes searched|Chased:|bestmove|move |1-0|0-1|1/2-1/2")
# XBoard's thinking lines and UCI's statistics, since a change of effort alone shows no fault;
# and the drawn board, which the FEN repeats.
IGNORED = re.compile(r"^\d+ -?\d+ \d+ .*| (seldepth|multipv|nodes|nps|hashfull|tbhits|time) \d+|^\|.*")


def answer(engine: Path, fault: Fault) -> list[str]:
    """The lines up to the end of the first display, perft or search."""
    opening = [command.format(fault.variant) for command in OPENINGS[fault.witness.protocol]]
    lines = []
    with subprocess.Popen([engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        watchdog = Timer(TIMEOUT_SECONDS, process.kill)
        watchdog.start()
        try:
            print(*opening, *fault.witness.commands, sep="\n", file=process.stdin, flush=True)
            for line in process.stdout:
                lines.append(IGNORED.sub("", line.strip()))
                if LAST_LINE.match(line):
                    return lines
        finally:
            watchdog.cancel()
            process.kill()
    raise RuntimeError(f"{engine} crashed or hung on the witness of {fault.name}")


def difference(fault: Fault, clean: Path, faulty: Path) -> str | None:
    """The first line that only the clean build prints, and the first that only the faulty one does."""
    right, wrong = answer(clean, fault), answer(faulty, fault)
    lost = [line for line in right if line and line not in wrong]
    gained = [line for line in wrong if line and line not in right]
    if not lost and not gained:
        return None
    return " -> ".join(lines[0] if lines else "nothing" for lines in (lost, gained))
