"""Promotion in all its forms, and the edges of its region."""

from collections.abc import Callable, Iterator
from itertools import product

from harness.diff.situations.kit import Kit, Route
from harness.diff.situations.play import play
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Forms, Situation, checked_by, each_of
from harness.diff.situations.sketch import Sketch, require
from harness.game import Game
from harness.rules import Side
from harness.rules.general.geometry import EMPTY, put
from harness.rules.general.pieces import count
from harness.rules.general.position import Action, Move, Position

_PROMOTIONS = (Action.PROMOTION, Action.TURN_OVER)


def situations(kit: Kit) -> Iterator[Situation]:
    rules, promotion, is_sittuyin = kit.rules, kit.maker.promotion, kit.rules.sittuyin_promotion

    def forms(codes: str, *ways: str) -> Forms:
        return lambda side: [(code, way) for way, code in product(ways, kit.stocked(side, codes))]

    pawns = promotion.like_pawns if any(rules.promotion_piece_types.values()) else ""
    turning = "".join(kit.pieces.promoted)
    if _in_stock(kit, pawns):
        ways = ["within", "last pawn", "within"] if is_sittuyin else ["into", "capturing", "deepest"]
        shows = _offers(Action.PROMOTION)
        yield Situation("promotion", "a pawn can promote", shows, _promoting, forms(pawns, *ways))
    if _in_stock(kit, turning):
        words, shows = "a piece can promote as in shogi", _offers(Action.TURN_OVER)
        each = forms(turning, "into", "out of", "deepest", "capturing")
        yield Situation("piece-promotion", words, shows, _promoting, each)
    if _in_stock(kit, turning) and rules.piece_demotion:
        each = forms("".join(kit.pieces.promoted.values()), "within", "capturing")
        yield Situation("demotion", "a piece can turn back", _offers(Action.TURN_BACK), _promoting, each)
    if not _in_stock(kit, pawns + turning):
        return
    if any(len(zone) < len(kit.geometry.all) for zone in promotion.zones.values()):
        words = "a piece can move up to the promotion region, and not into it"
        each = forms(pawns + turning, "up to")
        yield Situation("short-of-promotion", words, _stops_short, _promoting, each)
    if kit.has_checks and not is_sittuyin:
        words, each = "a piece has promoted with check", forms(pawns + turning[:2], "into")
        yield Situation("promotion-with-check", words, checked_by(*_PROMOTIONS), _checking, each)
    if kit.has_royals:
        words = "a piece that could promote shields a king, stands near one, or must answer a check"
        each = forms(pawns + turning[:1], "pinned", "discovering", "in check", "near")
        yield Situation("promotion-near-check", words, _bears_on_a_king, _near_check, each)
    if rules.promotion_limit:
        limited = each_of(*product(sorted(rules.promotion_limit.keys() & rules.letters.keys()), (0, 1)))
        words = "a side is at its limit, or one short"
        yield Situation("promotion-limit", words, _is_limited, _limited, limited)


def _in_stock(kit: Kit, codes: str) -> bool:
    return any(kit.stocked(side, codes) for side in Side)


def _route(sketch: Sketch, code: str, way: str) -> Route:
    kit, us = sketch.kit, sketch.us
    zone, neighbours = kit.maker.promotion.zones[us], kit.geometry.neighbours
    last = max((kit.geometry.rank(us, at) for at in zone), default=0)

    def fits(route: Route) -> bool:
        leaves, lands = route.origin in zone, route.target in zone
        match way:
            case "into":
                return lands and not (leaves and len(zone) < len(kit.geometry.all))
            case "out of":
                return leaves and not lands
            case "within":
                return leaves
            case "deepest":
                return lands and kit.geometry.rank(us, route.target) == last
            case "up to":
                return not (leaves or lands or zone.isdisjoint(neighbours[route.target]))
            case "capturing":
                return lands and route.path.stride.captures
        return True

    route = sketch.lay(each for each in kit.routes[code] if fits(each))
    if way == "capturing" or not route.path.stride.moves:
        sketch.put(kit.commoners(sketch.them), [route.target])
    sketch.clear.add(route.target)
    return route


def _promoting(sketch: Sketch, form: tuple[str, str]) -> Game:
    _route(sketch, *form)
    if sketch.rules.sittuyin_promotion and form[1] != "last pawn":
        sketch.put(form[0])
    game = sketch.game()
    require(not sketch.referee.in_check(game.state))
    return game


def _checking(sketch: Sketch, form: tuple[str, str]) -> Game:
    route = _route(sketch, *form)
    sketch.king(sketch.them, sketch.around(route.target))
    game, referee = sketch.game(extras=1), sketch.referee

    def gives_check(move: Move) -> bool:
        board = referee.maker.moved(game.state, move)
        return move.action in _PROMOTIONS and referee.in_check(Position(board, sketch.them))

    return play(game, sketch.rng, gives_check)


def _near_check(sketch: Sketch, form: tuple[str, str]) -> Game:
    (code, way), us, them = form, sketch.us, sketch.them
    route = _route(sketch, code, "within" if sketch.rules.sittuyin_promotion else "into")
    if way == "in check":
        sketch.attack(them, sketch.king(us, sketch.around(route.target)))
    elif way == "near":
        sketch.king(them, sketch.around(route.origin))
    else:
        sketch.pin(them if way == "pinned" else us, [route.origin])
    return sketch.game(extras=1)


def _bears_on_a_king(scene: Scene) -> bool:
    zone, neighbours = scene.maker.promotion.zones[scene.turn], scene.neighbours
    moves = _of_promoters(scene, [*scene.moves, *scene.forbidden])
    around = {near for king in scene.leaders(scene.turn.other) for near in neighbours[king]}
    return any(
        not around.isdisjoint(neighbours[at])
        or any(scene.referee.in_check(Position(put(scene.board, at, EMPTY), side)) for side in Side)
        for at in {move.origin for move in moves if not zone.isdisjoint(move[:2])}
    )


def _limited(sketch: Sketch, form: tuple[str, int]) -> Game:
    kit, us = sketch.kit, sketch.us
    code = sketch.choose(kit.stocked(us, kit.maker.promotion.promoters))
    _route(sketch, code, sketch.choose(("into", "deepest")))
    for _ in range(sketch.rules.promotion_limit[form[0]] - form[1]):
        sketch.put(kit.of_kinds(us, [form[0]]))
    return sketch.game(extras=0)


def _offers(action: Action) -> Callable[[Scene], bool]:
    return lambda scene: action in scene.actions


def _of_promoters(scene: Scene, moves: list[Move]) -> list[Move]:
    return [move for move in moves if scene.board[move.origin] in scene.maker.promotion.promoters]


def _stops_short(scene: Scene) -> bool:
    zone = scene.maker.promotion.zones[scene.turn]
    outside = (move for move in _of_promoters(scene, scene.moves) if zone.isdisjoint(move[:2]))
    return any(not zone.isdisjoint(scene.neighbours[move.target]) for move in outside)


def _is_limited(scene: Scene) -> bool:
    zone, pieces = scene.maker.promotion.zones[scene.turn], scene.referee.pieces
    if zone.isdisjoint(move.target for move in _of_promoters(scene, [*scene.moves, *scene.forbidden])):
        return False
    limits = scene.rules.promotion_limit.items()
    return any(count(scene.board, pieces.of(scene.turn, [kind])) >= limit - 1 for kind, limit in limits)
