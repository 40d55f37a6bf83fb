"""List every move of one position, best first, with the engine's score and line, and any known value.

POSITION is a FEN, moves in any notation, or `FEN moves ...`. The default is the start position.
"""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from harness.commands.base import VariantResult, variant_fields
from harness.commands.options import POSITION, argument, count, option
from harness.commands.searchers import WithPlayer
from harness.commands.shared import WithEngine, WithJobs, WithRules
from harness.counts import format_count
from harness.engine.agreement import Disagreement, DisagreementError
from harness.engine.builds import file_hash
from harness.engine.faults import fault_in_moves, line_for_engine
from harness.engine.replies import Search, centipawns
from harness.errors import UnsupportedError
from harness.experiments.proof_search import SearchLimits
from harness.experiments.setup import Setup
from harness.game import Game
from harness.players.engine import EnginePlayer
from harness.players.learned import LearnedPlayer
from harness.players.player import Player
from harness.proof.support import require_provable
from harness.report.text.games import line_text
from harness.report.text.layout import paragraphs, sentences, table, wrapped
from harness.report.text.solutions import exact_text, rule_text
from harness.rules import DRAW, Line, Side, SideNames, Value, Variant, refuse_chance
from harness.search.core.support import core_referee
from harness.store.linefile import parse_line
from harness.store.tables import find_tables
from harness.workers.compiling import compile_solver, compile_tables
from harness.workers.local import LocalWorkers
from harness.workers.progress import tracked

if TYPE_CHECKING:
    from harness.search.exact.history import ExactValue

#: Less work than this, in nodes of the engine, is done sooner than workers can be started.
WORTH_WORKERS = 500_000
DEFAULT_NODES, PLIES_SHOWN = 100_000, 10


@dataclass(frozen=True)
class MoveAnalysis:
    move: str
    san: str
    #: The engine's, for the side that makes the move.
    score: str | None
    #: From the move on: the proof's main line if there is one, or else the engine's.
    line: list[str]
    line_san: str
    #: What a table or a proof shows, or failing those, the engine's mate score.
    value: Value
    proven: bool
    #: The reason, if the move ends the game.
    ends_by: str | None = None
    #: Whether a table has the value, and if that is a win, its plies with this move.
    computed: bool = False
    plies: int | None = None
    #: A table's win that the clock or another rule has taken away, or may.
    note: str = ""


class AnalyseResult(VariantResult):
    fen: str
    nodes: int
    #: The hash of the net that the engine was given.
    eval_file: str | None
    moves: list[MoveAnalysis]
    #: How the game has ended, if it has.
    outcome: str | None
    notes: list[str]


@dataclass(frozen=True)
class _Question:
    variant: Variant
    line: Line
    move: str
    player: Player
    #: With None, there is no proof search.
    limits: SearchLimits | None
    exact: "ExactValue | None"


class Analyse(
    WithPlayer[AnalyseResult], WithRules[AnalyseResult], WithEngine[AnalyseResult], WithJobs[AnalyseResult]
):
    position: str = argument(POSITION, required=False, default="startpos")
    nodes: int | None = option(count(), "The budget for each move.  [default: 100k]")
    budget: int = option(
        count(0), "Nodes for the proof search after each move, for each side. 0 is none.", "200k"
    )

    @property
    def _nodes(self) -> int:
        return self.move_budget(self.nodes, DEFAULT_NODES)

    def run(self) -> AnalyseResult:
        refuse_chance(self.rules, "Fairy-Stockfish")
        game = Game.from_line(self.rules, parse_line(self.position, self.rules))
        outcome, (limits, why_not) = game.outcome(), self._limits()
        moves = [] if outcome else self._analysed(game, limits)
        moves.sort(key=lambda each: _rank(each, game), reverse=True)
        notes = list(filter(None, [why_not, self.caveat(self.rules)]))
        who = "the learned player" if self.is_learned else "the engine"
        net = file_hash(self.eval_file) if self.eval_file else None
        with_net = f", with the net {net[:8]}" if net else ""
        rows = (
            [
                each.san,
                _score_words(each.score),
                _verdict(each, who, self.rules.sides),
                line_text(game, each.line, PLIES_SHOWN),
            ]
            for each in moves
        )
        legend = (
            f"Scores are {who}'s at {format_count(self._nodes)} nodes a move{with_net}, "
            f"for {self.rules.sides[game.turn]}, and are evidence. "
            "What is marked as proven has passed the checker, or ends the game at once."
        )
        is_computed = any(each.computed for each in moves)
        legend = sentences(legend, "What is computed comes from an endgame table." if is_computed else "")
        body = (
            f"The game is over: {outcome}." if outcome else table(["Move", "Score", "Verdict", "Line"], rows)
        )
        text = paragraphs(
            game.diagram(), game.fen(), body, wrapped(sentences(legend if moves else "", *notes))
        )
        fields = variant_fields(self.rules)
        ending = str(outcome) if outcome else None
        return AnalyseResult(
            **fields,
            fen=game.fen(),
            nodes=self._nodes,
            eval_file=net,
            moves=moves,
            outcome=ending,
            notes=notes,
            text=text,
        )

    def _limits(self) -> tuple[SearchLimits | None, str]:
        """Those of the proof search, or why there is none."""
        if not self.budget:
            return None, ""
        try:
            require_provable(self.rules)
            core_referee(self.rules)
        except UnsupportedError:
            return None, "The solver does not take these rules, so there is no proof search."
        return SearchLimits(self.budget), ""

    def _exact_values(self, game: Game) -> "dict[str, ExactValue]":
        """By move: those that the stored tables have."""
        if not (tables := find_tables(self.rules)):
            return {}
        from harness.search.exact.history import by_stored_tables  # It brings Numba with it.

        compile_tables()
        states = {move: game.referee.play(game.state, move) for move in game.legal_moves()}
        found = {
            move: by_stored_tables(self.rules, tables, state).one_ply_earlier()
            for move, state in states.items()
        }
        return {move: exact for move, exact in found.items() if exact.value or exact.rule}

    def _analysed(self, game: Game, limits: SearchLimits | None) -> list[MoveAnalysis]:
        player = Setup(self.engine_spec, searching=self.player).searcher(self.rules, self._nodes)
        moves = game.legal_moves()
        exact = self._exact_values(game)
        if limits and len(exact) < len(moves):
            compile_solver()
        questions = (
            _Question(self.rules, game.line(), move, player, limits, exact.get(move)) for move in moves
        )
        workers = self.local_workers if len(moves) * self._nodes > WORTH_WORKERS else LocalWorkers(1)
        return tracked("analyse", "move", workers, _answer, questions, len(moves))


def _answer(question: _Question) -> MoveAnalysis:
    game, move = Game.from_line(question.variant, question.line), question.move
    after = Game.from_line(question.variant, replace(game.line(), moves=(*game.moves, move)))
    search, mover = _searched(question.player, game, move), Side(game.turn)
    line = _refereed(game, search.line if search.line[:1] == (move,) else (move,))
    mates = (search.score or "").startswith("mate")
    value = (mover if centipawns(search.score) > 0 else mover.other) if mates else None
    found = MoveAnalysis(move, game.san(move), search.score, line, line_text(game, line), value, proven=False)
    if outcome := after.outcome():
        is_proven = bool(outcome.winner) and not question.variant.missing_keys
        return replace(found, ends_by=outcome.reason, value=outcome.winner, proven=is_proven)
    if exact := question.exact:
        return replace(
            found,
            value=exact.value,
            computed=bool(exact.value),
            plies=exact.plies,
            note=rule_text(exact, game.variant.sides),
        )
    if not (limits := question.limits):
        return found
    from harness.search.solver.prover import prove  # It brings Numba with it.

    for attacker in (mover, mover.other) if centipawns(search.score) > 0 else (mover.other, mover):
        if certificate := prove(after, attacker, limits.budget, limits.memory)[1]:
            line = [move, *certificate.main_line()]
            return replace(found, line=line, line_san=line_text(game, line), value=attacker, proven=True)
    return found


def _searched(player: Player, game: Game, move: str) -> Search:
    if isinstance(player, EnginePlayer):
        player.confirm(game)
        if fault_in_moves(game, [move], ()):
            return Search(None)  # The engine would call a move that it does not see a mate.
        engine = player.engine.running(game.variant)
        return engine.search(line_for_engine(game), player.limits.nodes, only=move)
    assert isinstance(player, LearnedPlayer)
    return player.search_move(game, move, 2 * PLIES_SHOWN)


def _refereed(start: Game, moves: tuple[str, ...]) -> list[str]:
    """The engine's line, as far as the game goes on."""
    game = Game.from_line(start.variant, start.line())
    for move in moves:
        # With two boards, the engine may count on a piece that its partner has yet to send.
        if game.outcome() or (move not in game.legal_moves() and game.variant.rules.two_boards):
            break
        if move not in game.legal_moves():
            raise DisagreementError(
                Disagreement.at(game, "illegal-move", f"Its line goes on with {move}.", only_engine=(move,))
            )
        game.push(move)
    return list(game.moves[len(start.moves) :])


def _rank(each: MoveAnalysis, game: Game) -> tuple[int, float, int]:
    """A proof or a table overrules a score. The quickest win comes first, and the quickest loss last."""
    is_decided = (each.proven or each.computed) and each.value != DRAW
    sign = (1 if each.value is game.turn else -1) if is_decided else 0
    plies = 1 if each.ends_by else each.plies or math.inf
    return sign, -sign * plies if sign else 0, centipawns(each.score)


def _score_words(score: str | None) -> str:
    unit, _, number = (score or "").partition(" ")
    return f"{int(number) / 100:+.2f}" if unit == "cp" else number and f"#{number}"


def _verdict(each: MoveAnalysis, who: str, sides: SideNames) -> str:
    if each.note:
        return f"{exact_text(each.value, each.plies, sides)}: {each.note}"
    if each.computed:
        return f"{exact_text(each.value, each.plies, sides)}, computed"
    if each.ends_by and not each.value:
        return f"Draw, by {each.ends_by}"
    return f"{sides[each.value]} wins, {'proven' if each.proven else 'says ' + who}" if each.value else ""
