"""Putting one position to both parties."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

from harness.arena.engines import kept_running, running_engine
from harness.diff.conventions import Convention, conventions_for
from harness.diff.own_rules import OwnRules, own_rules
from harness.engine.agreement import Disagreement, agrees, difference, party_names
from harness.engine.endings import EndingJudge
from harness.engine.process import EngineFailure
from harness.engine.program import PerftProgram
from harness.engine.replies import View
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.engine.vetting import EngineIdentity
from harness.errors import Declined
from harness.rules.game import Game
from harness.rules.lines import Line, shift_ranks
from harness.rules.protocol import DRAW, Diffable, Side, Value
from harness.rules.variant import Variant, general_referee


@dataclass(frozen=True)
class Parties:
    """Who is compared with whom. Our own referee always supplies the positions."""

    variant: Variant
    engine: EngineSpec
    #: The rules that the engine and pyffish are given.
    engine_variant: Variant
    #: A user's own rules, or their address, in the referee's place.
    rules: object = None
    #: A program in the engine's place.
    program: str | None = None
    #: How the engine must search, where another machine supplies it.
    identity: EngineIdentity | None = None
    #: What a user's code calls Red's back rank, if that is not to be detected.
    first_rank: int | None = None
    #: Which of its outcomes are compared: `all`, `mates` or `none`.
    endings: str = "all"

    @property
    def has_own(self) -> bool:
        return self.rules is not None or self.program is not None

    @property
    def names(self) -> tuple[str, str]:
        return party_names(self.rules is not None, self.program is not None)


class Question(NamedTuple):
    """A position for the engine, with the referee's answer."""

    #: The engine plays the last move itself, which tests our referee's board too.
    line: Line
    fen: str
    #: None if a user's rules have declined.
    moves: Sequence[str] | None


class Examiner:
    """It is cheap to make: the processes behind it start when first needed, and stay with the worker."""

    def __init__(self, parties: Parties) -> None:
        self.parties = parties
        self.general = general_referee(parties.variant)
        self._conventions = conventions_for(parties.variant)
        rules = parties.variant.rules
        #: The last plies that the legal moves can depend on. Two passes end a game.
        self.short_memory = 2 if any([*rules.passing.values(), *rules.pass_on_stalemate.values()]) else 1
        self.own = None if parties.rules is None else own_rules(parties.rules)

    def game(self, line: Line) -> Game:
        return Game.from_line(self.parties.variant, line, play_on=True)

    def history_needed(self, game: Game) -> int:
        """How many plies back a position could lie and still bear on the result."""
        return cast(Diffable, game.referee).history_needed(game.state)

    def nearly_drawn(self, game: Game) -> bool:
        return cast(Diffable, game.referee).nearly_drawn(game.state)

    @property
    def engine(self) -> Engine | PerftProgram:
        spec, variant, program = self.parties.engine, self.parties.engine_variant, self.parties.program
        if program is None:
            return running_engine(spec, variant, self.parties.identity)
        return kept_running((program, spec, variant), lambda: PerftProgram(program, spec.timeout, variant))

    @cached_property
    def _own_shift(self) -> int:
        return self._shift(lambda fen: cast(OwnRules, self.own).legal_moves(fen, self.parties.engine.timeout))

    @cached_property
    def _program_shift(self) -> int:
        return self._shift(lambda fen: cast(PerftProgram, self.engine).perft(fen, 1))

    def _shift(self, ask: Callable[[str], Iterable[str]]) -> int:
        """What to add to a party's ranks. Its moves in the start position show how it counts them."""
        if self.parties.first_rank is not None:
            return 1 - self.parties.first_rank
        start, theirs = Game(self.parties.variant), []
        with suppress(Declined):
            theirs = list(ask(start.fen()))
        legal = set(start.legal_moves())
        return max((0, 1), key=lambda by: len(legal.intersection(shift_ranks(move, by) for move in theirs)))

    def _program_perft(self, program: PerftProgram, fen: str, depth: int) -> dict[str, int]:
        return {shift_ranks(move, self._program_shift): n for move, n in program.perft(fen, depth).items()}

    def referee_moves(self, game: Game) -> list[str]:
        if self.own:
            moves = self.own.legal_moves(game.fen(), self.parties.engine.timeout)
            return [shift_ranks(move, self._own_shift) for move in moves]
        # A program is given only a FEN, which does not show that the game has ended by passing.
        forgets = self.parties.program is not None and not game.referee.legal_moves(game.state)
        return list(game.referee.legal_moves(game.referee.parse_fen(game.fen()) if forgets else game.state))

    def engine_perft(self, game: Game, depth: int) -> dict[str, int]:
        engine = self.engine
        return (
            engine.perft(self._recent(game), depth)
            if isinstance(engine, Engine)
            else self._program_perft(engine, game.fen(), depth)
        )

    def question(self, game: Game) -> Question:
        try:
            return Question(self._recent(game), game.fen(), self.referee_moves(game))
        except Declined:
            return Question(self._recent(game), game.fen(), None)

    def _recent(self, game: Game) -> Line:
        return game.line(0 if self.own else self.short_memory)

    def _views(self, questions: Sequence[Question]) -> Sequence[View | None]:
        if isinstance(engine := self.engine, Engine):
            return engine.views([question.line for question in questions])
        return [self._program_view(engine, question.fen) for question in questions]

    def _program_view(self, program: PerftProgram, fen: str) -> View | None:
        with suppress(Declined):
            return View.of(fen, self._program_perft(program, fen, 1))
        return None

    def screen(self, questions: Sequence[Question]) -> list[bool | None]:
        """For each question, whether the parties agree, or None if one declines. It is quick for many."""
        return [
            None
            if asked.moves is None or view is None
            else agrees(self.parties.variant, asked.fen, asked.moves, view)
            for asked, view in zip(questions, self._views(questions), strict=True)
        ]

    def moves(self, game: Game) -> Disagreement | None:
        """Compare the move sets in one position."""
        question = self.question(game)
        if question.moves is None or (view := self._views([question])[0]) is None:
            return None
        found = difference(game, question.moves, view, self.parties.names)
        if found and found.kind == "board":
            return self._earlier_fault(game) or found
        return found

    def _earlier_fault(self, game: Game) -> Disagreement | None:
        """A move that the engine will not play is a disagreement of the position before it."""
        for state in game.states[-2::-1]:
            if found := self.moves(Game(game.variant, game.referee.fen(state))):
                return found
        return None

    @property
    def judges_endings(self) -> bool:
        return self.parties.endings != "none" and (not self.own or self.own.judges_endings)

    @property
    def judging_program(self) -> PerftProgram | None:
        """One that gives its own outcomes, in pyffish's place."""
        return engine if isinstance(engine := self.engine, PerftProgram) and engine.judges_endings else None

    def ending(self, game: Game) -> Disagreement | Convention | None:
        """Compare the results in a position where the move sets agree. Raises Declined."""
        program = self.judging_program
        remembers = all(party.knows_history for party in (self.own, program) if party)
        game = self.game(game.line(self.history_needed(game) if remembers else 0))
        ours = self._referee_result(game)
        if not program:
            return self._ending_by_pyffish(game, ours)
        return self._differing(game, ours, program.outcome(game.fen(), _history(game)), self.parties.names[1])

    def _ending_by_pyffish(self, game: Game, ours: Value) -> Disagreement | Convention | None:
        spec, variant = self.parties.engine, self.parties.engine_variant
        judge = kept_running((EndingJudge, variant), lambda: EndingJudge(variant, spec.timeout))
        # pyffish need not list the moves again if the engine inside it has just done so.
        same_code = spec.path is None and self.parties.program is None
        has_moves = bool(self.referee_moves(game))
        try:
            ruling = judge.rule(
                game.line(),
                Side(game.turn),
                has_moves=has_moves if same_code else None,
                claims=has_moves or self.nearly_drawn(game),
            )
        except EngineFailure as failure:
            return self._earlier_fault(game) or Disagreement.at(game, "result", f"pyffish {failure}")
        if ours == ruling.result and ruling.by_claim in (None, ours):
            return None
        # A convention excuses our referee's reading, and so a user's only where it is the same.
        outcome = game.outcome()
        if ours == (outcome.value if outcome else None):
            for convention in self._conventions:
                if convention.explains(game, ruling):
                    return convention
        return self._differing(game, ours, ruling.result, "pyffish")

    def _differing(self, game: Game, ours: Value, theirs: Value, judge: str) -> Disagreement | None:
        yours, reference = (ours, theirs) if self.own else (theirs, ours)
        # Code that judges only mates may miss or add any other ending, but may not name a winner too soon.
        is_excused = self.parties.endings == "mates" and (reference or yours in (None, DRAW))
        if ours == theirs or (is_excused and self.referee_moves(game)):
            return None
        outcome = game.outcome()
        reason = f" ({outcome.reason})" if outcome and outcome.value == ours and not self.own else ""
        detail = f"For {self.parties.names[0]}, {_in_words(ours)}{reason}. For {judge}, {_in_words(theirs)}."
        return Disagreement.at(game, "result", detail)

    def _referee_result(self, game: Game) -> Value:
        if self.own:
            return self.own.outcome(game.fen(), _history(game), self.parties.engine.timeout)
        outcome = game.outcome()
        return outcome.value if outcome else None


def _history(game: Game) -> list[str]:
    return [game.referee.fen(state) for state in game.states[:-1]]


def _in_words(value: Value) -> str:
    return (
        "the game goes on" if value is None else "it is a draw" if value == DRAW else f"{value.title()} wins"
    )
