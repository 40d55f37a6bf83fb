"""Check, pins, and kings that face each other."""

from collections.abc import Iterator

from harness.diff.situations.kit import Kit, Route
from harness.diff.situations.play import step, with_last_move
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Situation, each_of
from harness.diff.situations.sketch import Sketch, require
from harness.game import Game
from harness.rules import Side
from harness.rules.general.pieces import squares_of


def situations(kit: Kit) -> Iterator[Situation]:
    rules, king = kit.rules, kit.king_word
    if not kit.has_royals:
        return

    def enemies(side: Side) -> str:
        return kit.capturers(side.other)

    def riders(side: Side) -> str:
        return kit.capturers(side.other, from_afar=True)

    def screens(side: Side) -> str:
        """A hopper has rules of its own for a screen of its own kind."""
        hoppers = (code for code in enemies(side) if any(way.path.screens for way in kit.routes[code]))
        return "".join(hoppers) * 3 + enemies(side)[:2]

    has_riders = any(map(riders, Side))
    if rules.checking:
        yield Situation("check", f"the {king} is in check", lambda s: s.in_check, check, enemies)
        words, forms = "two pieces give check", each_of("afar", "beside")
        yield Situation("double-check", words, lambda s: s.checkers[1:], _double_check, forms, when_over=True)
        if has_riders:
            words = "a move has uncovered a check"
            yield Situation("discovered-check", words, _is_discovered, _discovery, riders)
    else:
        words = "a move is illegal because it gives check"
        yield Situation("check-barred", words, _bars_check, _near, enemies)
    if has_riders:
        yield Situation("pin", f"a move would expose the {king}", lambda s: any(_exposures(s)), _pin, riders)
    words = f"the {king} may not go where it is attacked"
    yield Situation("guarded-square", words, _is_hemmed_in, _guard, enemies)
    if any(route.path.screens for routes in kit.routes.values() for route in routes):
        words = f"a piece would give a hopper its screen against the {king}"
        yield Situation("screen-barred", words, _bars_a_screen, _screen, each_of("ours", "theirs"))
        words = f"a piece between a hopper and the {king} can be captured"
        yield Situation("screen-taken", words, _attacks_a_screen, _screen_taken, screens)
    has_kings = all(code in kit.stock[side] for side, code in kit.maker.kings.codes.items())
    if has_kings and rules.flying_general:
        words = f"a move would leave the {king}s facing"
        yield Situation("facing", words, _bars_facing, _facing, each_of("piece", "king"))
    if has_kings and rules.bikjang_rule:
        words = "the kings face each other"
        yield Situation("kings-face", words, lambda s: s.maker.kings.facing(s.board), _face_to_face)
    if rules.duple_check:
        words = "a side has several royal pieces, and one or all are attacked"
        yield Situation("duple-check", words, _attacks_one_of_several, _duple, each_of(1, 2))


def checked(sketch: Sketch, code: str = "") -> Route:
    """Our king under attack, perhaps with a piece that can block the check or take the checker."""
    route = sketch.attack(sketch.them, sketch.king(sketch.us), code)
    sketch.perhaps(lambda: sketch.reach(sketch.us, sketch.choose(route.path.between)), 0.8)
    sketch.perhaps(lambda: sketch.attack(sketch.us, route.origin), 0.7)
    return route


def check(sketch: Sketch, code: str) -> Game:
    origin = checked(sketch, code).origin
    can_drop = sketch.rules.piece_drops and code in sketch.kit.holdable(sketch.them)
    dropped = can_drop and sketch.rng.random() < 0.3
    return with_last_move(sketch, sketch.game(), origin, dropped=dropped)


def _double_check(sketch: Sketch, form: str) -> Game:
    """The king may be able to take one of the two."""
    king = sketch.king(sketch.us)
    routes = sketch.kit.onto[sketch.them, king]
    beside, enemies = sketch.kit.geometry.neighbours[king], sketch.kit.commoners(sketch.them)
    sketch.lay(way for way in routes if way.code in enemies and (way.origin in beside) == (form == "beside"))
    checked(sketch)
    sketch.add_vital_pieces(*Side)
    return sketch.as_it_stands(sketch.us)


def _near(sketch: Sketch, code: str) -> Game:
    """Their piece can move to where it would attack our king."""
    king = sketch.king(sketch.us)
    square = sketch.choose(way.origin for way in sketch.kit.onto[sketch.them, king] if way.code == code)
    sketch.reach(sketch.them, square, code)
    return sketch.game(sketch.them)


def _discovery(sketch: Sketch, code: str) -> Game:
    shield = sketch.put(sketch.kit.stock[sketch.them])
    sketch.pin(sketch.them, [shield], code)
    paths = sketch.referee.movement.reaches[shield][sketch.board[shield]].paths
    return step(sketch.game(sketch.them), sketch.rng, shield, sketch.choose(paths).target)


def _pin(sketch: Sketch, code: str) -> None:
    sketch.pin(sketch.them, [sketch.put(sketch.kit.commoners(sketch.us))], code)


def _guard(sketch: Sketch, code: str) -> None:
    king = sketch.king(sketch.us)
    flight = sketch.choose(sketch.referee.movement.reaches[king][sketch.board[king]].paths).target
    sketch.perhaps(lambda: sketch.put(sketch.kit.commoners(sketch.them), [flight]))
    sketch.clear.add(flight)
    sketch.attack(sketch.them, flight, code)


def _screen(sketch: Sketch, whose: str) -> Game:
    """An open line from their hopper to our king. Each side has a piece that can step onto it."""
    routes = sketch.kit.onto[sketch.them, sketch.king(sketch.us)]
    route = sketch.lay((way for way in routes if way.path.screens), screened=False)
    sketch.reach(sketch.us, sketch.choose(route.path.between))
    if whose == "theirs":
        sketch.reach(sketch.them, sketch.choose(route.path.between))
    game = sketch.game()
    return with_last_move(sketch, game) if whose == "theirs" else game


def _screen_taken(sketch: Sketch, code: str) -> Game:
    """Their piece is in their hopper's line to our king, perhaps with a second screen."""
    routes = sketch.kit.onto[sketch.them, sketch.king(sketch.us)]
    between = sketch.lay((way for way in routes if way.path.screens), screened=False).path.between
    sketch.clear.difference_update(between)
    screen = sketch.put(code, between)
    sketch.perhaps(lambda: sketch.put(sketch.anyone, between), 0.3)
    sketch.clear.update(between)
    sketch.attack(sketch.us, screen)
    return sketch.game(extras=1)


def _on_one_file(sketch: Sketch, offset: int = 0) -> list[int]:
    """Both kings, and the squares between them."""
    geometry, theirs = sketch.kit.geometry, sketch.king(sketch.them)
    file = range((theirs + offset) % geometry.files, len(sketch.board), geometry.files)
    ours = sketch.king(sketch.us, file)
    return geometry.between(ours - offset, theirs)


def _facing(sketch: Sketch, form: str) -> Game:
    between = _on_one_file(sketch, sketch.rng.choice((-1, 1)) if form == "king" else 0)
    if form != "king":
        sketch.put(sketch.kit.commoners(sketch.us), between)
    sketch.clear.update(between)
    return sketch.game()


def nearly_facing(sketch: Sketch) -> int:
    """Their king can step onto our king's open file. Returns that step."""
    offset = sketch.rng.choice((-1, 1))
    sketch.clear.update(at + offset for at in _on_one_file(sketch, offset))
    return offset


def _face_to_face(sketch: Sketch, _: object) -> Game:
    offset, theirs = nearly_facing(sketch), sketch.king(sketch.them)
    sketch.perhaps(lambda: sketch.reach(sketch.us, sketch.choose(sorted(sketch.clear))))
    sketch.perhaps(lambda: sketch.attack(sketch.us, theirs + offset), 0.2)
    return step(sketch.game(sketch.them), sketch.rng, theirs, theirs + offset)


def _duple(sketch: Sketch, attacked: int) -> Game:
    kings = [sketch.put(sketch.kit.royals[sketch.us]) for _ in range(2)]
    for king in kings[:attacked]:
        sketch.attack(sketch.them, king)
    game = sketch.game()
    require(sketch.referee.in_check(game.state) == (attacked == len(kings)))
    return game


def _attacks_one_of_several(scene: Scene) -> bool:
    kings, attackers = scene.leaders(scene.turn), scene.referee.movement.attackers
    return len(kings) > 1 and any(attackers(scene.board, scene.turn.other, king) for king in kings)


def _is_discovered(scene: Scene) -> bool:
    return bool(scene.state.move) and any(scene.before.board[at] == scene.board[at] for at in scene.checkers)


def _is_hemmed_in(scene: Scene) -> bool:
    return any(move.origin in scene.leaders(scene.turn) for move in scene.forbidden)


def _exposures(scene: Scene) -> Iterator[tuple[int, int]]:
    """For each move of another piece that would leave the king attacked, its target and the attacker."""
    for move in () if scene.in_check else scene.forbidden:
        for king in scene.leaders(scene.turn):
            if move.origin != king:
                board = scene.maker.moved(scene.state, move)
                for attacker in scene.referee.movement.attackers(board, scene.turn.other, king):
                    yield move.target, attacker


def _bars_a_screen(scene: Scene) -> bool:
    between, kings = scene.referee.geometry.between, scene.leaders(scene.turn)
    return any(target in between(attacker, king) for target, attacker in _exposures(scene) for king in kings)


def _attacks_a_screen(scene: Scene) -> bool:
    movement, kings = scene.referee.movement, scene.leaders(scene.turn)
    targets = {movement.spellings[text].target for text in scene.possible[0]}
    return bool(targets) and any(
        path.screens and path.target in kings and not targets.isdisjoint(path.between)
        for at in squares_of(scene.board, scene.referee.pieces.army[scene.turn.other])
        for path in movement.reaches[at][scene.board[at]].paths
    )


def _forbidden_boards(scene: Scene) -> Iterator[str]:
    return (scene.maker.moved(scene.state, move) for move in scene.forbidden)


def _bars_facing(scene: Scene) -> bool:
    return not scene.in_check and any(map(scene.maker.kings.facing, _forbidden_boards(scene)))


def _bars_check(scene: Scene) -> bool:
    return any(scene.maker.kings.checkers(board, scene.turn.other) for board in _forbidden_boards(scene))
