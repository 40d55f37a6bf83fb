"""The engine's known faults in hash keys, FENs and searches.

Those in moves and results are in engine/faults.py. docs/engine-faults.md has a case of each.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from harness.diff.build import Build
from harness.diff.probe import Probe, is_misread
from harness.engine.known_fault import KnownFault
from harness.rules.general.position import Action
from harness.rules.lines import Line

GATING_KEY = KnownFault("gating-key", "The engine's hash key keeps a gated piece in hand.")
DROPPED_RIGHT_KEY = KnownFault(
    "dropped-right-key", "The engine's hash key lacks a castling right that a drop has given."
)
FREE_DROP_KEY = KnownFault("free-drop-key", "The engine's hash key takes a free drop out of an empty hand.")
SIDESTEP_KEY = KnownFault(
    "sidestep-key", "Two en passant squares on one file cancel in the engine's hash key."
)
EMPTY_RIGHTS = KnownFault(
    "empty-rights", "The engine writes no castling field where gates are left and nothing to gate."
)
GATES_FOR_A_RIGHT = KnownFault(
    "gates-for-a-right",
    "The engine writes the gates of a king and a rook, and reads them as a right to castle.",
)
HASTY_PASSES = KnownFault(
    "hasty-passes", "The engine's search may claim a mate too soon where a side has passed."
)
#: A position that shows one of these can still get every other check.
HARMLESS = (
    GATING_KEY,
    DROPPED_RIGHT_KEY,
    FREE_DROP_KEY,
    SIDESTEP_KEY,
    EMPTY_RIGHTS,
    GATES_FOR_A_RIGHT,
    HASTY_PASSES,
)


def fault_in_key(probe: Probe, key: str, build: Build) -> KnownFault | None:
    """`key` is the one that the last move led to, which is not that of the position's FEN."""
    state, before, pieces = probe.state, probe.state.earlier, probe.referee.pieces
    if not (state.move and before):
        return None
    if state.move.gated:
        held = pieces.in_order(state.hand + state.board[state.move.gated[1]])
        fault, twin = GATING_KEY, replace(state, hand=held)
    elif state.move.action is not Action.DROP:
        return None
    elif probe.referee.rules.free_drops:
        return FREE_DROP_KEY
    else:
        fault, twin = DROPPED_RIGHT_KEY, replace(state, castling=before.castling)
    [set_up] = build.engine.snapshots([Line(probe.referee.fen(twin))])
    return fault if set_up.key == key else None


def fault_in_omission(probe: Probe, part: str) -> KnownFault | None:
    """The position has the same key without that part."""
    files = Counter(square % probe.referee.geometry.files for square in probe.state.en_passant)
    return SIDESTEP_KEY if part == "en passant square" and not any(n % 2 for n in files.values()) else None


def fault_in_fen(probe: Probe, fen: str) -> KnownFault | None:
    placement, side, rights, rest = probe.fen.split(" ", 3)
    is_left_out = probe.referee.rules.gating and rights == "-" and fen == f"{placement} {side}  {rest}"
    return EMPTY_RIGHTS if is_left_out else None


def fault_in_reading(probe: Probe, fen: str) -> KnownFault | None:
    """The engine has written the FEN for this position, and reads it as another."""
    if fen == probe.fen and is_misread(probe.referee, probe.state):
        return GATES_FOR_A_RIGHT
    return fault_in_fen(probe, fen)


def fault_in_mate(probe: Probe, variation: Sequence[str]) -> KnownFault | None:
    """The engine claims a mate by these legal moves that is not forced."""
    line = accumulate(variation, Probe.after, initial=probe)
    return HASTY_PASSES if any(each.state.came_by(Action.PASS) for each in line) else None
