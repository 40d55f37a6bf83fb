"""Positions that come again, or only seem to: plain cycles, perpetual checks and chases."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from harness.diff.situations import castling, en_passant
from harness.diff.situations.kit import Kit, Route
from harness.diff.situations.play import go_round, is_idle, make, play, replay, step, wander
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Situation, each_of, ending
from harness.diff.situations.sketch import Sketch, require
from harness.game import Game
from harness.rules import Reason, Side
from harness.rules.general.position import Action
from harness.rules.stanza.pieces import CANNON, ELEPHANT, FERS, HORSE, KING, ROOK, SOLDIER

Cycle = list[tuple[int, int]]
#: Above this many occurrences, a repetition is too long to be worth a position.
_MOST_FOLDS = 12
#: A hunter, its prey, and whether that is protected: each clause of the chasing rule, from both sides.
_CHASES = [
    *((ROOK, CANNON, False), (ROOK, HORSE, False), (ROOK, SOLDIER, False), (ROOK, FERS, False)),
    *((HORSE, CANNON, False), (CANNON, HORSE, False), (HORSE, ROOK, True), (CANNON, ROOK, True)),
    *((FERS, CANNON, True), (FERS, HORSE, True), (ELEPHANT, ROOK, True)),
]
_HARMLESS = [
    *((ROOK, CANNON, True), (ROOK, HORSE, True), (HORSE, CANNON, True), (CANNON, HORSE, True)),
    *((ROOK, ROOK, False), (HORSE, HORSE, False), (CANNON, CANNON, False)),
    *((SOLDIER, CANNON, False), (SOLDIER, HORSE, False), (KING, CANNON, False), (KING, HORSE, False)),
]


def situations(kit: Kit) -> Iterator[Situation]:
    rules, reasons = kit.rules, kit.referee.reasons()
    if not rules.n_fold_rule:
        yield Situation("repetition-ignored", "a position has stood three times", _has_stood(3), _thrice)
        return
    forms = each_of("short", "long", "mixed", *(["drops"] if rules.captures_to_hand else []))
    yield ending(Reason.REPETITION, _repeated, forms)
    words = "a position has stood once less than would end the game"
    yield Situation("repetition-due", words, _has_stood(rules.n_fold_rule - 1), _one_short)
    lookalikes = ["other side to move"]
    lookalikes += ["castling"] if castling.castles(kit) else []
    lookalikes += ["en passant"] if en_passant.has_en_passant(kit) else []
    words = "the board has stood often enough, but with other rights or the other side to move"
    forms = each_of(*lookalikes)
    yield Situation("false-repetition", words, _has_stood(rules.n_fold_rule), _lookalike, forms)
    if kit.has_checks:
        if Reason.PERPETUAL_CHECK in reasons:
            yield ending(Reason.PERPETUAL_CHECK, _perpetual, lambda side: ["", *kit.capturers(side)])
        words = "a side has checked in a repetition, but is not to blame for it"
        yield Situation("harmless-checks", words, _is_harmless, _some_checks, each_of("all", "half", "late"))
    if Reason.PERPETUAL_CHASE in reasons:
        yield ending(Reason.PERPETUAL_CHASE, _chase, partial(_chases, kit, _CHASES))
        words = "a piece is attacked all through a repetition, but that is no chase"
        yield Situation("harmless-chase", words, _is_drawn, _chase, partial(_chases, kit, _HARMLESS))
    if Reason.MOVE_REPETITION in reasons:
        yield ending(Reason.MOVE_REPETITION, _shuttle, each_of(False, True))


def _plies(sketch: Sketch, cycle: Cycle, spare: int = 0) -> int:
    """Those after which the first position has stood often enough, but for `spare` times."""
    require(sketch.rules.n_fold_rule <= _MOST_FOLDS)
    return len(cycle) * (sketch.rules.n_fold_rule - 1 - spare)


def _out_and_back(sketch: Sketch, game: Game, moves: int = 1) -> Cycle:
    """So many idle moves for each side, and then the same moves taken back."""
    wander(game, sketch.rng, 2 * moves)
    out = [state.move[:2] for state in game.states[-2 * moves :]]
    for _ in out:
        game.pop()
    pairs = reversed(list(zip(out[::2], out[1::2], strict=True)))
    return out + [(target, origin) for pair in pairs for origin, target in pair]


def _thrice(sketch: Sketch, _: object) -> Game:
    cycle = _out_and_back(sketch, game := sketch.game())
    return go_round(game, sketch.rng, cycle, 2 * len(cycle))


def _one_short(sketch: Sketch, _: object) -> Game:
    cycle = _out_and_back(sketch, game := sketch.game())
    return go_round(game, sketch.rng, cycle, _plies(sketch, cycle) - 1)


def _repeated(sketch: Sketch, form: str) -> Game:
    if form == "drops":
        return _through_the_hands(sketch)
    game = sketch.game()
    if form == "mixed":  # Each time by another way.
        for _ in range(min(sketch.rules.n_fold_rule, _MOST_FOLDS) - 1):
            go_round(game, sketch.rng, cycle := _out_and_back(sketch, game), len(cycle))
        return game
    cycle = _out_and_back(sketch, game, 2 if form == "long" else 1)
    return _until_it_ends(sketch, game, cycle)


def _until_it_ends(sketch: Sketch, game: Game, cycle: Cycle) -> Game:
    go_round(game, sketch.rng, cycle, len(cycle))
    for _ in range(_plies(sketch, cycle)):
        if not game.outcome():
            replay(game, game.moves[-len(cycle)])
    return game


def _through_the_hands(sketch: Sketch) -> Game:
    """Each side takes a piece and goes back, and then drops it where its own like was taken."""
    code = sketch.choose(sketch.kit.holdable(sketch.us))
    ours = sketch.attack(sketch.us, sketch.put(code.swapcase()))
    theirs = sketch.attack(sketch.them, sketch.put(code))
    there = [(route.origin, route.target) for route in (ours, theirs)]
    drops = [(route.target, route.target) for route in (theirs, ours)]
    require(not sketch.hand)
    return _until_it_ends(sketch, sketch.game(extras=0), [*there, *(way[::-1] for way in there), *drops])


def _lookalike(sketch: Sketch, form: str) -> Game:
    rng = sketch.rng
    if form == "castling":
        right = castling.home(sketch, sketch.us, rng.choice(castling.WINGS))
        cycle = _out_and_back(sketch, game := sketch.game())
        require(cycle[0][0] in right[1:])
    elif form == "en passant":
        game = en_passant.stepped(sketch, en_passant.passing(sketch)[0])
        require(sketch.referee.legality.captures_en_passant(game.state))
        cycle = _out_and_back(sketch, game)
    else:
        _triangle(sketch, game := sketch.game())
        cycle = _out_and_back(sketch, game)
        return go_round(game, rng, cycle, _plies(sketch, cycle, spare=1))
    return go_round(game, rng, cycle, _plies(sketch, cycle))


def _triangle(sketch: Sketch, game: Game) -> None:
    """We take three moves to come home, and they two."""
    (home, first), (their_home, away), *_ = _out_and_back(sketch, game)
    for origin, target in ((home, first), (their_home, away)):
        step(game, sketch.rng, origin, target)
    play(game, sketch.rng, lambda move: move.origin == first and move.target != home and is_idle(game, move))
    second = game.state.move.target
    for origin, target in ((away, their_home), (second, home)):
        step(game, sketch.rng, origin, target)


def _hunt(sketch: Sketch, hunters: str, prey: int, *, always: bool = True) -> Cycle:
    """We step to attack the prey, which steps aside. We step back, to attack it again if `always`."""
    kit, us = sketch.kit, sketch.us
    reaches = sketch.referee.movement.reaches
    flight = sketch.choose(path for path in reaches[prey][sketch.board[prey]].paths if path.stride.moves)
    require(all(map(sketch.is_free, (flight.target, *flight.between))))
    sketch.clear.update((flight.target, *flight.between))
    code = sketch.choose(hunters or kit.capturers(us))
    attacks = ((way for way in kit.onto[us, at] if way.path.stride.captures) for at in (prey, flight.target))
    first, second = ({way.origin: way for way in ways if way.code == code} for ways in attacks)
    steps = (
        Route(code, origin, path)
        for origin in (second if always else kit.homes[code])
        for path in reaches[origin][code].paths
        if path.stride.moves
        and path.target in first
        and origin not in first
        and sketch.is_free(path.target)
        and (origin in second) == always
    )
    route = sketch.lay(steps)
    sketch.clear.add(route.target)
    for attack in filter(None, (first[route.target], second.get(route.origin))):
        if attack.path.screens:
            sketch.screen(attack)
        sketch.clear.update(attack.path.between)
    there = [(route.origin, route.target), (prey, flight.target)]
    return [*there, *(way[::-1] for way in there)]


def _perpetual(sketch: Sketch, hunters: str) -> Game:
    """Where any piece may hunt, the position that is repeated has the checked side to move."""
    lead = 0 if hunters else 1
    cycle = _hunt(sketch, hunters, sketch.king(sketch.them))
    game = sketch.game(extras=1)
    if lead:
        game = Game(game.variant, step(game, sketch.rng, *cycle[0]).fen())
    return _until_it_ends(sketch, game, cycle[lead:] + cycle[:lead])


def _some_checks(sketch: Sketch, form: str) -> Game:
    cycle = _hunt(sketch, "", sketch.king(sketch.them), always=form != "half")
    game = sketch.game(extras=2)
    if form == "late":  # The first time round is a quiet one.
        go_round(game, sketch.rng, quiet := _out_and_back(sketch, game), len(quiet))
    return _until_it_ends(sketch, game, cycle)


def _chases(kit: Kit, pairs: list[tuple[str, str, bool]], side: Side) -> list[tuple[str, str, bool]]:
    return [
        (kit.pieces.code(side, hunter), kit.pieces.code(side.other, prey), protected)
        for hunter, prey, protected in pairs
        if {hunter, prey} <= kit.rules.letters.keys()
    ]


def _chase(sketch: Sketch, form: tuple[str, str, bool]) -> Game:
    hunter, prey, protected = form
    cycle = _hunt(sketch, hunter, sketch.put(prey))
    for square in cycle[1] if protected else ():
        sketch.attack(sketch.them, square)
    return _until_it_ends(sketch, sketch.game(extras=0), cycle)


def _shuttle(sketch: Sketch, with_a_pass: bool) -> Game:
    """We bring a piece to a square and move it to and fro, while they never repeat."""
    game, rng = sketch.game(extras=4), sketch.rng
    square = wander(game, rng, 2).states[-2].move.target
    play(game, rng, lambda move: move.origin == square and is_idle(game, move))
    ends = game.state.move[:2]
    for turn in range(1, 6):
        if game.outcome():
            break
        wander(game, rng, 1)
        if with_a_pass and turn == 3:
            wander(make(game, rng, Action.PASS), rng, 1)
        step(game, rng, *(ends[::-1] if turn % 2 else ends))
    return game


def _has_stood(times: int) -> Callable[[Scene], bool]:
    return lambda scene: not scene.reason and scene.state.clock > 2 and scene.occurrences >= times


def _is_drawn(scene: Scene) -> bool:
    """A repetition, in which some capture was threatened of late."""
    if scene.reason is not Reason.REPETITION:
        return False
    moves = scene.referee.movement.moves
    return any(moves(state.board, state.turn.other)[0] for state in islice(scene.state.history(), 2))


def _is_harmless(scene: Scene) -> bool:
    recent = islice(scene.state.history(), 4)
    return scene.reason is Reason.REPETITION and any(map(scene.referee.in_check, recent))
