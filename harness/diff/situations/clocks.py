"""The clock, and the counts of makruk and its kin, at their limits."""

from collections.abc import Iterator

from harness.diff.situations import mates
from harness.diff.situations.kings import checked
from harness.diff.situations.kit import Kit
from harness.diff.situations.play import is_idle, make, play, step, wander, with_last_move
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Situation, each_of, ending
from harness.diff.situations.sketch import Sketch, Unbuilt, possible_game, require
from harness.game import Game
from harness.rules import Reason, Side
from harness.rules.general.endings.stalls import FREE_CHECKS
from harness.rules.general.position import Action, Count, Move, Position
from harness.rules.stanza.pieces import FERS, KNIGHT, PAWN, ROOK, SILVER

#: A whole history up to the clock's limit is played only if it is no longer than this.
_LONGEST = 200
_COUNT_STARTS = "last pawn", "last pawn promotes", "bare king takes", "few pieces", "pawn left", "again"
#: Armies against a bare king, for each of the counts that they are given and for what comes first.
_ARMIES = [
    *([kind] * number for kind in (ROOK, SILVER, KNIGHT) for number in (1, 2)),
    *([ROOK, SILVER, SILVER], [SILVER, SILVER, KNIGHT, KNIGHT], [KNIGHT, KNIGHT, SILVER], []),
]


def situations(kit: Kit) -> Iterator[Situation]:
    rules, reasons = kit.rules, kit.referee.reasons()
    limit = 2 * rules.n_move_rule
    if limit:
        checks = ["check"] if Reason.CHECKMATE in reasons else []
        forms = each_of(1, min(limit, _LONGEST), *checks)
        yield ending(Reason.PROGRESS_CLOCK, _run_out, forms)
        words = "one more idle move ends the game"
        yield Situation("clock-nearly-out", words, lambda s: s.state.clock == limit - 1, _nearly_out)
        yield Situation("clock-reset", "progress has come on the last ply", _was_reset, _reset)
    if limit and Reason.CHECKMATE in reasons:
        words = "a mate comes as the clock runs out"
        yield Situation("mate-on-the-clock", words, _is_late_mate, _late_mate, when_over=True)
    if limit and rules.chasing_rule:
        words, forms = "checks beyond the free ones hold the clock", each_of(FREE_CHECKS + 1, FREE_CHECKS + 2)
        yield Situation("clock-held", words, lambda s: s.state.clock >= limit and not s.reason, _held, forms)
    if rules.counting_rule:
        yield ending(Reason.COUNTING, _counted_out, each_of(0, 1))
        words = "the count has begun, or material has gone that could have begun it"
        yield Situation("count-running", words, _bears_on_the_count, _count_starts, each_of(*_COUNT_STARTS))
        words = "a king is bare, and the count depends on the other army"
        yield Situation("count-by-material", words, _has_bared, _bared, each_of(*_ARMIES))


def _limit(sketch: Sketch | Scene) -> int:
    return 2 * sketch.rules.n_move_rule


def _run_out(sketch: Sketch, form: int | str) -> Game:
    """So many idle plies, or a check, bring the clock to its limit."""
    if isinstance(form, str):
        sketch.clock = _limit(sketch)
        origin = checked(sketch).origin
        sketch.add_vital_pieces(*Side)
        return with_last_move(sketch, sketch.as_it_stands(sketch.us), origin)
    sketch.clock = _limit(sketch) - form
    return wander(sketch.game(), sketch.rng, form)


def _nearly_out(sketch: Sketch, _: object) -> Game:
    sketch.clock = _limit(sketch) - 2
    sketch.perhaps(sketch.capture, 0.5)
    return wander(sketch.game(sketch.them, extras=5), sketch.rng, 1)


def _reset(sketch: Sketch, _: object) -> Game:
    sketch.clock = _limit(sketch) - 1
    sketch.perhaps(sketch.capture)
    game = sketch.game()
    return play(game, sketch.rng, lambda move: not is_idle(game, move))


def _late_mate(sketch: Sketch, _: object) -> Game:
    sketch.clock = _limit(sketch)
    return mates.mate(sketch)


def _held(sketch: Sketch, checks: int) -> Game:
    referee, rooks = sketch.referee, sketch.kit.pieces.code(sketch.us, ROOK)
    sketch.put(rooks)
    sketch.perhaps(lambda: sketch.put(rooks), 1)
    sketch.perhaps(lambda: sketch.put(sketch.kit.pieces.code(sketch.them, FERS)), 1)  # It can parry.
    sketch.clock = _limit(sketch) - 2 * checks
    game = sketch.game(extras=0)

    def is_a_new_check(move: Move) -> bool:
        board = referee.maker.moved(game.state, move)
        is_a_check = referee.in_check(Position(board, sketch.them))
        return is_a_check and is_idle(game, move) and all(board != state.board for state in game.states)

    for _ in range(10 * checks):
        try:
            wander(play(game, sketch.rng, is_a_new_check), sketch.rng, 1)
        except Unbuilt:  # Go back a check, and try another way.
            for _ in range(min(len(game.moves), 2 + len(game.moves) % 2)):
                game.pop()
        if len(game.moves) == 2 * checks:
            return game
    raise Unbuilt


def _officers(sketch: Sketch, side: Side) -> str:
    pawns = sketch.kit.pieces.of(side, [PAWN])
    return "".join(code for code in sketch.kit.commoners(side) if code not in pawns)


def _bared(sketch: Sketch, kinds: list[str]) -> Game:
    for kind in kinds or sorted(sketch.rules.promotion_piece_types[sketch.us] - {ROOK, SILVER, KNIGHT})[:1]:
        sketch.put(sketch.kit.pieces.code(sketch.us, kind))
    route = sketch.capture(sketch.leaders(sketch.us))
    return step(sketch.game(extras=0), sketch.rng, route.origin, route.target)


def _count_starts(sketch: Sketch, form: str) -> Game:
    """The last pawn goes, or a side is down to few pieces."""
    kit, us, them, rng = sketch.kit, sketch.us, sketch.them, sketch.rng
    for side in (them,) if form == "bare king takes" else (us, them):
        for _ in range(rng.randint(1, 2)):
            sketch.put(_officers(sketch, side))
    if form == "last pawn promotes":
        zone = kit.maker.promotion.zones[us]
        sketch.lay(way for way in kit.routes.get(kit.pieces.code(us, PAWN), ()) if way.target in zone)
        return make(sketch.game(extras=0), rng, Action.PROMOTION)
    takes_a_pawn = form in ("last pawn", "bare king takes")
    victim = sketch.put(kit.pieces.code(them, PAWN) if takes_a_pawn else _officers(sketch, them))
    takers = sketch.leaders(us) if form == "bare king takes" else _officers(sketch, us)
    route = sketch.attack(us, victim, takers)
    if form == "pawn left":
        sketch.put(kit.pieces.both([PAWN]))
    if form == "again":
        sketch.count = Count(126, 20)
    return step(sketch.game(extras=0), rng, route.origin, victim)


def _counted_out(sketch: Sketch, early: int) -> Game:
    game = _bared(sketch, sketch.choose(_ARMIES))
    require(game.state.count)
    limit = game.state.count.limit
    *position, _, move_number = game.fen().split()
    game = possible_game(sketch.kit, " ".join([*position, str(limit - early), move_number]))
    return wander(game, sketch.rng, early + 1)


def _was_reset(scene: Scene) -> bool:
    return scene.before.clock == _limit(scene) - 1 and not scene.state.clock


def _is_late_mate(scene: Scene) -> bool:
    return not scene.legal and scene.state.clock >= _limit(scene) and scene.in_check


def _bears_on_the_count(scene: Scene) -> bool:
    is_sparse = sum(code in scene.referee.pieces for code in scene.board) <= 8
    has_changed = scene.state.captured or scene.state.came_by(Action.PROMOTION)
    return bool(scene.state.count or (is_sparse and has_changed))


def _has_bared(scene: Scene) -> bool:
    own = scene.referee.pieces.army[scene.turn]
    return bool(scene.state.captured) and sum(code in own for code in scene.board) == 1
