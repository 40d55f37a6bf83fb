"""That a position is the same however it was reached, and after moves were made and taken back."""

from collections.abc import Iterator
from dataclasses import replace

from harness.diff.checks.check import BuildCheck, Coverage
from harness.diff.explanations import last_move_in_words
from harness.diff.known_faults import fault_in_key, fault_in_omission, fault_in_reading
from harness.diff.probe import Case, Probe
from harness.engine.agreement import Disagreement
from harness.rules import Line

#: From here on, the engine mixes the clock into the key.
_KEYED_CLOCK = 14
_RESTORES = "Taking a move back must restore the position."


class ConsistencyCheck(BuildCheck):
    name, counts = "consistency", "hash keys compared, between a position that was played to and one set up"

    def run(self, case: Case, coverage: Coverage) -> Iterator[Disagreement]:
        probes, engine = [case.probe, *case.children], self.build.engine
        played = self.build.snapshots(probes)
        twins = dict(_twins(case.probe))
        set_up = engine.snapshots([*(Line(each.fen) for each in played), *map(Line, twins.values())])
        for probe, moved, read in zip(probes, played, set_up, strict=False):
            coverage.compared[self.name] += 1
            if moved.fen != read.fen:
                rule = "The engine must read a FEN of its own as the position that it wrote it for."
                detail = f"It reads {moved.fen} as {read.fen}"
                yield probe.disagreement("consistency", rule, detail, fault_in_reading(probe, moved.fen))
            elif moved.key != read.key and not _hides_a_keyed_clock(probe):
                rule = f"A position has one hash key. {last_move_in_words(probe)}, it is not that of the FEN."
                detail = f"It is {moved.key}, and not {read.key}."
                yield probe.disagreement("consistency", rule, detail, fault_in_key(probe, moved.key, engine))
        for part, twin in zip(twins, set_up[len(probes) :], strict=True):
            if twin.fen == twins[part] and twin.key == set_up[0].key:
                rule = f"Different positions have different hash keys, but the key leaves out the {part}."
                fault = fault_in_omission(case.probe, part)
                yield case.probe.disagreement("consistency", rule, f"It is also that of {twin.fen}", fault)
        yield from self._moves(case.probe, played[0].fen)

    def _moves(self, probe: Probe, fen: str) -> Iterator[Disagreement]:
        """A FEN does not show that the last moves were passes, or castling that has won."""
        if not (probe.before and probe.moves):
            return
        moved, read = self.build.engine.views([probe.line, Line(fen)])
        if differing := sorted(moved.moves ^ read.moves):
            rule = "A position has the same moves however it was reached."
            detail = f"From its FEN, {' '.join(differing[:20])} differ."
            yield probe.disagreement("consistency", rule, detail, fault_in_reading(probe, fen))


def _hides_a_keyed_clock(probe: Probe) -> bool:
    """A count takes the clock's place in a FEN."""
    return bool(probe.state.count) and probe.state.clock >= _KEYED_CLOCK


def _twins(probe: Probe) -> Iterator[tuple[str, str]]:
    """The FENs of positions that differ from this one in a single part."""
    state = probe.state
    twins = {"side to move": replace(state, turn=state.turn.other)} if not state.en_passant else {}
    for right in () if state.gates else state.castling:
        others = tuple(each for each in state.castling if each != right)
        twins[f"castling right {right.letter}"] = replace(state, castling=others)
    if state.en_passant:
        twins["en passant square"] = replace(state, en_passant=())
    if state.hand:
        twins["hands"] = replace(state, hand=state.hand[1:])
    if state.checks:
        twins["checks to give"] = replace(state, checks=(state.checks[0] + 1, state.checks[1]))
    for part, twin in twins.items():
        yield part, probe.referee.fen(twin)


class TakeBackCheck(BuildCheck):
    name, counts = "take-back", "moves made and taken back"

    def run(self, case: Case, coverage: Coverage) -> Iterator[Disagreement]:
        coverage.compared[self.name] += len(case.children) + bool(case.probe.before)
        suspects = [case.probe]
        if case.children and self._trace(case.base, case.children):
            suspects += case.children
        for probe in suspects:
            if probe.before and (trace := self._trace(probe.before, [probe])):
                rule = f"{_RESTORES} {last_move_in_words(probe)}, it does not."
                yield probe.disagreement("consistency", rule, trace)

    def _trace(self, probe: Probe, children: list[Probe]) -> str:
        """Each move is made twice, since what a FEN does not show may still change the second time."""
        moves = [child.last_move for child in children]
        before, after = self.build.xboard.after_taking_back(probe.last(0), moves * 2)
        return f"It leaves {after.fen} with the key {after.key}, for {before.key}." if after != before else ""
