"""An engine that is handed one net after another, none of which has a file of its own."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.engine.process import Process
from harness.engine.uci import Engine, position_command
from harness.errors import EngineError
from harness.rules import Line

_EVALUATION = re.compile(r"NNUE evaluation +([-+]?\d{1,6}\.\d\d) \(white side\)")


class NetEngine(Engine):
    #: The name of the net that it has, and what gives the content of its file.
    _net: tuple[str, Callable[[], Iterable[bytes]]] | None = None

    def load(self, name: str, content: Callable[[], Iterable[bytes]]) -> None:
        """Evaluate with this net, now and after any restart. Raises InputError unless the engine takes it."""
        if not self._net or self._net[0] != name:
            self._net = None
            self.new_game()
            self._ask(lambda process: self._hand_over(process, name, content))
            self._net = name, content

    def _hand_over(self, process: Process, name: str, content: Callable[[], Iterable[bytes]]) -> None:
        try:
            with TemporaryDirectory(prefix="harness-", ignore_cleanup_errors=True) as folder:
                with (path := Path(folder, f"{self.variant.name}-{name}.nnue")).open("wb") as file:
                    file.writelines(content())
                self._set_options(process, (("EvalFile", str(path)),))
        except OSError as error:
            raise EngineError(
                f"Cannot write a net for the engine: {error}. TMPDIR names the place."
            ) from None

    def _start(self) -> Process:
        process = super()._start()
        if self._net:
            self._hand_over(process, *self._net)
        return process

    def evaluations(self, lines: Sequence[Line]) -> list[int | None]:
        """The net's centipawns for White at the end of each line, or None where it is not asked."""

        def evaluation(process: Process, line: Line) -> int | None:
            process.send(position_command(line), "eval", "isready")
            self._position = ""
            said = takewhile("readyok".__ne__, process.lines(self.spec.timeout, "evaluation"))
            found = [each for each in map(_EVALUATION.fullmatch, said) if each]
            return round(100 * float(found[0][1])) if found else None

        return self._ask(lambda process: [evaluation(process, line) for line in lines])
