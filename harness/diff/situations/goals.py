"""The endings that a variant adds: extinction, flags, checks, lines, and counting the material."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from harness.diff.situations import castling, kings
from harness.diff.situations.kit import Kit
from harness.diff.situations.play import make, play, step, with_last_move
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Situation, each_of, ending
from harness.diff.situations.sketch import Sketch, Unbuilt, require
from harness.game import Game
from harness.rules import Reason, Side
from harness.rules.general.endings.material import JANGGI_KOMI, JANGGI_POINTS
from harness.rules.general.pieces import count
from harness.rules.general.position import Action
from harness.rules.sampling import play_randomly
from harness.rules.stanza.pieces import ANY, KING

_EXTINCTIONS = (Reason.EXTINCTION, Reason.GENERAL_LOST, Reason.BARE_GENERAL, Reason.KING_EXPLODED)
_FLAGS = (Reason.FLAG, Reason.KING_ON_HILL, Reason.RACE)
_WAYS = ((1, 0), (0, 1), (1, 1), (1, -1))
#: The longest game that is played out in search of an ending.
_PLAYOUT = 150


def situations(kit: Kit) -> Iterator[Situation]:
    rules, reasons = kit.rules, kit.referee.reasons()
    kinds = sorted(rules.extinction_piece_types)
    for reason in reasons:
        if reason in _EXTINCTIONS:
            yield ending(reason, _extinction, each_of(*product(kinds, (0,))))
        elif reason in _FLAGS:
            yield ending(reason, _arrival, partial(_arrivals, kit))
        elif reason in (Reason.CHECK_COUNT, Reason.THIRD_CHECK):
            yield ending(reason, _last_check, lambda side: kit.capturers(side.other)[:3])
        elif reason is Reason.CONNECTION:
            yield ending(reason, _connected, each_of(*_WAYS, None))
        elif reason is Reason.CASTLING:
            yield ending(reason, _castled, each_of(*castling.WINGS))
        elif reason in (Reason.BIKJANG, Reason.DOUBLE_PASS):
            points = JANGGI_POINTS if rules.material_counting == "janggi" else [None]
            yield ending(reason, _passed, each_of(*product([reason], points)))
        elif reason is Reason.FULL_BOARD:
            yield ending(reason, _played_out)
        elif reason is Reason.INSUFFICIENT_MATERIAL:
            yield ending(reason, _bare, lambda side: ["", *kit.commoners(side)])
    if set(reasons) & set(_EXTINCTIONS) and any(_can_be_spared(kit, kind) for kind in kinds):
        words = "a capture has left a side as few pieces as the rules allow, or can be answered in kind"
        forms = each_of(*product(kinds, (1, 0)))
        yield Situation("nearly-extinct", words, _is_nearly_extinct, _extinction, forms)
    if rules.check_counting:
        words, forms = "the next check wins", each_of("direct", "discovered")
        yield Situation("last-check-due", words, _needs_one_check, _one_check_left, forms)
    if set(reasons) & set(_FLAGS):
        yield from _of_flags(kit)


def _can_be_spared(kit: Kit, kind: str) -> bool:
    pieces, most = kit.start.board + kit.start.hand, kit.rules.extinction_piece_count + 1
    return any(count(pieces, kit.pieces.of(side, [kind])) > most for side in Side)


def _of_flags(kit: Kit) -> Iterator[Situation]:
    rules = kit.rules
    if KING in rules.flag_piece.values():
        words = "the king may not step to its goal"
        yield Situation("hill-guarded", words, _is_kept_out, _guarded_goal)
    if rules.flag_move or rules.flag_piece_safe:
        words = "one side is home, and the other has a last move"
        forms = each_of((None, "chased" if rules.flag_piece_safe else "followed"))
        yield Situation("last-chance", words, lambda s: any(_on_the_goal(s)), _arrival, forms)
    if ANY not in rules.flag_piece.values():
        words = "another piece stands on the goal"
        yield Situation("stranger-on-flag", words, lambda s: not all(_on_the_goal(s)), _stranger)


def _extinction(sketch: Sketch, form: tuple[str, int]) -> Game:
    """We take a piece of a kind that counts, and leave them with so many to spare."""
    (kind, spare), kit, them = form, sketch.kit, sketch.them
    group = kit.of_kinds(them, [kind])
    if kind == ANY and kit.royals[them]:
        sketch.king(them)
    for _ in range(sketch.rules.extinction_piece_count + spare - sum(code in group for code in sketch.board)):
        sketch.put(group)
    victim = sketch.put("".join(code for code in group if code not in kit.maker.kings.line[them]))
    if sketch.rules.blast_on_capture and sketch.rng.random() < 0.7:
        victim = sketch.put(kit.commoners(them), kit.geometry.neighbours[victim])
    route = sketch.attack(sketch.us, victim)
    sketch.perhaps(lambda: sketch.put(kit.commoners(sketch.us)))
    game = step(sketch.game(extras=0 if kind == ANY else 2), sketch.rng, route.origin, victim)
    has_a_last_move = sketch.rules.extinction_claim and not (spare or game.outcome())
    if has_a_last_move and sketch.rng.random() < 0.7:
        play(game, sketch.rng, lambda move: True)
    return game


def _arrivals(kit: Kit, side: Side) -> list[tuple[int | None, str]]:
    """At the ends and in the middle of the region, and in a race."""
    squares = sorted(kit.geometry.area(kit.rules.flag_region[side]))
    flags = dict.fromkeys(squares[:2] + squares[-2:] + squares[len(squares) // 2 :][:1])
    return [*product(flags, ["alone"]), (None, "race")]


def _near_home(sketch: Sketch, side: Side, square: int | None = None) -> tuple[int, int]:
    kit = sketch.kit
    region = sorted(kit.geometry.area(sketch.rules.flag_region[side]))
    runners = kit.of_kinds(side, [sketch.rules.flag_piece[side]])
    square = sketch.choose(region) if square is None else square
    sketch.clear.update(region)
    origin = sketch.reach(side, square, runners).origin
    sketch.clear -= set(region) - {square}
    for _ in range(sketch.rules.flag_piece_count - 1):
        sketch.put(runners, region)
    return origin, square


def _arrival(sketch: Sketch, form: tuple[int | None, str]) -> Game:
    square, way = form
    ours = _near_home(sketch, sketch.us, square)
    theirs = _near_home(sketch, sketch.them) if way in ("race", "followed") else None
    if way == "chased":
        sketch.attack(sketch.them, ours[1])
    game = step(sketch.game(extras=2), sketch.rng, *ours)
    if game.outcome() or way in ("chased", "followed"):
        return game
    return step(game, sketch.rng, *theirs) if theirs else play(game, sketch.rng, lambda move: True)


def _guarded_goal(sketch: Sketch, _: object) -> None:
    sketch.attack(sketch.them, _near_home(sketch, sketch.us)[1])


def _stranger(sketch: Sketch, _: object) -> Game:
    kit, them = sketch.kit, sketch.them
    runners = kit.pieces.of(them, [sketch.rules.flag_piece[them]])
    others = "".join(code for code in kit.stock[them] if code not in runners)
    square = sketch.put(others, kit.geometry.area(sketch.rules.flag_region[them]))
    return with_last_move(sketch, sketch.game(), square)


def _with_one_check(sketch: Sketch, side: Side) -> None:
    red, black = sketch.checks
    sketch.checks = (1, black) if side is Side.RED else (red, 1)


def _last_check(sketch: Sketch, code: str) -> Game:
    _with_one_check(sketch, sketch.them)
    return kings.check(sketch, code)


def _one_check_left(sketch: Sketch, form: str) -> None:
    _with_one_check(sketch, sketch.us)
    if form == "discovered":
        sketch.pin(sketch.us, [sketch.put(sketch.kit.stock[sketch.us])])


def _connected(sketch: Sketch, way: tuple[int, int] | None) -> Game:
    """A line in one direction, or whatever shape a random game ends with."""
    kit, rules, us = sketch.kit, sketch.rules, sketch.us
    if not (way and (length := rules.connect_n or rules.collinear_n)):
        return _played_out(sketch, None)
    codes = kit.of_kinds(us, rules.connect_piece_types or [ANY])
    first = sketch.rng.randrange(len(sketch.board))
    require(len(line := [first, *kit.geometry.ray(first, *way)][:length]) == length)
    for square in line:
        sketch.put(codes, [square])
    for square in line if rules.enclosing_drop == "top" else ():
        for below in filter(sketch.is_free, kit.geometry.ray(square, 0, -1)):
            sketch.put(sketch.anyone, [below])
    sketch.add_vital_pieces(*Side)
    dropped = rules.piece_drops and (rules.free_drops or bool(kit.holdable(us)))
    return with_last_move(sketch, sketch.as_it_stands(sketch.them), sketch.choose(line), dropped=dropped)


def _played_out(sketch: Sketch, _: object) -> Game:
    return play_randomly(Game(sketch.kit.variant), sketch.rng, plies=_PLAYOUT)


def _castled(sketch: Sketch, wing: str) -> Game:
    return make(castling.free_to_castle(sketch, wing), sketch.rng, Action.CASTLING)


def _passed(sketch: Sketch, form: tuple[Reason, str | None]) -> Game:
    """A pass that accepts bikjang, or two passes."""
    reason, kind = form
    if not any(sketch.rules.passing.values()):
        return _played_out(sketch, None)
    offset = kings.nearly_facing(sketch) if reason is Reason.BIKJANG else 0
    if kind:
        _closely_matched(sketch, kind)
    game = sketch.game(sketch.them, extras=0 if kind else 3)
    if reason is Reason.BIKJANG:
        step(game, sketch.rng, sketch.king(sketch.them), sketch.king(sketch.them) + offset)
    for _ in range(1 if reason is Reason.BIKJANG else 2):
        make(game, sketch.rng, Action.PASS)
    return game


def _closely_matched(sketch: Sketch, kind: str) -> None:
    """Armies between which half a point decides in our favour, and in which only one side has this kind."""
    kit, rng = sketch.kit, sketch.rng
    others = [each for each in JANGGI_POINTS if each != kind]
    for _ in range(200):
        armies = {side: rng.choices(others, k=rng.randrange(4)) for side in Side}
        armies[rng.choice(list(Side))].append(kind)
        red, black = (sum(JANGGI_POINTS[each] for each in armies[side]) for side in Side)
        if red - black - JANGGI_KOMI == (0.5 if sketch.us is Side.RED else -0.5):
            for side in Side:
                for each in armies[side]:
                    sketch.put(kit.pieces.code(side, each))
            return
    raise Unbuilt


def _bare(sketch: Sketch, code: str) -> Game:
    """We take their last piece, with the king or with our own last piece."""
    route = sketch.capture(code or sketch.leaders(sketch.us))
    if ANY in sketch.rules.extinction_piece_types:  # They must keep a piece.
        sketch.put(code.swapcase())
    return step(sketch.game(extras=0), sketch.rng, route.origin, route.target)


def _is_nearly_extinct(scene: Scene) -> bool:
    pieces, rules, taken = scene.referee.pieces, scene.rules, scene.state.captured
    groups = (pieces.of(scene.turn, [kind]) for kind in (rules.extinction_piece_types if taken else ()))
    least = rules.extinction_piece_count + 1
    return any(taken in codes and count(scene.board, codes) <= least for codes in groups)


def _needs_one_check(scene: Scene) -> bool:
    return scene.state.checks[scene.turn is Side.BLACK] == 1


def _on_the_goal(scene: Scene) -> list[bool]:
    """For each piece that the side which has just moved has there, whether it is one that counts."""
    referee, side = scene.referee, scene.turn.other
    runners = referee.pieces.of(side, [scene.rules.flag_piece[side]])
    there = (scene.board[at] for at in referee.geometry.area(scene.rules.flag_region[side]))
    return [code in runners for code in there if code in referee.pieces.army[side]]


def _is_kept_out(scene: Scene) -> bool:
    goal, kings = scene.referee.geometry.area(scene.rules.flag_region[scene.turn]), scene.leaders(scene.turn)
    return any(move.target in goal and move.origin in kings for move in scene.forbidden)
