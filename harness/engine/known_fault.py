"""The known faults of the engine, each with what it does wrong. docs/engine-faults.md has a case of each."""

from enum import Enum


class KnownFault(Enum):
    # In moves and results, which faults.py recognises
    STONE_CHECK = "The engine sees a check from a piece that would turn to stone, and so may not capture."
    DUCK_SHIELD = "The engine overlooks a wall that shields a piece from a square that a capture has emptied."
    STONE_SHIELD = "The engine overlooks a stone that a blast leaves as a shield."
    ROYAL_ROOK = "The engine forbids castling with a pseudo-royal rook."
    BLAST_CHECK = "The engine sees a check from a pseudo-royal piece that would blow itself up by capturing."
    DUPLE_BLAST = "Under dupleCheck, the engine forbids a winning blast that leaves the mover in check."
    DUPLE_GHOST = "The engine judges a duple check as if the pieces that a blast removes were still there."
    SIDESTEP = (
        "The engine counts a repetition although a custom pawn could capture en passant the first time."
    )
    EARLY_SHUTTLE = (
        "The engine counts a piece that starts on a1 as having moved there, and ends the game early."
    )
    # In chases, which chase_faults.py recognises
    PINNED_ATTACKER = "The engine sees a chase by a piece that is pinned, and so may not capture."
    RIVER_ELEPHANT = "The engine lets an elephant whose eye is unblocked chase across the river."
    PINNED_PROTECTOR = "The engine discounts a pinned defender, although its capture would be legal."
    CROWDED_FILE = (
        "The engine takes a defender for pinned between the generals, overlooking the chaser's pieces there."
    )
    IDLE_PIN = "The engine sees a chase whenever a protector is pinned, even if that makes no new threat."
    IDLE_DISCOVERY = (
        "The engine sees a chase whenever a capture could uncover a check, even if that is no new threat."
    )
    GENERAL_PROTECTS = "The engine lets a general protect a piece, although it could not legally take back."
    LATE_PIN = "The engine counts a protector whose recapture only becomes illegal once the capture is made."
    REAR_GUARD = (
        "The engine overlooks a pin between the generals if another piece stands behind the defender's."
    )
    PINNED_HORSE = "The engine takes an attack by a horse on a pinned horse for an offer of exchange."
    FREED_ATTACKER = "The engine misses the chase by a move that unpins the attacker."
    LEAD_IN = "The engine excuses a perpetual chase if the move that led into the repetition was no chase."
    # In hash keys, FENs and searches, which only the diff meets
    GATING_KEY = "The engine's hash key keeps a gated piece in hand."
    DROPPED_RIGHT_KEY = "The engine's hash key lacks a castling right that a drop has given."
    FREE_DROP_KEY = "The engine's hash key takes a free drop out of an empty hand."
    SIDESTEP_KEY = "Two en passant squares on one file cancel in the engine's hash key."
    EMPTY_RIGHTS = "The engine writes no castling field where gates are left and nothing to gate."
    GATES_FOR_A_RIGHT = (
        "The engine writes the gates of a king and a rook, and reads them as a right to castle."
    )
    HASTY_PASSES = "The engine's search may claim a mate too soon where a side has passed."
    # In a game
    OTHER_RULING = "The engine rules the ending otherwise, for no known cause."

    @property
    def name(self) -> str:
        return self._name_.lower().replace("_", "-")

    @property
    def words(self) -> str:
        return self.value
