"""Long first steps, and capturing them en passant."""

from collections.abc import Iterator

from harness.diff.situations.kit import Kit, Route
from harness.diff.situations.play import make, step, wander
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Situation, checked_by, each_of
from harness.diff.situations.sketch import Sketch, require
from harness.game import Game
from harness.rules import Side
from harness.rules.general.geometry import EMPTY
from harness.rules.general.position import Action


def situations(kit: Kit) -> Iterator[Situation]:
    if any(_long_steps(kit, side) for side in Side):
        words, forms = "a piece is in the way of a long step", each_of("passed square", "last square")
        yield Situation("long-step-blocked", words, _is_blocked, _blocked, forms)
    if not has_en_passant(kit):
        return
    forms = each_of("left", "right", "both", "edge")
    yield Situation("en-passant", "a piece can capture en passant", _can_capture, _open, forms)
    words = "a piece has captured en passant"
    yield Situation("en-passant-made", words, lambda s: s.state.came_by(Action.EN_PASSANT), _made)
    if not kit.rules.must_capture:
        yield Situation("en-passant-expired", "the chance has passed", _has_expired, _expired)
    if kit.has_royals:
        forms = each_of("capturer", "both", "in check")
        yield Situation("en-passant-barred", "capturing en passant is illegal", _is_barred, _barred, forms)
        words, forms = "en passant is legal in check, or along a pin", each_of("checker", "along the pin")
        yield Situation("en-passant-near-check", words, _is_close, _close, forms)
    if kit.has_checks:
        words, forms = "en passant has uncovered a check", each_of("capturer", "victim", "both")
        yield Situation("en-passant-with-check", words, checked_by(Action.EN_PASSANT), _checking, forms)


def _long_steps(kit: Kit, side: Side) -> list[Route]:
    steppers = kit.stocked(side, kit.maker.en_passant.long_steppers)
    routes = (way for code in steppers for way in kit.routes[code])
    return [way for way in routes if way.path.stride.initial and way.path.between]


def has_en_passant(kit: Kit) -> bool:
    passing = kit.maker.en_passant
    return any(
        kit.stocked(side, passing.capturers[side]) and not passing.regions[side].isdisjoint(way.path.between)
        for side in Side
        for way in _long_steps(kit, side.other)
    )


def passing(sketch: Sketch, form: str = "") -> tuple[Route, Route]:
    """Their long step, yet to be made, and our capture on a square that it passes."""
    kit, us = sketch.kit, sketch.us
    stride = sketch.lay(_long_steps(kit, sketch.them))
    sketch.clear.add(stride.target)
    capturers = kit.maker.en_passant.capturers[us]
    routes = (way for square in stride.path.between for way in kit.onto[us, square])
    captures = (way for way in routes if way.code in capturers and way.path.stride.captures)
    return stride, sketch.lay(way for way in captures if _fits(way, form, kit.geometry.files))


def _fits(capture: Route, form: str, files: int) -> bool:
    origin, target = capture.origin % files, capture.target % files
    wanted = {"left": origin <= target, "right": origin >= target, "edge": target in (0, files - 1)}
    return wanted.get(form, True)


def stepped(sketch: Sketch, stride: Route, extras: int = 2) -> Game:
    return step(sketch.game(sketch.them, extras=extras), sketch.rng, stride.origin, stride.target)


def _blocked(sketch: Sketch, form: str) -> Game:
    stride = sketch.lay(_long_steps(sketch.kit, sketch.us))
    sketch.clear = {stride.target} if form == "passed square" else set(stride.path.between)
    sketch.put(sketch.anyone, stride.path.between if form == "passed square" else [stride.target])
    return sketch.game()


def _open(sketch: Sketch, form: str) -> Game:
    stride, capture = passing(sketch, form)
    if form == "both":
        sketch.attack(sketch.us, capture.target, sketch.kit.maker.en_passant.capturers[sketch.us])
    return stepped(sketch, stride)


def _made(sketch: Sketch, _: object) -> Game:
    return make(stepped(sketch, passing(sketch)[0]), sketch.rng, Action.EN_PASSANT)


def _expired(sketch: Sketch, _: object) -> Game:
    game = stepped(sketch, passing(sketch)[0])
    require(game.state.en_passant)
    return wander(game, sketch.rng, 2)


def _shields(stride: Route, capture: Route, form: str) -> list[int]:
    squares = {"capturer": [capture.origin], "victim": [stride.target], "in check": [stride.origin]}
    return squares.get(form, [capture.origin, stride.target])


def _barred(sketch: Sketch, form: str) -> Game:
    stride, capture = passing(sketch)
    sketch.pin(sketch.them, _shields(stride, capture, form))
    return stepped(sketch, stride, extras=0)


def _close(sketch: Sketch, form: str) -> Game:
    stride, capture = passing(sketch)
    if form == "checker":
        paths = sketch.referee.movement.reaches[stride.target][stride.code].paths
        sketch.king(sketch.us, [path.target for path in paths if path.stride.captures])
    else:
        sketch.pin(sketch.them, [capture.origin, capture.target])
    return stepped(sketch, stride, extras=1)


def _checking(sketch: Sketch, form: str) -> Game:
    stride, capture = passing(sketch)
    sketch.pin(sketch.us, _shields(stride, capture, form))
    return make(stepped(sketch, stride, extras=1), sketch.rng, Action.EN_PASSANT)


def _is_blocked(scene: Scene) -> bool:
    board, steppers = scene.board, scene.maker.en_passant.long_steppers
    return any(
        path.stride.initial and not (path.is_open(board) and board[path.target] == EMPTY)
        for reach in scene.referee.movement.army(board, scene.turn)
        if board[reach.origin] in steppers
        for path in reach.paths
    )


def _can_capture(scene: Scene) -> bool:
    return bool(scene.state.en_passant and scene.legal_of(Action.EN_PASSANT))


def _has_expired(scene: Scene) -> bool:
    earlier = scene.before.earlier
    return bool(earlier and earlier.en_passant and scene.state.clock >= 2)


def _capturers(scene: Scene) -> set[int]:
    """The squares of the pieces that could capture en passant, legally or not."""
    texts = scene.maker.en_passant.moves(scene.state) if scene.state.en_passant else ()
    return {scene.maker.decode(scene.state, text).origin for text in texts}


def _is_barred(scene: Scene) -> bool:
    return bool(_capturers(scene)) and not _can_capture(scene)


def _is_close(scene: Scene) -> bool:
    if not _can_capture(scene):
        return False
    return scene.in_check or not _capturers(scene).isdisjoint(move.origin for move in scene.forbidden)
