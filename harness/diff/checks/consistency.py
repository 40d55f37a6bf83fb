"""That a position is the same however it was reached, and after moves were made and taken back."""

from collections.abc import Iterator
from dataclasses import replace

from harness.diff.checks.check import BuildCheck, Coverage
from harness.diff.explanations import last_move_in_words
from harness.diff.known_faults import fault_in_key, fault_in_omission, fault_in_reading
from harness.diff.probe import Case, Probe
from harness.engine.agreement import Disagreement
from harness.rules.lines import Line

#: From here on, the engine mixes the clock into the key.
_KEYED_CLOCK = 14


class Consistency(BuildCheck):
    name, counts = "consistency", "hash keys compared, between a position that was played to and one set up"
    kinds = ("consistency",)

    def run(self, case: Case, coverage: Coverage) -> Iterator[Disagreement]:
        probes, engine = [case.probe, *case.children], self.build.engine
        played = self.build.snapshots(probes)
        twins = dict(_twins(case.probe))
        set_up = engine.snapshots([*(Line(each.fen) for each in played), *map(Line, twins.values())])
        for probe, by_moves, by_fen in zip(probes, played, set_up, strict=False):
            coverage.compared[self.name] += 1
            if by_moves.fen != by_fen.fen:
                rule = "The engine must read a FEN of its own as the position that it wrote it for."
                detail = f"It reads {by_moves.fen} as {by_fen.fen}"
                found = probe.disagreement("consistency", rule, detail)
                yield replace(found, fault=fault_in_reading(probe, by_moves.fen))
            elif by_moves.key != by_fen.key and not _hides_a_keyed_clock(probe):
                rule = f"A position has one hash key. {last_move_in_words(probe)}, it is not that of the FEN."
                found = probe.disagreement(
                    "consistency", rule, f"It is {by_moves.key}, and not {by_fen.key}."
                )
                yield replace(found, fault=fault_in_key(probe, by_moves.key, self.build))
        for part, twin in zip(twins, set_up[len(probes) :], strict=True):
            if twin.fen == twins[part] and twin.key == set_up[0].key:
                rule = f"Different positions have different hash keys, but the key leaves out the {part}."
                found = case.probe.disagreement("consistency", rule, f"It is also that of {twin.fen}")
                yield replace(found, fault=fault_in_omission(case.probe, part))
        yield from self._moves(case.probe, played[0].fen)

    def _moves(self, probe: Probe, fen: str) -> Iterator[Disagreement]:
        """A FEN does not show that the last moves were passes, or castling that has won."""
        if not (probe.before and probe.moves):
            return
        by_moves, by_fen = self.build.engine.views([probe.line, Line(fen)])
        if differing := sorted(by_moves.moves ^ by_fen.moves):
            rule = "A position has the same moves however it was reached."
            found = probe.disagreement(
                "consistency", rule, f"From its FEN, {' '.join(differing[:20])} differ."
            )
            yield replace(found, fault=fault_in_reading(probe, fen))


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


class TakeBack(BuildCheck):
    name, counts, kinds = "take-back", "moves made and taken back", ("consistency",)

    def run(self, case: Case, coverage: Coverage) -> Iterator[Disagreement]:
        coverage.compared[self.name] += len(case.children) + bool(case.probe.before)
        suspects = [case.probe]
        if case.children and self._trace(case.base, case.children):
            suspects += case.children
        for probe in suspects:
            if probe.before and (trace := self._trace(probe.before, [probe])):
                rule = (
                    f"Taking a move back must restore the position. {last_move_in_words(probe)}, it does not."
                )
                yield probe.disagreement("consistency", rule, trace)

    def _trace(self, probe: Probe, children: list[Probe]) -> str:
        """Each move is made twice, since what a FEN does not show may still change the second time."""
        moves = [child.line.moves[-1] for child in children]
        before, after = self.build.xboard.after_taking_back(probe.last(0), moves * 2)
        return f"It leaves {after.fen} with the key {after.key}, for {before.key}." if after != before else ""
