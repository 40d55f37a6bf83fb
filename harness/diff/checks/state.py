"""Every field of the FEN, after each move."""

from collections.abc import Iterator

from harness.diff.build import Build
from harness.diff.checks.check import Check, Coverage
from harness.diff.editing import unmarked
from harness.diff.explanations import last_move_in_words
from harness.diff.known_faults import fault_in_fen
from harness.diff.parties import Party
from harness.diff.probe import Case, Probe, is_misread
from harness.engine.agreement import Disagreement
from harness.errors import InputError
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee

#: The parts of a position, each with the rule that it follows.
_RULES = {
    "board": "A move changes the board just as its rules say.",
    "promoted marks": "A promoted piece keeps its mark as it moves, and no other piece has one.",
    "side to move": "The sides take turns.",
    "hands": "A hand gains what is captured, unpromoted, and loses what is dropped.",
    "castling rights": "A castling right lasts until its king or rook moves or leaves the board.",
    "gates": "A gate is open until its piece moves or leaves the board.",
    "en passant square": "An en passant square lasts for one ply after a long step that can be captured.",
    "checks to give": "Each check counts once for the side that gives it.",
    "count": "The count begins and runs as the counting rule says for the material.",
    "clock": "The clock counts the plies since the last capture or other progress.",
    "move number": "The move number rises after each move of the second player.",
    "FEN": "A FEN must claim nothing that cannot be so, such as a right without its piece.",
}


class StateCheck(Check):
    name, counts = "state", "FENs compared in every field"

    def run(self, case: Case, coverage: Coverage) -> Iterator[Disagreement]:
        probes = [case.probe, *case.children]
        for who, party in self.subjects.items():
            if party.lacks(self.name):
                continue
            for probe, fen in zip(probes, party.fens(probes), strict=True):
                if fen is None:
                    coverage.declined[self.name] += 1
                    continue
                coverage.compared[self.name] += 1
                if found := _difference(who, party, probe, fen):
                    yield _misread(who, party, probe) or found


def _difference(who: str, party: Party, probe: Probe, fen: str) -> Disagreement | None:
    is_a_build = isinstance(party, Build)
    if fen == probe.fen or not (part := _wrong_part(probe, fen, is_a_build)):
        return None
    rule = f"{_RULES[part]} {last_move_in_words(probe)}, {who} has the wrong {part}."
    fault = fault_in_fen(probe, fen) if is_a_build else None
    return probe.disagreement("board", rule, f"It has {fen[:300]}", fault)


def _misread(who: str, party: Party, probe: Probe) -> Disagreement | None:
    """The fault may lie in reading the FEN that the move was made from."""
    if not probe.before or is_misread(probe.referee, probe.before.state):
        return None
    start = probe.before.afresh()
    [fen] = party.fens([start])
    found = _difference(who, party, start, fen) if fen else None
    return found if found and not found.fault else None


def _wrong_part(probe: Probe, fen: str, is_exact: bool) -> str | None:
    """Other software has its own habits for an en passant square, so that need not be exact."""
    referee = probe.referee
    try:
        theirs, doubts = referee.fens.parse(fen)
    except InputError:
        return "FEN"
    # Read back, our own FEN loses what no FEN can hold: a clock behind a count, or which of two rooks `K` is.
    ours, _ = referee.fens.parse(probe.fen)
    ours_by_part, theirs_by_part = (_parts(referee, state, is_exact) for state in (ours, theirs))
    if wrong := next((part for part in ours_by_part if ours_by_part[part] != theirs_by_part[part]), None):
        return wrong
    if not (is_exact or doubts):
        return None
    # What the reader passes over in silence still shows in the text.
    _, _, our_rights, our_square, *_ = probe.fen.split(" ")
    _, _, rights, square, *_ = [*fen.split(" "), "", "", ""]
    if not rights or len(rights.strip("-")) != len(our_rights.strip("-")):
        return "gates" if referee.rules.gating else "castling rights"
    if square != our_square:
        return "en passant square"
    return "FEN" if doubts or fen.split()[0] != probe.fen.split()[0] else None


def _parts(referee: GeneralReferee, state: Position, is_exact: bool) -> dict[str, object]:
    wings = [right.letter for right in state.castling]
    captures = referee.legality.captures_en_passant(state) if state.en_passant else []
    return {
        "board": unmarked(referee, state.board),
        "promoted marks": state.board,
        "side to move": state.turn,
        "hands": state.hand,
        "castling rights": state.castling if referee.rules.chess960 else wings,
        "gates": state.gates,
        "en passant square": state.en_passant if is_exact else captures,
        "checks to give": state.checks,
        "count": state.count,
        "clock": state.clock,
        "move number": state.fullmove,
    }
