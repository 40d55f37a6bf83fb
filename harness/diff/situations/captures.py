"""Captures: by each piece, by compulsion, and with a blast or a flip."""

from collections.abc import Iterator
from functools import partial

from harness.diff.situations.kit import Kit
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Situation, each_of
from harness.diff.situations.sketch import Sketch
from harness.game import Game
from harness.rules import Side
from harness.rules.general.geometry import EMPTY, WALL


def situations(kit: Kit) -> Iterator[Situation]:
    rules, king = kit.rules, kit.king_word

    def capturers(side: Side) -> list[str]:
        return [code for code in kit.stock[side] if any(way.path.stride.captures for way in kit.routes[code])]

    if any(map(capturers, Side)):
        yield Situation("capture", "a piece can capture", lambda s: s.captures, _beset, capturers)
    if kit.has_leaders and not kit.has_royals:
        name = "general-en-prise" if rules.has_generals else "king-capture"
        yield Situation(name, f"a {king} can be captured", _can_take_a_king, _king_en_prise)
        if any(len(kit.sources(code)) > 1 for code in kit.stocked(Side.RED, "K")):
            words = "the mover has more than one king"
            yield Situation("several-kings", words, lambda s: len(s.leaders(s.turn)) > 1, _two_kings)
    if rules.must_capture:
        yield from _of_compulsion(kit)
    if rules.blast_on_capture:
        yield from _of_blasts(kit)
    if rules.petrify_on_capture_types:
        forms = partial(kit.of_kinds, kinds=rules.petrify_on_capture_types)
        yield Situation("petrifying", "a capture would leave a wall", _leaves_a_wall, _beset, forms)
    if rules.mutually_immune_types:
        forms = partial(kit.of_kinds, kinds=rules.mutually_immune_types)
        yield Situation("immunity", "a piece may not take its like", _spares_its_like, _likes, forms)
    if rules.flip_enclosed_pieces:
        yield Situation("flip", "a move turns enemy pieces over", _flips, _crowd)


def _of_compulsion(kit: Kit) -> Iterator[Situation]:
    king, name = kit.king_word, "compulsion" if kit.rules.has_generals else "compulsory-capture"
    words = "a capture rules out quiet moves"
    yield Situation(name, words, lambda s: s.compelled and s.possible[1], _captures, each_of(1))
    name, words = "choice-of-captures", "several captures are compulsory"
    yield Situation(name, words, lambda s: s.compelled and len(s.legal) > 1, _captures, each_of(2))
    if kit.has_leaders:
        words = f"only the {king} can capture, and must"
        yield Situation(f"compelled-{king}", words, _compels_king, _by_the_king)
    if kit.has_royals:
        words, forms = f"every capture exposes the {king}", each_of("pin", "check", "guard")
        yield Situation("check-against-compulsion", words, _escapes_compulsion, _forbidden_capture, forms)


def _of_blasts(kit: Kit) -> Iterator[Situation]:
    name = "blast" if kit.rules.has_generals else "explosion"
    yield Situation(name, "a capture has a bystander in its blast", _has_a_bystander, _bystander, kit.anyone)
    if kit.has_leaders:
        name, words = "own-king-in-blast", "a capture would blow up the mover's king"
        forms = each_of("ours", "both", "by the king")
        yield Situation(name, words, lambda s: _blasts(s, s.leaders(s.turn)), _king_in_blast, forms)
        name, words = "other-king-in-blast", "a capture would blow up the other king"
        forms = each_of("theirs", "in check")
        yield Situation(name, words, lambda s: _blasts(s, s.leaders(s.turn.other)), _king_in_blast, forms)
    if kit.has_royals:
        yield Situation("touching-kings", "the kings touch, so there is no check", _kings_touch, _touching)
        words = "a blast could end a check"
        yield Situation("checker-in-blast", words, lambda s: _blasts(s, s.checkers), _checker_in_blast)


def _beset(sketch: Sketch, code: str) -> Game:
    """A piece with an enemy to take, and with more pieces on its other paths."""
    origin = sketch.capture(code).origin
    targets = [path.target for path in sketch.referee.movement.reaches[origin][code].paths]
    for _ in range(3):
        sketch.perhaps(lambda: sketch.put(sketch.anyone, targets), 0.7)
    return sketch.game(extras=1)


def _captures(sketch: Sketch, count: int) -> None:
    for _ in range(count):
        sketch.capture()


def _by_the_king(sketch: Sketch, _: object) -> None:
    sketch.capture(sketch.leaders(sketch.us))


def _king_en_prise(sketch: Sketch, _: object) -> None:
    sketch.attack(sketch.us, sketch.king(sketch.them))


def _two_kings(sketch: Sketch, _: object) -> None:
    sketch.king(sketch.us)
    sketch.put(sketch.leaders(sketch.us))


def _forbidden_capture(sketch: Sketch, form: str) -> Game:
    route = sketch.capture(sketch.leaders(sketch.us) if form == "guard" else "")
    if form == "pin":
        sketch.pin(sketch.them, [route.origin])
    else:
        sketch.attack(sketch.them, route.target if form == "guard" else sketch.king(sketch.us))
    return sketch.game(extras=0)


def _likes(sketch: Sketch, code: str) -> None:
    sketch.attack(sketch.us, sketch.put(code.swapcase()), code)


def _crowd(sketch: Sketch, _: object) -> None:
    for _ in range(len(sketch.board) * 2 // 3):
        sketch.perhaps(lambda: sketch.put(sketch.anyone), 1)


def _bystander(sketch: Sketch, code: str) -> Game:
    sketch.put(code, sketch.kit.geometry.neighbours[sketch.capture().target])
    return sketch.game()


def _king_in_blast(sketch: Sketch, form: str) -> Game:
    route = sketch.capture(sketch.leaders(sketch.us) if form == "by the king" else "")
    around = sketch.kit.geometry.neighbours[route.target]
    if form in ("ours", "both"):
        sketch.king(sketch.us, around)
    if form in ("theirs", "both", "in check"):
        sketch.king(sketch.them, around)
    if form == "in check":
        sketch.attack(sketch.them, sketch.king(sketch.us))
    return sketch.game(extras=1)


def _touching(sketch: Sketch, _: object) -> None:
    king = sketch.king(sketch.us, sketch.kit.geometry.neighbours[sketch.king(sketch.them)])
    sketch.attack(sketch.them, king)


def _checker_in_blast(sketch: Sketch, _: object) -> Game:
    checker = sketch.attack(sketch.them, sketch.king(sketch.us)).origin
    victim = sketch.put(sketch.kit.commoners(sketch.them), sketch.kit.geometry.neighbours[checker])
    sketch.attack(sketch.us, victim)
    return sketch.game(extras=1)


def _can_take_a_king(scene: Scene) -> bool:
    return any(scene.board[move.target] in "Kk" for move in scene.captures)


def _escapes_compulsion(scene: Scene) -> bool:
    return bool(scene.possible[0]) and not scene.compelled


def _compels_king(scene: Scene) -> bool:
    return scene.compelled and all(scene.board[move.origin] in "Kk" for move in scene.moves)


def _leaves_a_wall(scene: Scene) -> bool:
    boards = (scene.maker.board_after(scene.state, move)[0] for move in scene.captures)
    return any(board.count(WALL) > scene.board.count(WALL) for board in boards)


def _spares_its_like(scene: Scene) -> bool:
    return any(scene.board[move.origin] == scene.board[move.target].swapcase() for move in scene.forbidden)


def _flips(scene: Scene) -> bool:
    maker, state = scene.maker, scene.state
    return any(maker.board_after(state, move)[0] != maker.moved(state, move) for move in scene.moves)


def _blasts(scene: Scene, squares: list[int]) -> bool:
    """Whether the mover's pieces could capture beside one of the squares, legally or not."""
    targets = (scene.referee.movement.spellings[text].target for text in scene.possible[0])
    return any(near in squares for target in targets for near in scene.neighbours[target])


def _has_a_bystander(scene: Scene) -> bool:
    around = (at for move in scene.captures for at in scene.neighbours[move.target] if at != move.origin)
    return any(scene.board[at] != EMPTY for at in around)


def _kings_touch(scene: Scene) -> bool:
    reds, blacks = map(scene.leaders, Side)
    return any(black in scene.neighbours[red] for red in reds for black in blacks)
