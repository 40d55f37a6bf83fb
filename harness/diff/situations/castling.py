"""Castling and gates: when they are open, and how their rights are lost."""

from collections.abc import Iterator
from itertools import product

from harness.diff.situations.kit import Kit
from harness.diff.situations.play import make, step, with_last_move
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Forms, Situation, checked_by, each_of
from harness.diff.situations.sketch import Sketch, require
from harness.game import Game
from harness.rules import Side
from harness.rules.general.pieces import coloured
from harness.rules.general.position import Action, Right
from harness.rules.stanza.values import FILE_LETTERS

WINGS = "KQ"


def situations(kit: Kit) -> Iterator[Situation]:
    if castles(kit):
        yield from _of_castling(kit)
    if kit.rules.castling_dropped_piece:
        words = "a drop has given a right to castle"
        forms = each_of(*product(WINGS, ("king", "rook")))
        yield Situation("castling-dropped", words, lambda s: _rights_gained(s) > 0, _dropped, forms)
    if kit.start.gates and kit.rules.seirawan_gating:
        forms = each_of("free", "pinned", "in check", "last piece")
        yield Situation("gating", "a piece can enter through a gate", _can_gate, _gates, forms)
    if kit.start.gates and kit.rules.cambodian_moves:
        forms = each_of("free", "pinned", "in check", "rook")
        yield Situation("first-leap", "an unmoved king or fers has its leap", _may_leap, _gates, forms)
    if kit.start.gates:
        yield Situation("gate-taken", "a capture has closed a gate", _has_lost_a_gate, _gate_taken)


def castles(kit: Kit) -> bool:
    return bool(kit.start.castling or kit.rules.castling_dropped_piece)


def _of_castling(kit: Kit) -> Iterator[Situation]:
    rules, wings, is_royal = kit.rules, each_of(*WINGS), kit.has_royals

    def squares(part: str) -> Forms:
        return lambda side: [
            (right.letter.upper(), place)
            for right in _usual_rights(kit, side)
            for place in range(len(_squares(kit, right)[part]))
        ]

    yield Situation("castling", "castling is legal", _castlings, free_to_castle, wings)
    yield Situation("castling-blocked", "a piece is in the way", _is_blocked, _blocked, squares("between"))
    words = "king and rook are home, without the right"
    yield Situation("castling-forfeited", words, _lacks_a_right, _lost, wings)
    words = "a capture has ended a right"
    yield Situation("castling-rook-taken", words, _has_lost_a_right, _rook_taken, wings)
    if is_royal or rules.must_capture:
        words = "the right is there and the way clear, but castling is illegal"
        yield Situation("castling-barred", words, _is_barred, _barred, squares("king") if is_royal else wings)
    if is_royal:
        words = "castling is legal, with the rook or its way attacked"
        yield Situation("castling-past-attack", words, _passes_an_attack, _past_attack, squares("rook"))
    if is_royal and rules.checking:
        words = "castling has given check"
        yield Situation("castling-with-check", words, checked_by(Action.CASTLING), _with_check, wings)
    if is_royal and rules.chess960:
        words = "the rook shields the square on which the king would land"
        yield Situation("castling-uncovers-check", words, _is_barred, _uncovering, wings)
    if rules.blast_on_capture:
        words = "a blast has taken a rook that could castle"
        forms = each_of(*product(WINGS, ("ours", "theirs")))
        yield Situation("castling-rook-blown-up", words, _has_lost_a_right, _blown_up, forms)


def _usual_rights(kit: Kit, side: Side) -> list[Right]:
    rank = kit.maker.castling.ranks[side]
    king = rank.start + kit.rules.castling_king_file - 1
    corners = (rank[-1], rank[0]) if kit.rules.castling_dropped_piece else ()
    at_the_start = [right for right in kit.start.castling if right.side is side]
    return at_the_start or [Right(side, king, at) for at in corners]


def _squares(kit: Kit, right: Right) -> dict[str, list[int]]:
    """Those that the king touches, those that must be empty, and those that only the rook touches."""
    path, landing = kit.maker.castling.king_path(right), kit.maker.castling.landings(right)[1]
    rook = range(min(landing, right.rook), max(landing, right.rook) + 1)
    between = sorted({*path, *rook} - {right.king, right.rook})
    return {"king": list(path), "between": between, "rook": [at for at in rook if at not in path]}


def home(sketch: Sketch, side: Side, wing: str, *, granted: bool = True) -> Right:
    """King and rooks in place, with an open way on the wing. The other wing's right comes and goes."""
    kit, castling, rng = sketch.kit, sketch.kit.maker.castling, sketch.rng
    rights = _usual_rights(kit, side)
    if sketch.rules.chess960 and rights:
        queenside, king, kingside = sorted(rng.sample(castling.ranks[side], 3))
        rights = [Right(side, king, kingside), Right(side, king, queenside)]
    wanted = sketch.choose(right for right in rights if right.letter.upper() == wing)
    sketch.put(kit.stocked(side, castling.kings[side])[:1], [wanted.king])
    for right in rights:
        if right == wanted or rng.random() < 0.7:
            at_the_start = kit.start.board[right.rook]
            rooks = "".join(code for code in kit.stocked(side, castling.rooks[side]) if code.isascii())
            sketch.put(at_the_start if at_the_start in rooks else rooks, [right.rook])
            file = FILE_LETTERS[right.rook - castling.ranks[side].start]
            if granted or right != wanted:
                sketch.rights += coloured(side, file if sketch.rules.chess960 else right.letter)
    sketch.clear.update(_squares(kit, wanted)["between"])
    return wanted


def _both_home(sketch: Sketch, wing: str, *, granted: bool = True) -> Right:
    right = home(sketch, sketch.us, wing, granted=granted)
    if sketch.rules.castling_wins or sketch.rules.opposite_castling or sketch.rng.random() < 0.4:
        home(sketch, sketch.them, sketch.rng.choice(WINGS))
    if sketch.rules.seirawan_gating:
        sketch.perhaps(lambda: sketch.hold(sketch.kit.stocked(sketch.us, sketch.kit.start.hand)), 0.8)
    return right


def free_to_castle(sketch: Sketch, wing: str) -> Game:
    return _castling_with(sketch, _both_home(sketch, wing), extras=3)


def _castling_with(sketch: Sketch, right: Right, extras: int) -> Game:
    game = sketch.game(extras=extras)
    require(right.rook in _castlings(Scene(sketch.referee, game.state)))
    return game


def _place(sketch: Sketch, right: Right, part: str, place: int) -> int:
    require(squares := _squares(sketch.kit, right)[part])
    return squares[place % len(squares)]


def _blocked(sketch: Sketch, form: tuple[str, int]) -> Game:
    square = _place(sketch, _both_home(sketch, form[0]), "between", form[1])
    sketch.clear.remove(square)
    sketch.put(sketch.anyone, [square])
    return _calm(sketch, sketch.game(extras=1))


def _calm(sketch: Sketch, game: Game) -> Game:
    """Nothing else forbids castling."""
    scene = Scene(sketch.referee, game.state)
    require(not scene.in_check and not scene.compelled)
    return game


def _lost(sketch: Sketch, wing: str) -> Game:
    _both_home(sketch, wing, granted=False)
    return _calm(sketch, sketch.game(extras=0))


def _barred(sketch: Sketch, form: tuple[str, int] | str) -> Game:
    right = _both_home(sketch, form[0])
    if isinstance(form, str):  # A capture is due.
        sketch.capture()
        return sketch.game(extras=0)
    square = _place(sketch, right, "king", form[1])
    sketch.attack(sketch.them, square)
    game = sketch.game(extras=0)
    attackers = sketch.referee.movement.attackers
    path = _squares(sketch.kit, right)["king"]
    require([at for at in path if attackers(game.state.board, sketch.them, at)] == [square])
    return game


def _past_attack(sketch: Sketch, form: tuple[str, int]) -> Game:
    right = _both_home(sketch, form[0])
    sketch.attack(sketch.them, _place(sketch, right, "rook", form[1]))
    return _castling_with(sketch, right, extras=1)


def _with_check(sketch: Sketch, wing: str) -> Game:
    right, kit = home(sketch, sketch.us, wing), sketch.kit
    landing = kit.maker.castling.landings(right)[1]
    path = sketch.choose(sketch.referee.movement.reaches[landing][sketch.board[right.rook]].paths)
    sketch.clear.update(path.between)
    sketch.king(sketch.them, [path.target])
    return make(sketch.game(), sketch.rng, Action.CASTLING)


def _uncovering(sketch: Sketch, wing: str) -> Game:
    right = home(sketch, sketch.us, wing)
    landing = sketch.kit.maker.castling.landings(right)[0]
    routes = sketch.kit.over[sketch.them, right.rook]
    sketch.lay((way for way in routes if way.target == landing), over=[right.rook])
    return _calm(sketch, sketch.game(extras=0))


def _rook_taken(sketch: Sketch, wing: str) -> Game:
    right = _both_home(sketch, wing)
    route = sketch.attack(sketch.them, right.rook)
    return step(sketch.game(sketch.them), sketch.rng, route.origin, route.target)


def _blown_up(sketch: Sketch, form: tuple[str, str]) -> Game:
    right, capturer = _both_home(sketch, form[0]), sketch.us if form[1] == "ours" else sketch.them
    victim = sketch.put(sketch.kit.commoners(capturer.other), sketch.kit.geometry.neighbours[right.rook])
    route = sketch.attack(capturer, victim)
    return step(sketch.game(capturer), sketch.rng, route.origin, victim)


def _dropped(sketch: Sketch, form: tuple[str, str]) -> Game:
    right = home(sketch, sketch.us, form[0], granted=False)
    square = right.king if form[1] == "king" else right.rook
    sketch.rights = ""
    return with_last_move(sketch, sketch.game(sketch.them, extras=0), square, dropped=True)


def _gates(sketch: Sketch, form: str) -> Game:
    kit, us = sketch.kit, sketch.us
    gate = _open_gates(sketch, us)
    for _ in range(1 if form == "last piece" else 2):
        sketch.perhaps(lambda: sketch.hold(kit.stocked(us, kit.start.hand)), 1)
    if form == "pinned":
        sketch.pin(sketch.them, [gate])
    elif form == "in check":
        sketch.attack(sketch.them, sketch.king(us))
    elif form == "rook":  # It can come into line with the king.
        king, files = sketch.king(us), kit.geometry.files
        square = sketch.choose(range(king % files, len(sketch.board), files))
        route = sketch.reach(sketch.them, square, kit.pieces.of(sketch.them, ["rook"]))
        return step(sketch.game(sketch.them), sketch.rng, route.origin, square)
    return sketch.game()


def _open_gates(sketch: Sketch, side: Side) -> int:
    """The king and a few more pieces, unmoved. Returns the square of one of those."""
    kit, start = sketch.kit, sketch.kit.start
    castlers = {square for right in start.castling for square in right[1:]}
    squares = [at for at in sorted(start.gates - castlers) if start.board[at] in kit.stock[side]]
    if castlers:
        home(sketch, side, sketch.rng.choice(WINGS))
        sketch.clear.clear()
    chosen = [at for at in squares if start.board[at] in kit.royals[side] or sketch.rng.random() < 0.6]
    for square in chosen:
        sketch.put(start.board[square], [square])
        sketch.rights += coloured(side, FILE_LETTERS[square % kit.geometry.files])
    return sketch.choose(at for at in chosen if start.board[at] not in kit.royals[side])


def _gate_taken(sketch: Sketch, _: object) -> Game:
    route = sketch.attack(sketch.them, _open_gates(sketch, sketch.us))
    sketch.perhaps(lambda: sketch.hold(sketch.kit.stocked(sketch.us, sketch.kit.start.hand)), 1)
    return step(sketch.game(sketch.them), sketch.rng, route.origin, route.target)


def _castlings(scene: Scene) -> set[int]:
    """The squares of the rooks that can castle."""
    return {move.target for move in scene.legal_of(Action.CASTLING)} if scene.state.castling else set()


def _open_rights(scene: Scene) -> list[Right]:
    return list(scene.maker.castling.unobstructed(scene.state))


def _is_blocked(scene: Scene) -> bool:
    return sum(right.side is scene.turn for right in scene.state.castling) > len(_open_rights(scene))


def _is_barred(scene: Scene) -> bool:
    return bool(rights := _open_rights(scene)) and len(rights) > len(_castlings(scene))


def _passes_an_attack(scene: Scene) -> bool:
    attackers, other = scene.referee.movement.attackers, scene.turn.other
    return any(
        attackers(scene.board, other, square)
        for right in _open_rights(scene)
        if right.rook in _castlings(scene)
        for square in (right.rook, *scene.referee.geometry.between(right.king, right.rook))
    )


def _lacks_a_right(scene: Scene) -> bool:
    castling, board, side = scene.maker.castling, scene.board, scene.turn
    rank = castling.ranks[side]
    rooks = sum(board[at] in castling.rooks[side] for at in rank)
    is_home = any(board[at] in castling.kings[side] for at in rank)
    return is_home and rooks > sum(right.side is side for right in scene.state.castling)


def _rights_gained(scene: Scene) -> int:
    return len(scene.state.castling) - len(scene.before.castling)


def _has_lost_a_right(scene: Scene) -> bool:
    return bool(scene.state.captured) and _rights_gained(scene) < 0


def _has_lost_a_gate(scene: Scene) -> bool:
    return bool(scene.state.captured and scene.state.move and scene.state.move.target in scene.before.gates)


def _can_gate(scene: Scene) -> bool:
    return any(scene.maker.gating.entrants(scene.state, square) for square in scene.state.gates)


def _may_leap(scene: Scene) -> bool:
    return any(scene.maker.gating.cambodian_leaps(scene.state, in_check=False))
