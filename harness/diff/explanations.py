"""Which rule a disagreement breaks, in a sentence."""

from harness.diff.editing import SPECIAL_MOVES, describe_move
from harness.diff.probe import Probe
from harness.engine.agreement import Disagreement
from harness.errors import InputError
from harness.rules.general.geometry import EMPTY
from harness.rules.general.pieces import kind_name
from harness.rules.general.position import Action, Move, Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.betza import Gait
from harness.rules.words.results import why_it_ended

_ALLOWED = {
    "castling": "Castling is legal with the right, a clear way and no attack on the king's path.",
    "en passant": "A piece that has just made a long step may be captured en passant.",
    "promotion": "A piece may promote there, to each piece that the rules allow.",
    "demotion": "A promoted piece may turn back there.",
    "gating": "A piece from the hand may enter on the square that an unmoved piece leaves.",
    "pass": "The side to move may pass.",
}


def last_move_in_words(probe: Probe) -> str:
    """To begin a sentence with."""
    state = probe.state
    if not (probe.before and state.move):
        return "In a position that is set up from a FEN"
    plain = "gating" if state.move.gated else "capture" if state.captured else "quiet move"
    sort = SPECIAL_MOVES.get(state.move.action, plain)
    return f"After {sort}" if sort in ("gating", "castling", "en passant") else f"After a {sort}"


def ending_rule(probe: Probe) -> str:
    state = probe.state
    if outcome := probe.referee.outcome(state):
        return why_it_ended(probe.variant, outcome.winner, outcome.reason, state.turn)
    if any(each.board == state.board for each in state.history() if each is not state):
        return "A position must stand often enough, with the same rights, before repetition ends the game."
    if probe.referee.nearly_drawn(state):
        return "A game goes on until its clock or its count has run out."
    return "No rule ends the game here."


def broken_rule(probe: Probe, found: Disagreement) -> str:
    """For the first move that differs. Captures come first, since one can compel or free all the others."""
    if set(found.only_referee) & set(found.only_engine) or "more than once" in found.detail:
        return "Each legal move is listed once."
    moves = [*found.only_referee, *found.only_engine]
    sorts = {move: describe_move(probe.referee, probe.fen, move) for move in moves}
    move = min(moves, key=lambda each: not sorts[each].endswith(("capture", "en passant")))
    if move not in probe.moves:
        return why_illegal(probe, move)
    if len(moves) == len(probe.moves) > 3:
        return "The game is not over, so the side to move has its moves."
    sort = sorts[move]
    return _ALLOWED.get(sort, f"This {sort} is legal: it leaves no king attacked and breaks no rule.")


def why_illegal(probe: Probe, text: str) -> str:
    referee, state = probe.referee, probe.state
    try:
        move = referee.movement.spellings[referee.parse_move(text)]
    except InputError:
        return "A move must name squares of the board."
    if outcome := referee.endings.at_once(state):
        return f"There are no moves once the game is over ({outcome.reason})."
    if move.action is Action.DROP:
        found = _of_a_drop(referee, state, move)
    elif move.origin == move.target and not move.letter:
        found = "A side may pass only where the rules let it, and never in check."
    elif state.board[move.origin] not in referee.pieces.army[state.turn]:
        found = "A side may move only a piece of its own."
    else:
        found = _of_castling(referee, state, move) or _of_a_path(referee, state, move)
    return found or _of_the_position(probe, move)


def _of_a_drop(referee: GeneralReferee, state: Position, move: Move) -> str:
    kind = next((kind for kind, its in referee.rules.letters.items() if its == move.letter[-1]), "")
    drops, code = referee.maker.drops, referee.pieces.code(state.turn, kind)
    if code not in drops.held(state):
        return "Only a piece in hand may be dropped."
    if state.board[move.target] != EMPTY:
        return "A piece is dropped only on an empty square."
    if move.target in drops.region(state.board, code):
        return ""
    name = kind_name(referee.rules, referee.pieces[code].kind)
    if move.target in drops.region(EMPTY * len(state.board), code) and not referee.rules.enclosing_drop:
        return f"A {name} may not be dropped on a file that has one already."
    return f"A {name} may be dropped only on the squares that the rules allow it."


def _of_castling(referee: GeneralReferee, state: Position, move: Move) -> str:
    castling, board, side = referee.maker.castling, state.board, state.turn
    is_ordinary = move.target in referee.movement.reached(board, board[move.origin], move.origin)
    on_the_rank = {move.origin, move.target} <= set(castling.ranks[side])
    far = abs(move.target - move.origin) > 1 or board[move.target] in castling.rooks[side]
    is_the_king = referee.rules.castling and board[move.origin] in castling.kings[side]
    if is_ordinary or not (is_the_king and on_the_rank and far):
        return ""
    rights = {each for each in state.castling if each.king == move.origin}
    rights = {each for each in rights if (each.rook > each.king) == (move.target > move.origin)}
    if not rights:
        return "Castling needs the right, which is lost once the king or the rook has moved."
    if rights.isdisjoint(castling.unobstructed(state)):
        return "Castling needs every square on the way of the king and the rook to be empty."
    legal = referee.legal_moves(state)
    if referee.rules.must_capture and any(referee.is_capture(state, each) for each in legal):
        return ""
    return "A king may not castle out of, through or into check."


def _of_a_path(referee: GeneralReferee, state: Position, move: Move) -> str:
    board, code = state.board, state.board[move.origin]
    name, is_empty = kind_name(referee.rules, referee.pieces[code].kind), board[move.target] == EMPTY
    paths = [path for path in referee.movement.reaches[move.origin][code].paths if path.target == move.target]
    if move.target not in referee.movement.region(code):
        return f"A {name} may not leave its region."
    if not paths:
        is_special = move.origin in state.gates or move.letter
        return "" if is_special else f"A {name} does not move that way from there."
    if not is_empty and board[move.target] not in referee.pieces.army[state.turn.other]:
        return "A piece may not land on a friend or a wall."
    fitting = [path for path in paths if (path.stride.moves if is_empty else path.stride.captures)]
    if not fitting and is_empty and code in referee.maker.en_passant.capturers[state.turn]:
        is_open = move.target in state.en_passant
        return "" if is_open else "En passant is open only straight after a long step."
    if not fitting:
        return f"A {name} may not {'move' if is_empty else 'capture'} that way."
    if any(path.is_open(board) for path in fitting):
        return ""
    if fitting[0].screens:
        return f"A {name} needs exactly one screen, of a kind that it may hop."
    way = "leg" if fitting[0].stride.gait is Gait.LAME else "line"
    return f"A {name} is blocked by a piece on its {way}."


def _of_the_position(probe: Probe, move: Move) -> str:
    """The piece could make the move, but some rule of the game forbids it."""
    referee, state = probe.referee, probe.state
    rules, maker = referee.rules, referee.maker
    legal = [referee.movement.spellings[text] for text in probe.moves]
    if like := [each for each in legal if each[:2] == move[:2] and move.action is not Action.DROP]:
        if any(each._replace(wall=None) == move._replace(wall=None) for each in like):
            return "A wall may go only where the walling rule allows."
        return "A piece promotes or gates just where, when and to what the rules say."
    passers, is_drop = maker.en_passant.capturers[state.turn], move.action is Action.DROP
    is_passing = move.target in state.en_passant and state.board[move.origin] in passers
    stem = move if is_drop else Move(*move[:2], Action.EN_PASSANT if is_passing else Action.STEP)
    board, captures = maker.board_after(state, stem)[0], maker.is_capture(state, stem)
    if referee.in_check(Position(board, state.turn)):
        return f"{'En passant' if is_passing else 'A move'} may not leave the mover in check."
    conditions = {
        "A move may not leave the kings facing.": rules.flying_general and maker.kings.facing(board),
        "A capture is compulsory.": rules.must_capture and not captures,
        "A drop is compulsory.": maker.drops.compulsory(state) and not is_drop,
        "This move may not give check.": not (rules.checking and rules.drop_checks)
        and referee.in_check(Position(board, state.turn.other)),
        "A capture may not blow up the mover's own king.": rules.blast_on_capture and captures,
        "A piece may not capture its like.": rules.mutually_immune_types and captures,
        "A king in check may move only to take the checker.": rules.makpong_rule and referee.in_check(state),
        "No piece may go where it could never move again.": rules.immobility_illegal,
        "A pawn promotes only where, and to what, the rules allow.": move.letter and not is_drop,
    }
    return next(filter(conditions.get, conditions), "The variant's rules forbid this move.")
