"""Mate and stalemate, built by taking away one reply after another."""

from collections.abc import Iterator

from harness.diff.situations.kit import Kit
from harness.diff.situations.play import with_last_move
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Forms, Situation, each_of, ending
from harness.diff.situations.sketch import Sketch, Unbuilt, require
from harness.game import Game
from harness.rules import Reason, Side
from harness.rules.general.geometry import EMPTY, WALL
from harness.rules.general.pieces import count
from harness.rules.stanza.pieces import BERS, KNIGHT, ROOK, SHOGI_PAWN

#: The most replies that are taken away in one attempt.
_STEPS = 9
#: A check with no more answers than this is nearly mate.
FEW_ANSWERS = 6


def situations(kit: Kit) -> Iterator[Situation]:
    rules, reasons = kit.rules, kit.referee.reasons()

    def checkers(side: Side) -> list[tuple[str, bool]]:
        """Each piece, and whether it is dropped."""
        codes = kit.capturers(side.other)
        dropped = kit.holdable(side.other)[-2:] if rules.piece_drops else ""
        return [*((code, False) for code in codes[-3:] + codes[:1]), *((code, True) for code in dropped)]

    def by(*kinds: str, dropped: bool = False) -> Forms:
        return lambda side: [(kit.of_kinds(side.other, kinds), dropped)]

    if Reason.CHECKMATE in reasons:
        yield ending(Reason.CHECKMATE, mate, checkers)
        defences = each_of("capture", "block", "drop") if rules.piece_drops else each_of("capture", "block")
        yield Situation("nearly-mate", "a check has hardly an answer", _is_nearly_mate, _parried, defences)
    if not any(rules.pass_on_stalemate.values()) and not any(rules.passing.values()):
        armies = each_of(-1, 0, 1) if rules.stalemate_piece_count else each_of(None)
        yield ending(Reason.STALEMATE, _stalemate, armies)
    if Reason.PAWN_DROP_MATE in reasons:
        yield ending(Reason.PAWN_DROP_MATE, mate, by(SHOGI_PAWN, dropped=True))
        words = "a pawn has mated by a move, which is allowed"
        yield Situation("pawn-push-mate", words, _is_by_a_pawn, mate, by(SHOGI_PAWN), when_over=True)
    if Reason.NIOL in reasons:
        others = sorted(rules.letters.keys() - {KNIGHT, ROOK, BERS})
        yield ending(Reason.KNIGHT_MATE, mate, by(KNIGHT))
        yield ending(Reason.NIOL, mate, by(*others))
        words = "a mate counts because of the check before it"
        yield Situation("shak", words, _ends_a_series, _after_a_check, by(*others), when_over=True)


def _cornered(sketch: Sketch, codes: str) -> int:
    """One of the pieces, on a square from which it has few moves."""
    code, reaches = sketch.choose(codes), sketch.referee.movement.reaches
    exits = {at: len(reaches[at][code].paths) for at in sketch.kit.homes[code]}
    most = min(exits.values(), default=0) + sketch.rng.choice((0, 0, 2))
    return sketch.put(code, [at for at in exits if exits[at] <= most])


def _smothered(sketch: Sketch) -> Game:
    """Guard each square that our king could go to, and block or remove whatever else can move."""
    kit, us, them = sketch.kit, sketch.us, sketch.them
    sketch.add_vital_pieces(*Side)
    for _ in range(_STEPS):
        game = sketch.as_it_stands(us)
        if not (moves := sketch.referee.legal_moves(game.state)):
            return game
        move = sketch.referee.decode(game.state, sketch.rng.choice(moves))
        if sketch.board[move.origin] in kit.royals[us]:
            sketch.attack(them, move.target)
        elif sketch.board[move.target] == EMPTY and sketch.rules.walling_rule not in (None, "duck"):
            sketch.board[move.target] = WALL
        elif sketch.board[move.target] == EMPTY:
            sketch.put(kit.commoners(them), [move.target])
        else:
            sketch.board[move.target] = EMPTY
            sketch.put(kit.commoners(us), [move.target])
    raise Unbuilt


def mate(sketch: Sketch, form: tuple[str, bool] = ("", False)) -> Game:
    codes, dropped = form
    route = sketch.attack(sketch.them, _cornered(sketch, sketch.kit.royals[sketch.us][:1]), codes)
    return with_last_move(sketch, _smothered(sketch), route.origin, dropped=dropped)


def _parried(sketch: Sketch, defence: str) -> Game:
    """A mate, but for one defence."""
    kit, us = sketch.kit, sketch.us
    codes = "" if defence == "capture" else kit.capturers(sketch.them, from_afar=True)
    route = sketch.attack(sketch.them, _cornered(sketch, kit.royals[us][:1]), codes)
    _smothered(sketch)
    if defence == "capture":
        sketch.attack(us, route.origin)
    elif defence == "block":
        sketch.reach(us, sketch.choose(route.path.between))
    else:
        sketch.hold(kit.holdable(us))
    return with_last_move(sketch, sketch.as_it_stands(us), route.origin)


def _is_nearly_mate(scene: Scene) -> bool:
    if not scene.in_check or len(scene.legal) > FEW_ANSWERS:
        return False
    return all(move.origin not in scene.leaders(scene.turn) for move in scene.moves)


def _stalemate(sketch: Sketch, lead: int | None) -> Game:
    """With `lead`, our army is larger, equal or smaller as that is 1, 0 or -1."""
    kit, stock = sketch.kit, sketch.kit.stock[sketch.us]
    slowest = min(stock, key=lambda code: len(kit.routes[code]) / len(kit.homes[code] or [0]), default="")
    first = _cornered(sketch, kit.royals[sketch.us][:1] or slowest)
    if lead == 1:  # A second piece, stuck behind the first.
        sketch.lay(way for way in kit.onto[sketch.us, first] if way.code == slowest)
    if lead == -1:
        sketch.put(kit.commoners(sketch.them))
    game = with_last_move(sketch, _smothered(sketch))
    ours, theirs = (count(game.state.board, kit.stock[side]) for side in (sketch.us, sketch.them))
    require(lead in (None, (ours > theirs) - (ours < theirs)))
    return game


def _after_a_check(sketch: Sketch, form: tuple[str, bool]) -> Game:
    game = mate(sketch, form)
    return with_last_move(sketch, game, game.state.board.index(sketch.kit.maker.kings.codes[sketch.us]))


def _kinds_checking(scene: Scene) -> set[str]:
    return {scene.referee.pieces[scene.board[at]].kind for at in scene.checkers}


def _is_by_a_pawn(scene: Scene) -> bool:
    return scene.reason is Reason.CHECKMATE and _kinds_checking(scene) == {SHOGI_PAWN}


def _ends_a_series(scene: Scene) -> bool:
    return scene.reason is Reason.CHECKMATE and _kinds_checking(scene).isdisjoint((KNIGHT, ROOK, BERS))
