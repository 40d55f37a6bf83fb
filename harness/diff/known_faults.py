"""Recognising the engine's known faults in hash keys, FENs and searches. engine/faults.py has the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from harness.diff.probe import Probe, is_misread
from harness.engine.known_fault import KnownFault
from harness.engine.uci import Engine
from harness.rules import Line
from harness.rules.general.position import Action

#: A position that shows one of these can still get every other check.
HARMLESS = (
    KnownFault.GATING_KEY,
    KnownFault.DROPPED_RIGHT_KEY,
    KnownFault.FREE_DROP_KEY,
    KnownFault.SIDESTEP_KEY,
    KnownFault.EMPTY_RIGHTS,
    KnownFault.GATES_FOR_A_RIGHT,
    KnownFault.HASTY_PASSES,
)


def fault_in_key(probe: Probe, key: str, engine: Engine) -> KnownFault | None:
    """`key` is the one that the last move led to, which is not that of the position's FEN."""
    state, before, pieces = probe.state, probe.state.earlier, probe.referee.pieces
    if not (state.move and before):
        return None
    if state.move.gated:
        held = pieces.in_order(state.hand + state.board[state.move.gated[1]])
        fault, twin = KnownFault.GATING_KEY, replace(state, hand=held)
    elif state.move.action is not Action.DROP:
        return None
    elif probe.referee.rules.free_drops:
        return KnownFault.FREE_DROP_KEY
    else:
        fault, twin = KnownFault.DROPPED_RIGHT_KEY, replace(state, castling=before.castling)
    [set_up] = engine.snapshots([Line(probe.referee.fen(twin))])
    return fault if set_up.key == key else None


def fault_in_omission(probe: Probe, part: str) -> KnownFault | None:
    """The position has the same key without that part."""
    files = Counter(square % probe.referee.geometry.files for square in probe.state.en_passant)
    cancels = part == "en passant square" and not any(count % 2 for count in files.values())
    return KnownFault.SIDESTEP_KEY if cancels else None


def fault_in_fen(probe: Probe, fen: str) -> KnownFault | None:
    placement, side, rights, rest = probe.fen.split(" ", 3)
    is_left_out = probe.referee.rules.gating and rights == "-" and fen == f"{placement} {side}  {rest}"
    return KnownFault.EMPTY_RIGHTS if is_left_out else None


def fault_in_reading(probe: Probe, fen: str) -> KnownFault | None:
    """The engine has written the FEN for this position, and reads it as another."""
    if fen == probe.fen and is_misread(probe.referee, probe.state):
        return KnownFault.GATES_FOR_A_RIGHT
    return fault_in_fen(probe, fen)


def fault_in_mate(probe: Probe, variation: Sequence[str]) -> KnownFault | None:
    """The engine claims a mate by these legal moves that is not forced."""
    line = accumulate(variation, Probe.after, initial=probe)
    return KnownFault.HASTY_PASSES if any(each.state.came_by(Action.PASS) for each in line) else None
