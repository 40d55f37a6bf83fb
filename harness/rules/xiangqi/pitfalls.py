"""Stanzas that load and play, but do not do what they seem to."""

from collections.abc import Collection, Iterator, Mapping

from harness.rules.protocol import Side
from harness.rules.xiangqi.board import GENERAL, KIND_NAMES, letter
from harness.rules.xiangqi.keys import ENGINE_PIECES, region_key
from harness.rules.xiangqi.referee import XiangqiReferee
from harness.rules.xiangqi.stanza import switches_from
from harness.rules.xiangqi.switches import Switches, Value

#: The key at fault, and what is wrong.
Pitfall = tuple[str, str]

_SHORTEST_CYCLE_PLIES = 4


def pitfalls(values: Mapping[str, str], written: Collection[str]) -> list[Pitfall]:
    """What misleads in a flattened stanza. `written` holds the keys that its author wrote.

    An inherited detail of a rule that the author plainly switched off misleads nobody, and is let be.
    """
    rules = switches_from(values)
    referee = XiangqiReferee(rules)
    board = referee.start().board
    found = [
        *_general(rules, board, written),
        *_regions(rules, board, values, written),
        *_extinction(rules, written),
        *_repetition(rules, written),
    ]
    if rules.blast_immune and not rules.blast and "blastImmuneTypes" in written:
        found.append(("blastImmuneTypes", "blastImmuneTypes does nothing without `blastOnCapture = true`."))
    if rules.stalemate_by_count and rules.stalemate_value is Value.DRAW:
        message = "stalematePieceCount does nothing with `stalemateValue = draw`: there is no win to award."
        found.append(("stalematePieceCount", message))
    if outcome := referee.outcome(referee.start()):
        found.append(("startFen", f"The game is over before the first move: {outcome}."))
    return found


def _general(rules: Switches, board: str, written: Collection[str]) -> Iterator[Pitfall]:
    kings = board.lower().count(GENERAL) if rules.royal else 0
    if rules.flying_general and kings < len(Side):
        message = (
            "flyingGeneral does nothing without a king on each side: only two royal generals are kept "
            "from facing. Write `flyingGeneral = false`."
        )
        yield "flyingGeneral", message
    if kings:
        return
    if rules.checkmate_value is not Value.LOSS or "checkmateValue" in written:
        yield "checkmateValue", "checkmateValue does nothing without a royal general: nobody is ever mated."
    if rules.perpetual_check_loses:
        message = "perpetualCheckIllegal does nothing without a royal general: there is no check."
        yield "perpetualCheckIllegal", message


def _regions(
    rules: Switches, board: str, values: Mapping[str, str], written: Collection[str]
) -> Iterator[Pitfall]:
    general, absent = ("King", "Wazir") if rules.royal else ("Wazir", "King")
    for side in Side:
        due = region_key(side, general)
        for engine_piece, kind in ENGINE_PIECES.items():
            key = region_key(side, engine_piece)
            if engine_piece == absent:
                if key in written:
                    yield key, f"{key} does nothing, since the general is a {general.lower()}. Write {due}."
            elif key in written and letter(side, kind) not in board:
                yield key, f"{key} does nothing, since {side.title()} starts with no {KIND_NAMES[kind]}."
        if not rules.royal and due not in values and letter(side, GENERAL) in board:
            message = (
                f"{side.title()}'s general may leave the palace, since a wazir does not inherit it. "
                f"List its squares in {due}, or write - there."
            )
            yield "wazir", message


def _extinction(rules: Switches, written: Collection[str]) -> Iterator[Pitfall]:
    if rules.extinction_value is None:
        for key, is_set in (
            ("extinctionPieceTypes", rules.extinction_kinds),
            ("extinctionPieceCount", rules.extinction_count),
        ):
            if is_set and key in written:
                yield key, f"{key} does nothing without an extinctionValue of win, loss or draw."
    elif not rules.extinction_kinds:
        yield "extinctionValue", "extinctionValue does nothing without extinctionPieceTypes."
    elif rules.royal and GENERAL in rules.extinction_kinds and not rules.extinction_count:
        message = (
            "A royal general is never captured, so k in extinctionPieceTypes ends no game. "
            "Add `king = -` and `wazir = k`."
        )
        yield "extinctionPieceTypes", message


def _repetition(rules: Switches, written: Collection[str]) -> Iterator[Pitfall]:
    if not rules.repetition_limit:
        for key, is_set in (
            ("nFoldValue", rules.repetition_value is not Value.DRAW),
            ("perpetualCheckIllegal", rules.perpetual_check_loses),
        ):
            if is_set and key in written:
                yield key, f"{key} does nothing with `nFoldRule = 0`: no repetition ends the game."
        return
    plies = _SHORTEST_CYCLE_PLIES * (rules.repetition_limit - 1)
    if 0 < 2 * rules.move_limit <= plies:
        message = (
            f"nFoldRule never ends a game: {rules.repetition_limit} occurrences take {plies} plies, "
            f"and nMoveRule draws after {2 * rules.move_limit}."
        )
        yield "nFoldRule", message
