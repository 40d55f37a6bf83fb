"""Any program that answers UCI's `go perft`. It need not be Fairy-Stockfish, nor be able to search."""

import os
import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.engine.process import EngineFailure, Process
from harness.engine.replies import MAX_MOVES, MOVE, read_ready
from harness.engine.spec import EngineSpec, runnable
from harness.engine.stanza import FILE_NAME, EngineStanza
from harness.errors import Declined, EngineError, InputError, quoted
from harness.rules import Value, Variant
from harness.rules.protocol import VALUE_WORDS

DECLINED = "declined"
_ROW = re.compile(rf"({MOVE})\s*[:\s]\s*(\d{{1,20}})")
_TOTAL = re.compile(r"(?:nodes(?: searched)?|total(?: nodes)?)\s*:?\s*(\d{1,20})", re.IGNORECASE)


def program_command(text: str) -> list[str]:
    """A path, or a command line. A Python file runs under this interpreter, and JavaScript under `node`."""
    try:
        first, *rest = [text] if os.access(text, os.F_OK) else shlex.split(text)
    except ValueError:
        raise InputError(f"--against needs a path or a command line, not {quoted(text)}") from None
    if first.endswith((".js", ".mjs", ".cjs")) and Path(first).is_file():
        first, rest = "node", [first, *rest]
    if first.endswith(".py") and Path(first).is_file():
        return [sys.executable, "-u", first, *rest]
    return [runnable(first, f"the program {quoted(first, 200)}", "--against"), *rest]


class PerftProgram:
    goes_deep = True

    def __init__(self, text: str, timeout: float, variant: Variant) -> None:
        self.name = text
        self._spec = EngineSpec(text, timeout)
        try:
            self._process = Process(program_command(text), Path.cwd())
        except OSError as error:
            raise EngineError(f"Cannot run the program {quoted(text, 200)}: {error.strerror}") from None
        with self._asking("at start-up"):
            self._choose(variant)

    def _choose(self, variant: Variant) -> None:
        """Name the variant, and give the stanza, only to a program that has options for them."""
        self._process.send("uci")
        greeting = takewhile("uciok".__ne__, self._lines(self._spec.timeout, "`uciok`"))
        options = "\n".join(islice(greeting, 1000))
        self.offers = frozenset(re.findall(r"(?m)^(outcome|make_move|fen|san)(?: history)?$", options))
        self.knows_history = "outcome history" in options.splitlines()
        known = re.findall(r" var (\S+)", options)
        name = variant.name
        with TemporaryDirectory(prefix="harness-") as folder:
            if variant.stanza and "option name VariantPath " in options:
                stanza = EngineStanza.parse(variant.stanza).avoiding(known)
                stanza.write(Path(folder))
                name = stanza.name
                self._process.send(f"setoption name VariantPath value {Path(folder, FILE_NAME)}")
            if "option name UCI_Variant " in options:
                self._process.send(f"setoption name UCI_Variant value {name}")
            self._process.send("isready")
            read_ready(self._lines(self._spec.timeout, "`readyok`"))

    def perft(self, fen: str, depth: int) -> Counter[str]:
        """Lines by first move. Whatever follows the total is skipped, and `info` lines may come anywhere."""
        counts: Counter[str] = Counter()
        with self._asking(f"at {fen}"):
            self._process.send("isready", f"position fen {fen}", f"go perft {depth}")
            lines = self._lines(self._spec.perft_seconds(depth), "`Nodes searched: N`")
            read_ready(lines)
            while not (total := _TOTAL.fullmatch(line := next(lines))):
                if line == DECLINED:
                    raise Declined
                if not (row := _ROW.fullmatch(line)) or len(counts) > MAX_MOVES:
                    raise EngineFailure(f"printed {quoted(line)} where a row like `b3b10: 1` was due.")
                counts[row[1]] += int(row[2])
            if counts.total() != int(total[1]):
                raise EngineFailure(f"gave rows that add up to {counts.total()}, but a total of {total[1]}.")
        return counts

    def outcome(self, fen: str, history: list[str]) -> Value:
        """Only for a program that has offered it. `history` has the earlier FENs, oldest first."""
        line = self.answer("outcome", fen, before=[f"history {each}" for each in history])
        if line.lower() not in (*VALUE_WORDS, "none"):
            due = "`outcome red`, black, draw or none"
            with self._asking(f"at {fen}"):
                raise EngineFailure(f"printed {quoted(line)} where {due} was due.")
        return VALUE_WORDS.get(line.lower())

    def answer(self, question: str, fen: str, move: str = "", before: Sequence[str] = ()) -> str:
        """One line, which may repeat the question's first word."""
        with self._asking(f"at {fen}"):
            self._process.send("isready", f"position fen {fen}", *before, f"{question} {move}".rstrip())
            read_ready(lines := self._lines(self._spec.timeout, question))
            answer = re.sub(f"^{question} ", "", next(lines), flags=re.IGNORECASE)
        if answer.lower() == DECLINED:
            raise Declined
        return answer

    def _lines(self, seconds: float, awaited: str) -> Iterator[str]:
        lines = self._process.lines(seconds, awaited)
        return (line for line in lines if line and not line.startswith("info "))

    @contextmanager
    def _asking(self, when: str) -> Iterator[None]:
        try:
            yield
        except EngineFailure as failure:
            self.close()
            raise EngineError(f"the program {quoted(self.name, 200)} failed {when}: it {failure}") from None

    def close(self) -> None:
        self._process.close()
