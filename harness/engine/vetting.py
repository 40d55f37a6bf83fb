"""What is asked of an engine before a run: that it plays for the referee's goal, and who it is."""

import hashlib
from dataclasses import dataclass, replace

from harness.engine.agreement import Disagreement, DisagreementError, compare, require_agreement
from harness.engine.faults import fault_in_moves, line_for_engine
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine, Search
from harness.rules import Line, RefereedGame, Variant
from harness.rules.sampling import closing_lines

GOAL_NODES = 1000

# Run folders record the fingerprint, so a change to these makes every engine a stranger to them.
FINGERPRINT_PLIES = 8
FINGERPRINT_NODES = 2000
#: The search that shows what is behind a wrapper. Many patches change nothing in the fingerprint's.
WRAPPER_NODES = 50_000


@dataclass(frozen=True)
class EngineIdentity:
    """`name` holds the day of compilation, so it does not tell whether two engines are alike."""

    name: str
    fingerprint: str
    #: See `build_of`.
    build: str | None = None


def vet(spec: EngineSpec, variant: Variant) -> EngineIdentity:
    """Start the engine, check its goal and identify it."""
    with Engine(spec, variant) as engine:
        # First, as a worker does it: with `twoBoards`, a search leaves traces that outlast `ucinewgame`.
        identity = replace(identify(engine), build=build_of(engine, repeats_searches=True))
        check_goal(engine, variant)
        return identity


def check_goal(engine: Engine, variant: Variant) -> None:
    """Raise DisagreementError unless the engine scores each kind of ending for the referee's winner.

    A finished position gets `mate 0` whoever has won, so the search starts one ply earlier.
    """
    variant = variant.as_the_engine_knows_it
    # An engine that referees its own games has no other goal to be held to.
    for line in [] if variant.missing_keys else closing_lines(variant):
        game = RefereedGame.from_line(variant, replace(line, moves=line.moves[:-1]))
        if _meets_a_known_fault(game, engine) or _meets_a_known_fault(
            RefereedGame.from_line(variant, line), engine
        ):
            continue
        require_agreement(game, engine)
        mover, move = game.turn, line.moves[-1]
        score = engine.search(game.line(), GOAL_NODES, only=move).score
        game.push(move)
        require_agreement(game, engine)
        outcome = game.outcome()
        # With two boards, the search expects a partner to send the piece that saves the game.
        final = not variant.rules.two_boards
        if final and outcome and outcome.winner and _mover_wins(score) != (outcome.winner == mover):
            detail = (
                f"For the referee, {outcome}. "
                f"The engine scores the last move, {move}, as {score or 'nothing'} "
                f"for {variant.sides[mover]}."
            )
            raise DisagreementError(Disagreement.at(game, "result", detail))


def _meets_a_known_fault(game: RefereedGame, engine: Engine) -> bool:
    """Such a position says nothing of the engine's goal."""
    if line_for_engine(game) != game.line():
        return True
    found = compare(game, engine)
    return bool(found and fault_in_moves(game, found.only_referee, found.only_engine))


def identify(engine: Engine) -> EngineIdentity:
    """Digest a few small searches in the engine's variant. Builds that search alike get one fingerprint."""
    line = Line(engine.start_fen)
    searches: list[Search] = []
    while len(searches) < FINGERPRINT_PLIES and (moves := engine.view(line).moves):
        searches.append(engine.search(line, FINGERPRINT_NODES))
        line = replace(line, moves=(*line.moves, min(moves)))
    text = "\n".join(f"{search.move} {search.last_score} {search.last_depth}" for search in searches)
    return EngineIdentity(engine.name, hashlib.sha256(text.encode()).hexdigest()[:16])


def build_of(engine: Engine, *, repeats_searches: bool) -> str:
    """A binary's hash. For a wrapper script, a digest of what it runs, and of what that says and does."""
    if not engine.spec.is_wrapper():
        return engine.spec.build()
    marks = list(engine.marks)
    if repeats_searches:
        search = engine.search(Line(engine.start_fen), WRAPPER_NODES)
        marks.append(f"{search.move} {search.score} {search.depth} {' '.join(search.line)}")
    return "wrapper:" + hashlib.sha256("\n".join(marks).encode()).hexdigest()


def _mover_wins(score: str | None) -> bool | None:
    """None for anything short of a mate score: an engine that sees the game end has no doubt."""
    unit, _, value = (score or "").partition(" ")
    return int(value) > 0 if unit == "mate" else None
