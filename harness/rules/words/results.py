"""Why a game has ended, in a sentence.

>>> from harness import load_variant
>>> why_it_ended(load_variant("codrusxiangqi"), Side.RED, "general-lost", Side.RED)
'Red has lost the general, and in this game that wins.'
>>> rule_behind(load_variant("kingofthehill"), Side.RED, "king-on-hill")
'A side wins by bringing a king to d4 e4 d5 e5.'
"""

from harness.rules.general.pieces import count
from harness.rules.general.position import Position
from harness.rules.protocol import Reason, Side
from harness.rules.stanza.pieces import ANY
from harness.rules.stanza.ruleset import RuleSet
from harness.rules.stanza.values import Value
from harness.rules.variant import FEWER_PIECES, Variant, general_referee
from harness.rules.words import endings
from harness.rules.words.phrases import VERBS, Phrases, listed

#: `mover` is the side whose turn it would be, and `sufferer` the one that has run out of pieces.
_SENTENCES = {
    "extinction": "{sufferer} has {lost}",
    "general-lost": "{sufferer} has lost the general",
    "bare-general": "{sufferer} has only the general left",
    "checkmate": "{mover} is checkmated",
    "stalemate": "{mover} has no move",
    "progress-clock": "Too many moves have passed without progress",
    "repetition": "The position has been repeated",
    "perpetual-check": "{loser} has given perpetual check, which is forbidden",
    "perpetual-chase": "{loser} has chased a piece perpetually, which is forbidden",
    "move-repetition": "{loser} has moved a piece to and fro too often",
    "dead-position": "The armies can never meet again",
    "turn-limit": "The game has reached its limit of turns",
    "insufficient-material": "Neither side has the pieces to win",
    "king-exploded": "{loser}'s king has been blown up",
    "third-check": "{winner} has given the third check",
    "check-count": "{winner} has given enough checks",
    "king-on-hill": "{winner}'s king has reached the centre",
    "race": "{winner} reached the last rank",
    "flag": "{winner} reached the goal",
    "connection": "A line of pieces has been completed",
    "castling": "Castling has decided the game",
    "bikjang": "The generals have been left facing each other",
    "double-pass": "Both sides have passed",
    "full-board": "The board is full",
    "counting": "The count has run out",
    "pawn-drop-mate": "{loser} has mated by dropping a pawn, which is forbidden",
    "knight-mate": "{loser} has mated with a knight, which is forbidden",
    "niol": "The mate came without a check by a rook, a knight or the bers",
    "engine-ruling": "The engine, as referee, has ended the game",
    "tablebase": "An endgame table has the result",
    "resignation": "{loser} has resigned",
    "agreement": "The players have agreed to a draw",
    "crash": "{loser}'s engine has crashed",
    "time-out": "{loser} has run out of time",
}
_EDGES = {"janggi": "has more points", "unweighted": "has more pieces"}


def why_it_ended(
    variant: Variant, winner: Side | None, reason: str, turn: str, last: Position | None = None
) -> str:
    """The `last` position tells which sort of piece has run out, where several could have."""
    template = _SENTENCES.get(reason, f"It has ended by {reason}")
    rules = None if variant.family.has_chance else variant.rules
    sufferer = winner if rules and rules.extinction_value is Value.WIN else winner and winner.other
    if reason == Reason.EXTINCTION and last and not winner:
        sufferer = next(
            (side for side in (last.turn.other, last.turn) if _run_out(variant, side, last)), None
        )
    sides = {"mover": turn, "sufferer": sufferer, "winner": winner, "loser": winner and winner.other}
    names = {role: variant.sides[side] if side else "Both sides have" for role, side in sides.items()}
    names |= {role: "A side" for role in ("sufferer", "loser") if not sides[role]}
    if rules and reason == Reason.CONNECTION:
        return _connection(rules, Side(turn).other)
    lost = _shortage(variant, sufferer, last) if reason == Reason.EXTINCTION else ""
    text = template.format(**names, lost=lost)
    if rules and winner and (edge := _edge(rules, reason)):
        return f"{text}, and {names['winner']} {edge}."
    is_reversed = any(
        template.startswith(f"{{{role}}}") and sides[role] == winner for role in ("mover", "sufferer")
    )
    return f"{text}, and in this game that wins." if winner and is_reversed else f"{text}."


def _edge(rules: RuleSet, reason: str) -> str:
    """What the winner has, where the ending itself favours nobody."""
    is_a_stalemate = reason == Reason.STALEMATE
    if is_a_stalemate and rules.stalemate_value is not Value.DRAW:
        return "wins on the count of pieces" if rules.stalemate_piece_count else ""
    if rules.material_counting and (is_a_stalemate or reason in endings.COUNTED_OUT):
        return _EDGES.get(rules.material_counting, "has draw odds")
    return ""


def _connection(rules: RuleSet, side: Side) -> str:
    shapes = {
        "line": rules.connect_n or rules.collinear_n,
        "square": rules.connect_nxn,
        "chain": rules.connect_region1[side],
    }
    shape = listed([name for name, counts in shapes.items() if counts], "or")
    twist = (
        "" if rules.connect_value is Value.WIN else f", and in this game that {VERBS[rules.connect_value]}"
    )
    return f"{rules.sides[side]} has completed a {shape} of pieces{twist}."


def _vital_kinds(say: Phrases) -> list[str]:
    vital = say.rules.extinction_piece_types
    return [*say.in_order(vital), *{ANY} & vital]


def _run_out(variant: Variant, side: Side, last: Position) -> str:
    """What is left of the first sort of piece that the side has too few of, if there is one."""
    say = Phrases(referee := general_referee(variant))
    for kind in _vital_kinds(say):
        left = count(last.board + last.hand, referee.pieces.of(side, [kind]))
        if left <= variant.rules.extinction_piece_count:
            return f"only {say.so_many(left, kind)} left" if left else f"no {say.name(kind)} left"
    return ""


def _shortage(variant: Variant, side: Side | None, last: Position | None) -> str:
    if side and last and (words := _run_out(variant, side, last)):
        return words
    say = Phrases(general_referee(variant))
    most, kinds = variant.rules.extinction_piece_count, _vital_kinds(say)
    if most:
        return f"at most {listed([say.so_many(most, kind) for kind in kinds], 'or')} left"
    return f"no {listed(list(map(say.name, kinds)), 'or')} left"


def rule_behind(variant: Variant, winner: Side | None, reason: str) -> str:
    """The variant's own rule for that ending, as its description has it. Empty if there is none to quote."""
    if variant.family.has_chance:
        return ""
    say, fewer_pieces = Phrases(general_referee(variant)), variant.stall == FEWER_PIECES
    return " ".join(endings.behind(say, reason, fewer_pieces=fewer_pieces, has_winner=bool(winner)))
