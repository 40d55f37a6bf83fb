"""Who is compared with whom, and what a party can be asked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from harness.diff.probe import Probe
from harness.engine.agreement import party_names
from harness.engine.replies import View
from harness.engine.spec import EngineSpec
from harness.engine.vetting import EngineIdentity
from harness.notation.san import san
from harness.rules import Value, Variant
from harness.rules.perft import perft


@dataclass(frozen=True)
class Parties:
    """Our own referee always supplies the positions."""

    variant: Variant
    engine: EngineSpec
    #: The rules that the engine is given.
    engine_variant: Variant
    #: A user's own rules, or their address, in the referee's place.
    rules: object = None
    #: A program in the engine's place.
    program: str | None = None
    #: How the engine must search, where another machine supplies it.
    identity: EngineIdentity | None = None
    #: What a user's code calls Red's back rank, if that is not to be detected.
    first_rank: int | None = None
    #: Which of its outcomes are compared: `all`, `mates` or `none`.
    endings: str = "all"
    #: An earlier build. What it gets wrong too is known, and no failure.
    baseline: EngineSpec | None = None

    @property
    def has_own(self) -> bool:
        return self.rules is not None or self.program is not None

    @property
    def names(self) -> tuple[str, str]:
        return party_names(self.rules is not None, self.program is not None)


class Party:
    """The built-in referee. The other parties override what they answer for themselves.

    Any answer but `views` may raise Declined.
    """

    #: Its name in a summary.
    title = "the built-in referee"
    #: Whether its results take a game's earlier positions into account.
    knows_history = True

    def lacks(self, check: str) -> str:
        """Why it cannot answer the check of that name, if it cannot."""
        return ""

    def views(self, probes: Sequence[Probe]) -> Sequence[View | None]:
        """The legal moves of each position, or None for one that it declines."""
        return [View.of(probe.fen, Counter(probe.moves)) for probe in probes]

    def perft(self, probe: Probe, depth: int, children: Sequence[Probe]) -> Mapping[str, int]:
        """The lines `depth` plies long, by first move. It may leave out the moves that lead to no child."""
        return {child.last_move: perft(probe.referee, child.state, depth - 1) for child in children}

    def fens(self, probes: Sequence[Probe]) -> Sequence[str | None]:
        """Each position as it writes it, having made the line's last move itself."""
        return [probe.fen for probe in probes]

    def result(self, probe: Probe) -> Value:
        return probe.result

    def san(self, probe: Probe, move: str) -> str:
        return san(probe.referee, probe.state, move)
