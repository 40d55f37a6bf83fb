"""The situations that each mechanism brings: when they can arise, and how to tell them in a position."""

from collections.abc import Callable
from typing import NamedTuple

from harness.diff.situations.scene import Scene
from harness.rules.general.geometry import EMPTY, WALL
from harness.rules.general.placement import obtainable
from harness.rules.general.position import Action
from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import KING


class Situation(NamedTuple):
    name: str
    words: str
    shows: Callable[[Scene], object]


def situations_of(referee: GeneralReferee) -> list[Situation]:
    rules, start, maker, stock = referee.rules, referee.start(), referee.maker, set(obtainable(referee))
    leaders = {code for code in "Kk" if code in stock}
    kings = stock.intersection(maker.kings.codes.values())
    royal = bool(kings) or rules.extinction_pseudo_royal
    checks, mortal = royal and rules.checking, leaders and not royal
    castles, steps_long = start.castling or rules.castling_dropped_piece, _has_en_passant(referee, stock)
    promoting, turning = stock & set(maker.promotion.like_pawns), stock & referee.pieces.promoted.keys()
    king, drops, flags = (
        "general" if rules.has_generals else "king",
        rules.piece_drops,
        any(rules.flag_region.values()),
    )
    # Three situations go by another name where there are generals.
    compulsion, capture, blast = (
        ("compulsion", "general-en-prise", "blast")
        if rules.has_generals
        else ("compulsory-capture", "king-capture", "explosion")
    )
    table: list[tuple[object, str, str, Callable[[Scene], object]]] = [
        (
            rules.must_capture,
            compulsion,
            "a capture rules out quiet moves",
            lambda s: s.compelled and s.possible[1],
        ),
        (
            rules.must_capture,
            "choice-of-captures",
            "several captures are compulsory",
            lambda s: s.compelled and len(s.legal) > 1,
        ),
        (
            rules.must_capture and leaders,
            f"compelled-{king}",
            f"only the {king} can capture, and must",
            _compelled_king,
        ),
        (
            mortal,
            capture,
            f"a {king} can be captured",
            lambda s: any(s.board[m.target] in "Kk" for m in s.captures),
        ),
        (
            mortal and not rules.has_generals,
            "several-kings",
            "the mover has more than one king",
            lambda s: len(s.leaders(s.turn)) > 1,
        ),
        (checks, "check", f"the {king} is in check", lambda s: s.in_check),
        (checks, "double-check", "two pieces give check", _double_check),
        (royal, "pin", f"a move would expose the {king}", _pin),
        (
            len(kings) > 1 and rules.flying_general,
            "facing",
            f"a move would leave the {king}s facing",
            _facing,
        ),
        (
            len(kings) > 1 and rules.bikjang_rule,
            "kings-face",
            "the kings face each other",
            lambda s: maker.kings.facing(s.board),
        ),
        (
            royal and rules.must_capture,
            "check-against-compulsion",
            f"every capture exposes the {king}",
            lambda s: s.possible[0] and not s.compelled,
        ),
        (
            kings and not rules.checking,
            "check-barred",
            "a move is illegal because it gives check",
            _check_barred,
        ),
        (castles, "castling", "castling is legal", lambda s: s.state.castling and s.count(Action.CASTLING)),
        (
            castles and (royal or rules.must_capture),
            "castling-barred",
            "the right is there and the way clear, but castling is illegal",
            _castling_barred,
        ),
        (
            steps_long,
            "en-passant",
            "a piece can capture en passant",
            lambda s: s.state.en_passant and s.count(Action.EN_PASSANT),
        ),
        (steps_long and royal, "en-passant-barred", "capturing en passant is illegal", _en_passant_barred),
        (
            promoting and any(rules.promotion_piece_types.values()),
            "promotion",
            "a pawn can promote",
            lambda s: Action.PROMOTION in s.actions,
        ),
        (
            turning,
            "piece-promotion",
            "a piece can promote as in shogi",
            lambda s: Action.TURN_OVER in s.actions,
        ),
        (
            turning and rules.piece_demotion,
            "demotion",
            "a piece can turn back",
            lambda s: Action.TURN_BACK in s.actions,
        ),
        (
            rules.seirawan_gating,
            "gating",
            "a piece can enter through a gate",
            lambda s: any(maker.gating.entrants(s.state, m.origin) for m in s.moves),
        ),
        (
            rules.cambodian_moves,
            "first-leap",
            "an unmoved king or fers can leap",
            lambda s: any(maker.gating.cambodian_leaps(s.state, in_check=s.in_check)),
        ),
        (rules.blast_on_capture, blast, "a capture would blow up a bystander", _blast),
        (
            rules.blast_on_capture and royal,
            "own-king-in-blast",
            "a capture would blow up the mover's king",
            _own_king_in_blast,
        ),
        (
            rules.blast_on_capture and royal,
            "touching-kings",
            "the kings touch, so there is no check",
            _touching_kings,
        ),
        (
            rules.petrify_on_capture_types,
            "petrifying",
            "a capture would leave a wall",
            lambda s: _changes(s, lambda after: after.count(WALL) > s.board.count(WALL)),
        ),
        (rules.flip_enclosed_pieces, "flip", "a move turns enemy pieces over", _flip),
        (drops, "drop", "a piece can be dropped", lambda s: Action.DROP in s.actions),
        (
            drops and checks,
            "drop-blocks-check",
            "a drop can block a check",
            lambda s: s.in_check and Action.DROP in s.actions,
        ),
        (
            drops and rules.drop_no_doubled in rules.letters,
            "doubled-file",
            "a file is closed to a drop",
            _doubled_file,
        ),
        (
            rules.captures_to_hand and any(not code.isascii() for code in stock),
            "promoted-capture",
            "a promoted piece can be taken",
            lambda s: any(not s.board[m.target].isascii() for m in s.captures),
        ),
        (
            rules.walling_rule or WALL in start.board,
            "wall",
            "a wall stands next to one of the mover's pieces",
            _wall,
        ),
        (
            any([*rules.passing.values(), *rules.pass_on_stalemate.values()]),
            "pass",
            "the mover may pass",
            lambda s: Action.PASS in s.actions,
        ),
        (
            rules.check_counting,
            "last-check-due",
            "the next check wins",
            lambda s: s.state.checks[s.turn is Side.BLACK] == 1,
        ),
        (
            flags and royal and KING in rules.flag_piece.values(),
            "hill-guarded",
            "the king may not step to its goal",
            _goal_guarded,
        ),
        (
            flags and rules.flag_move,
            "last-chance",
            "one side is home, and the other has a last move",
            _last_chance,
        ),
        (rules.counting_rule, "count-running", "the count has begun", lambda s: s.state.count),
    ]
    return [Situation(name, words, shows) for possible, name, words, shows in table if possible]


def _has_en_passant(referee: GeneralReferee, stock: set[str]) -> bool:
    rules, en_passant = referee.rules, referee.maker.en_passant
    return any(
        (rules.double_step_region[side] or rules.triple_step_region[side])
        and stock & set(en_passant.long_steppers) & set(referee.pieces.army[side])
        and stock & set(en_passant.capturers[side.other])
        and en_passant.regions[side.other]
        for side in Side
    )


def _compelled_king(scene: Scene) -> bool:
    return scene.compelled and all(scene.board[move.origin] in "Kk" for move in scene.moves)


def _double_check(scene: Scene) -> bool:
    attackers = (
        scene.referee.movement.attackers(scene.board, scene.turn.other, at)
        for at in scene.leaders(scene.turn)
    )
    return scene.in_check and sum(map(len, attackers)) > 1


def _pin(scene: Scene) -> bool:
    attackers, other = scene.referee.movement.attackers, scene.turn.other
    return not scene.in_check and any(
        move.origin != king and attackers(scene.maker.moved(scene.state, move), other, king)
        for move in scene.forbidden
        for king in scene.leaders(scene.turn)
    )


def _facing(scene: Scene) -> bool:
    maker = scene.maker
    return not scene.in_check and any(
        maker.kings.facing(maker.moved(scene.state, move)) for move in scene.forbidden
    )


def _check_barred(scene: Scene) -> bool:
    maker = scene.maker
    return any(
        maker.kings.checkers(maker.moved(scene.state, move), scene.turn.other) for move in scene.forbidden
    )


def _castling_barred(scene: Scene) -> bool:
    clear = len(list(scene.maker.castling.unobstructed(scene.state)))
    return bool(clear) and clear > scene.count(Action.CASTLING)


def _en_passant_barred(scene: Scene) -> bool:
    return bool(scene.state.en_passant and scene.maker.en_passant.moves(scene.state)) and not scene.count(
        Action.EN_PASSANT
    )


def _changes(scene: Scene, shows: Callable[[str], bool]) -> bool:
    """Whether the board shows something after one of the captures."""
    return any(shows(scene.maker.board_after(scene.state, move)[0]) for move in scene.captures)


def _blast(scene: Scene) -> bool:
    return _changes(scene, lambda after: after.count(EMPTY) > scene.board.count(EMPTY) + 2)


def _own_king_in_blast(scene: Scene) -> bool:
    around = {near for king in scene.leaders(scene.turn) for near in scene.referee.geometry.neighbours[king]}
    return any(scene.referee.movement.spellings[text].target in around for text in scene.possible[0])


def _touching_kings(scene: Scene) -> bool:
    neighbours = scene.referee.geometry.neighbours
    return any(
        black in neighbours[red] for red in scene.leaders(Side.RED) for black in scene.leaders(Side.BLACK)
    )


def _flip(scene: Scene) -> bool:
    maker, state = scene.maker, scene.state
    return any(maker.board_after(state, move)[0] != maker.moved(state, move) for move in scene.moves)


def _doubled_file(scene: Scene) -> bool:
    rules, files = scene.rules, scene.referee.geometry.files
    code = scene.referee.pieces.code(scene.turn, rules.drop_no_doubled)
    on_files = (scene.board[file::files].count(code) for file in range(files))
    return code in scene.maker.drops.held(scene.state) and max(on_files) >= rules.drop_no_doubled_count


def _wall(scene: Scene) -> bool:
    neighbours = scene.referee.geometry.neighbours
    return any(scene.board[near] == WALL for move in scene.moves for near in neighbours[move.origin])


def _goal_guarded(scene: Scene) -> bool:
    goal = scene.rules.flag_region[scene.turn]
    return any(
        divmod(move.target, scene.rules.files)[::-1] in goal and move.origin in scene.leaders(scene.turn)
        for move in scene.forbidden
    )


def _last_chance(scene: Scene) -> bool:
    other, referee = scene.turn.other, scene.referee
    runners = referee.pieces.of(other, [scene.rules.flag_piece[other]])
    return any(
        scene.board[square] in runners for square in referee.geometry.area(scene.rules.flag_region[other])
    )
