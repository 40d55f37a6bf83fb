"""Hands and drops, walls and passes."""

from collections.abc import Iterator

from harness.diff.situations.kings import checked
from harness.diff.situations.kit import Kit
from harness.diff.situations.play import step
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Situation, each_of
from harness.diff.situations.sketch import Sketch
from harness.game import Game
from harness.rules import Side
from harness.rules.general.geometry import WALL
from harness.rules.general.position import Action


def situations(kit: Kit) -> Iterator[Situation]:
    rules = kit.rules

    def promoted(side: Side) -> list[str]:
        return [code for code in kit.stock[side.other] if not code.isascii()]

    def ordinary(side: Side) -> list[str]:
        return [code for code in kit.commoners(side.other) if code.isascii()]

    if rules.piece_drops:
        words = "a piece can be dropped"
        yield Situation("drop", words, _can_drop, _drop, lambda side: kit.holdable(side) or [""])
    if rules.piece_drops and kit.has_checks:
        words = "a drop can block a check"
        yield Situation("drop-blocks-check", words, lambda s: s.in_check and _can_drop(s), _block)
    if rules.piece_drops and rules.drop_no_doubled in rules.letters:
        forms = each_of("first file", "last file", "any file")
        yield Situation("doubled-file", "a file is closed to a drop", _has_a_closed_file, _closed_file, forms)
        words = "a like piece, promoted or the enemy's, leaves its file open"
        yield Situation("undoubled-file", words, _has_an_open_file, _open_file, each_of("promoted", "theirs"))
    if rules.captures_to_hand:
        yield Situation("capture-to-hand", "a capture has filled the hand", _has_filled, _taken, ordinary)
    if rules.captures_to_hand and any(map(promoted, Side)):
        words = "a promoted piece has been taken"
        yield Situation("promoted-capture", words, lambda s: not s.state.captured.isascii(), _taken, promoted)
    if rules.walling_rule or WALL in kit.start.board:
        yield Situation("wall", "a wall stands next to one of the mover's pieces", _touches_a_wall, _walled)
    if rules.has_passes:
        yield Situation("pass", "the mover may pass", lambda s: Action.PASS in s.actions, _stuck)
    if rules.has_passes and kit.has_checks:
        yield Situation("pass-barred", "a side in check may not pass", lambda s: s.in_check, _block)


def _drop(sketch: Sketch, code: str) -> Game:
    for _ in range(sketch.rng.randint(1, 3) if code else 0):
        sketch.perhaps(lambda: sketch.hold(code), 1)
    return sketch.game(extras=6)


def _block(sketch: Sketch, _: object) -> None:
    checked(sketch)
    for _ in range(2):
        sketch.perhaps(lambda: sketch.hold(sketch.kit.holdable(sketch.us)), 1)


def _closed_file(sketch: Sketch, form: str) -> Game:
    code, files = sketch.kit.pieces.code(sketch.us, sketch.rules.drop_no_doubled), sketch.kit.geometry.files
    file = {"first file": 0, "last file": files - 1}.get(form, sketch.rng.randrange(files))
    for _ in range(sketch.rules.drop_no_doubled_count):
        sketch.put(code, range(file, len(sketch.board), files))
    sketch.hold(code)
    return sketch.game()


def _open_file(sketch: Sketch, form: str) -> Game:
    pieces = sketch.kit.pieces
    code = pieces.code(sketch.us, sketch.rules.drop_no_doubled)
    sketch.put(pieces.promoted.get(code, "") if form == "promoted" else code.swapcase())
    sketch.hold(code)
    return sketch.game(extras=1)


def _taken(sketch: Sketch, code: str) -> Game:
    route = sketch.attack(sketch.us, sketch.put(code), sketch.kit.stock[sketch.us])
    sketch.perhaps(lambda: sketch.hold(sketch.kit.maker.drops.hand_after_taking("", code)))
    return step(sketch.game(), sketch.rng, route.origin, route.target)


def _walled(sketch: Sketch, _: object) -> None:
    square = sketch.put(sketch.kit.stock[sketch.us])
    around = [at for at in sketch.kit.geometry.neighbours[square] if sketch.is_free(at)]
    if sketch.rules.walling_rule:
        sketch.board[sketch.choose(around)] = WALL


def _stuck(sketch: Sketch, _: object) -> Game:
    """Any position, or one where a side that may pass only in want of a move has none."""
    if sketch.rules.passing[sketch.us]:
        return sketch.game()
    around = sketch.around(sketch.put(sketch.kit.stock[sketch.us]))
    for _ in around:
        sketch.perhaps(lambda: sketch.put(sketch.kit.stock[sketch.them], around), 1)
    sketch.perhaps(lambda: sketch.hold(sketch.kit.holdable(sketch.us)), 1)
    return sketch.game(extras=0)


def _can_drop(scene: Scene) -> bool:
    return Action.DROP in scene.actions


def _on_files(scene: Scene, codes: str) -> list[int]:
    """How many of the pieces each file has, if the mover could drop the piece that must not be doubled."""
    files, held = scene.referee.geometry.files, scene.maker.drops.held(scene.state)
    if scene.referee.pieces.code(scene.turn, scene.rules.drop_no_doubled) not in held:
        return []
    return [sum(code in codes for code in scene.board[file::files]) for file in range(files)]


def _has_a_closed_file(scene: Scene) -> bool:
    code = scene.referee.pieces.code(scene.turn, scene.rules.drop_no_doubled)
    return max(_on_files(scene, code), default=0) >= scene.rules.drop_no_doubled_count


def _has_an_open_file(scene: Scene) -> bool:
    pieces = scene.referee.pieces
    code = pieces.code(scene.turn, scene.rules.drop_no_doubled)
    lookalikes = _on_files(scene, code.swapcase() + pieces.promoted.get(code, ""))
    return any(like and not own for like, own in zip(lookalikes, _on_files(scene, code), strict=True))


def _has_filled(scene: Scene) -> bool:
    return bool(scene.state.captured) and scene.state.captured.isascii()


def _touches_a_wall(scene: Scene) -> bool:
    return any(scene.board[near] == WALL for move in scene.moves for near in scene.neighbours[move.origin])
