"""Putting one position to both parties."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from harness.arena.engines import kept_running, running_engine
from harness.diff.conventions import Convention, conventions_for
from harness.diff.own_rules import own_rules
from harness.engine.agreement import Disagreement, agrees, difference
from harness.engine.endings import EndingJudge
from harness.engine.process import EngineFailure
from harness.engine.program import PerftProgram
from harness.engine.replies import View
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.engine.vetting import EngineIdentity
from harness.rules.game import Game
from harness.rules.lines import Line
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


class Question(NamedTuple):
    """A position for the engine, with the referee's answer."""

    #: The engine plays the last move itself, which tests our referee's board too.
    line: Line
    fen: str
    moves: Sequence[str]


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

    def referee_moves(self, game: Game) -> list[str]:
        if self.own:
            return self.own.legal_moves(game.fen())
        # A program is given only a FEN, which does not show that the game has ended by passing.
        forgets = self.parties.program is not None and not game.referee.legal_moves(game.state)
        return list(game.referee.legal_moves(game.referee.parse_fen(game.fen()) if forgets else game.state))

    def engine_perft(self, game: Game, depth: int) -> dict[str, int]:
        engine = self.engine
        return (
            engine.perft(self._recent(game), depth)
            if isinstance(engine, Engine)
            else engine.perft(game.fen(), depth)
        )

    def question(self, game: Game) -> Question:
        return Question(self._recent(game), game.fen(), self.referee_moves(game))

    def _recent(self, game: Game) -> Line:
        return game.line(0 if self.own else self.short_memory)

    def _views(self, questions: Sequence[Question]) -> list[View]:
        engine = self.engine
        if isinstance(engine, Engine):
            return engine.views([question.line for question in questions])
        return [View.of(question.fen, engine.perft(question.fen, 1)) for question in questions]

    def screen(self, questions: Sequence[Question]) -> list[bool]:
        """For each question, whether the parties agree. This is the quick way to compare many positions."""
        views = self._views(questions)
        return [
            agrees(self.parties.variant, asked.fen, asked.moves, view)
            for asked, view in zip(questions, views, strict=True)
        ]

    def moves(self, game: Game) -> Disagreement | None:
        """Compare the move sets in one position."""
        question = self.question(game)
        found = difference(game, question.moves, self._views([question])[0])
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
        return not self.own or self.own.judges_endings

    def ending(self, game: Game) -> Disagreement | Convention | None:
        """Compare the result with pyffish's, in a position where the move sets agree."""
        remembers = not self.own or self.own.knows_history
        game = self.game(game.line(self.history_needed(game) if remembers else 0))
        ours = self._referee_result(game)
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
        if ours == ruling.result:
            return None
        reason = f" ({outcome.reason})" if outcome and outcome.value == ours else ""
        detail = f"For the referee, {_in_words(ours)}{reason}. For pyffish, {_in_words(ruling.result)}."
        return Disagreement.at(game, "result", detail)

    def _referee_result(self, game: Game) -> Value:
        if self.own:
            return self.own.outcome(game.fen(), [game.referee.fen(state) for state in game.states[:-1]])
        outcome = game.outcome()
        return outcome.value if outcome else None


def _in_words(value: Value) -> str:
    return (
        "the game goes on" if value is None else "it is a draw" if value == DRAW else f"{value.title()} wins"
    )
