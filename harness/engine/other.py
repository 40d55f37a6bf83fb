"""A UCI engine that is not Fairy-Stockfish, such as Stockfish or Pikafish, in a game that it knows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from harness.engine.agreement import Disagreement, DisagreementError, difference
from harness.engine.handshake import HASH_MB, Greeting, introduce
from harness.engine.process import EngineFailure, Process
from harness.engine.replies import Search, View, read_ready, read_search
from harness.engine.spec import EngineSpec
from harness.engine.uci import Check, Engine
from harness.errors import InputError, quoted
from harness.rules import Line, RefereedGame, Variant
from harness.rules.lines import shift_ranks

#: What an engine may play without having a `UCI_Variant` for it.
_USUAL = ("chess", "fischerandom", "xiangqi")
#: An engine that has the command answers at once.
PROBE_SECONDS = 3


@dataclass(frozen=True)
class Dialect:
    first_rank: int
    #: Whether it answers `d` and `go perft 1` as Stockfish does.
    lists_moves: bool

    @property
    def unchecked(self) -> list[str]:
        """The checks of docs/engine.md that it cannot take."""
        return ["goal", "fingerprint"] if self.lists_moves else ["board", "moves", "goal", "fingerprint"]


class OtherEngine(Engine):
    """It is asked, and answers, with ranks counted from 1, whatever its own habit."""

    def __init__(self, spec: EngineSpec, variant: Variant, dialect: Dialect | None = None) -> None:
        super().__init__(spec, variant)
        try:
            self.dialect = dialect or Dialect(self._first_rank(), self._lists_moves())
        except BaseException:
            self.close()
            raise

    def _home(self, folder: Path) -> Path:
        return Path.cwd()  # It may look for its net there.

    def _shake_hands(self, process: Process, folder: Path) -> Greeting:
        name, options = introduce(process, self.spec)
        wanted = {"threads": "1", "hash": str(HASH_MB)}
        variants = options["uci_variant"].choices if "uci_variant" in options else []
        if self.variant.stanza or self.variant.name not in (*_USUAL, *variants):
            raise self._cannot(name, f"Only Fairy-Stockfish can be told rules other than {', '.join(_USUAL)}")
        if self.variant.name in variants:
            wanted["uci_variant"] = self.variant.name
        elif self.variant.rules.chess960 and "uci_chess960" not in options:
            raise self._cannot(name, "It has no option UCI_Chess960")
        wanted["uci_chess960"] = str(self.variant.rules.chess960)
        for key in filter(options.__contains__, wanted):
            with suppress(InputError):  # It keeps its own size of table, if ours is out of its range.
                process.send(options[key].command(wanted[key]))
        return Greeting(name, RefereedGame(self.variant).fen(), options)

    def _cannot(self, name: str, why: str) -> InputError:
        return InputError(f"{name} cannot play {self.variant}. {why}.")

    def _first_rank(self) -> int:
        """Its first move from its own start position shows how it counts, and that it knows the game."""

        def request(process: Process) -> tuple[list[str], str]:
            process.send("position startpos", "d", "isready")
            lines = process.lines(self.spec.timeout, "move")
            shown = [line.split() for line in takewhile("readyok".__ne__, lines) if line.startswith("Fen: ")]
            process.send("go depth 1")
            return [words[1] for words in shown if words[1:]], read_search(lines).move or ""

        boards, move = self._ask(request)
        game = RefereedGame(self.variant)
        legal = game.legal_moves()
        fitting = [first for first in self.variant.family.first_ranks if _ours(move, first) in legal]
        if not fitting or any(board.count("/") != game.fen().count("/") for board in boards):
            raise self._cannot(self.name, f"It starts from another position, where it plays {quoted(move)}")
        return fitting[0]

    def _lists_moves(self) -> bool:
        """One that does not know `perft` searches to depth 1, or says nothing."""

        def request(process: Process) -> bool:
            process.send("position startpos", "d", "go perft 1 depth 1")
            has_board, lines = False, process.lines(min(self.spec.timeout, PROBE_SECONDS), "list of moves")
            with suppress(EngineFailure):
                while not (line := next(lines)).startswith(("Nodes searched: ", "bestmove")):
                    has_board |= line.startswith("Fen: ")
                process.send("isready")
                read_ready(lines)
                return has_board and line.startswith("Nodes")
            self._discard()
            return False

        return self._ask(request)

    def views(self, lines: Sequence[Line]) -> list[View]:
        def ours(moves: frozenset[str]) -> frozenset[str]:
            return frozenset(_ours(move, self.dialect.first_rank) for move in moves)

        views = super().views(list(map(self._its_line, lines)))
        return [View(view.fen, ours(view.moves), ours(view.doubled)) for view in views]

    def go(
        self, line: Line, limits: str, wait: float, *, keep_hash: bool, check: Check | None = None
    ) -> Search:
        assert not check, "it confirms a position in its own way"
        return self._our_search(super().go(self._its_line(line), limits, wait, keep_hash=keep_hash))

    def timed(self, line: Line, limits: str, wait: float) -> Search:
        return self._our_search(super().timed(self._its_line(line), limits, wait))

    def _its_line(self, line: Line) -> Line:
        by = self.dialect.first_rank - 1
        return replace(line, moves=tuple(shift_ranks(move, by) for move in line.moves))

    def _our_search(self, search: Search) -> Search:
        return replace(search, move=search.move and _ours(search.move, self.dialect.first_rank), line=())

    def confirm(self, game: RefereedGame) -> None:
        """Engines keep the clocks of a FEN in ways of their own, so only the placement and the turn count."""
        if not self.dialect.lists_moves:
            return
        view, fen = self.view(game.line()), game.fen()
        if view.fen.split()[:2] != fen.split()[:2]:
            raise DisagreementError(Disagreement.at(game, "board", f"{self.name} has {view.fen}"))
        if found := difference(game, game.legal_moves(), replace(view, fen=fen)):
            raise DisagreementError(replace(found, detail=f"The engine is {self.name}. {found.detail}"))


def _ours(move: str, first_rank: int) -> str:
    return shift_ranks(move, 1 - first_rank)
