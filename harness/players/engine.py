"""An engine as a player, and the limits of its searches."""

import math
from dataclasses import dataclass
from random import Random

from harness.counts import MAX_COUNT, format_count
from harness.engine.agreement import Disagreement, DisagreementError
from harness.engine.faults import fault_in_moves, line_for_engine, may_add_moves
from harness.engine.known_fault import KnownFault
from harness.engine.other import OtherEngine
from harness.engine.spec import EngineSpec
from harness.engine.uci import Check, Engine, Search
from harness.errors import quoted
from harness.game import Game
from harness.players.clocks import Clocks, OutOfTime, TimeControl
from harness.players.confirming import confirm_ending, confirm_moves
from harness.players.processes import VettedEngine
from harness.rules import Side
from harness.store.records import Evaluation


@dataclass(frozen=True)
class Limits:
    """What ends a search. Any that are given hold together."""

    nodes: int = 0
    depth: int = 0
    #: In milliseconds.
    movetime: int = 0
    tc: TimeControl | None = None

    @property
    def is_timed(self) -> bool:
        return bool(self.movetime or self.tc)

    @property
    def time_control(self) -> str:
        """As cutechess writes it in PGN. It is empty without a time limit."""
        if self.tc:
            return str(self.tc)
        return f"{self.movetime / 1000:.10g}/move" if self.movetime else ""

    def arguments(self) -> str:
        """Those of `go`, but for the clocks."""
        return " ".join(f"{name} {value}" for name, value in vars(self).items() if value and name != "tc")

    def patience(self, spec: EngineSpec) -> float:
        """The seconds after which an engine that has no time limit is taken to hang."""
        return spec.search_seconds(self.nodes or min(2 ** (self.depth + 4), MAX_COUNT))


@dataclass(frozen=True)
class EnginePlayer:
    engine: VettedEngine
    limits: Limits
    #: Clear the table only between games, and search forced moves in full, since they fill it too.
    keep_hash: bool = False
    label: str = ""
    #: Search a forced move too, for the sake of its score.
    scores_forced_moves: bool = False
    #: These two say which process it gets: see `seating`.
    seat: int = 0
    fresh_process: bool = False

    @property
    def name(self) -> str:
        return self.label or f"engine:{format_count(self.limits.nodes)}"

    def process(self, game: Game) -> Engine:
        return self.engine.running(game.variant, self.seat)

    def begin(self, game: Game) -> None:
        if self.limits.is_timed:
            self.process(game).get_ready(fresh_process=self.fresh_process)
        else:
            self.process(game).new_game()

    def confirm(self, game: Game) -> KnownFault | None:
        if isinstance(engine := self.process(game), OtherEngine):
            engine.confirm(game)
            return None
        return confirm_moves(game, engine) or confirm_ending(game, engine)

    def can_confirm_in_search(self, game: Game) -> bool:
        """Whether `choose` can be given a `check` of the engine's view, in place of `confirm`."""
        return not (self.engine.dialect or game.variant.missing_keys) and self._searches(game)

    def _searches(self, game: Game) -> bool:
        return self.keep_hash or self.scores_forced_moves or len(game.referee.legal_moves(game.state)) > 1

    def choose(
        self, game: Game, rng: Random, clocks: Clocks | None = None, check: Check | None = None
    ) -> tuple[str, Evaluation | None]:
        legal, engine = game.referee.legal_moves(game.state), self.process(game)
        if not self._searches(game):
            return legal[0], None
        words = self.limits.arguments()
        if clocks and self.limits.tc:
            words = f"{clocks.limits(Side(game.turn))} {words}".rstrip()
        if may_add_moves(game.variant.rules):
            words = f"{words} searchmoves {' '.join(legal)}"
        if clocks and self.limits.is_timed:
            search = self._search_in_time(game, words, clocks)
        else:
            wait = self.limits.patience(engine.spec)
            search = engine.go(line_for_engine(game), words, wait, keep_hash=self.keep_hash, check=check)
        if search.move is None and fault_in_moves(game, legal, ()):
            return legal[0], None  # It sees none of the legal moves.
        if search.move is None or search.move not in legal:
            chosen = (search.move,) if search.move else ()
            detail = f"To `go {words}`, {engine.name} answered {quoted(search.move or '(none)')}."
            raise DisagreementError(Disagreement.at(game, "illegal-move", detail, only_engine=chosen))
        seconds = search.seconds and round(search.seconds, 3)
        return search.move, Evaluation(len(game.moves) + 1, search.score, search.depth, seconds)

    def _search_in_time(self, game: Game, words: str, clocks: Clocks) -> Search:
        """Raises OutOfTime if it oversteps its clock or its time for a move."""
        side, limits = Side(game.turn), self.limits
        for_the_move = limits.movetime / 1000 + clocks.margin if limits.movetime else math.inf
        allowed = min(clocks.allowed(side) if limits.tc else math.inf, for_the_move)
        search = self.process(game).timed(line_for_engine(game), words, allowed)
        seconds = search.seconds or 0
        if seconds > allowed:
            raise OutOfTime
        if limits.tc:
            clocks.charge(side, seconds)
        return search
