"""A tournament: a match for every pairing of some players, each against itself included."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

from harness.arena.entrants import Entrant
from harness.arena.setup import Setup
from harness.counts import plural
from harness.plans.steps import Result, Step
from harness.plans.steps.matches import DEFAULT_GAMES, MatchStep
from harness.report.text.match import PAIRING_NOTE, crosstable, pairing_rows
from harness.report.text.table import paragraphs, table
from harness.store.disk import write_whole


@dataclass(frozen=True)
class TournamentStep(Step):
    name = "tournament"
    plays_games = True

    #: Weakest first, so that A is the stronger player of each match.
    players: tuple[Entrant, ...]
    games: int = DEFAULT_GAMES
    flip_bonus: int | None = None

    def _matches(self) -> list[MatchStep]:
        pairings = combinations_with_replacement(dict.fromkeys(self.players), 2)
        return [MatchStep(a, b, self.games, flip_bonus=self.flip_bonus) for b, a in pairings]

    @property
    def needs_gate(self) -> bool:
        return any(match.needs_gate for match in self._matches())

    def check(self, setup: Setup) -> None:
        for match in self._matches():
            match.check(setup)

    def outline(self, setup: Setup) -> tuple[str, float]:
        matches = self._matches()
        words = (
            f"{plural(len(matches), 'match', 'matches')} of {plural(self.games, 'game')}{self._bonus_words}"
        )
        return words, sum(match.outline(setup)[1] for match in matches)

    @property
    def _bonus_words(self) -> str:
        return "" if self.flip_bonus is None else f", with a flip bonus of {self.flip_bonus}"

    def run(self, setup: Setup) -> Result:
        matches = [match.run(setup).to_json() for match in self._matches()]
        heading = f"Tournament in {setup.variant}: {plural(self.games, 'game')} a pairing{self._bonus_words}"
        text = paragraphs(heading, crosstable(matches), table(*pairing_rows(matches)), PAIRING_NOTE)
        bonus = "" if self.flip_bonus is None else f"-bonus-{self.flip_bonus}"
        folder = setup.destination.parent
        write_whole(folder / f"crosstable-{setup.variant.slug}{bonus}.txt", text + "\n")
        scores = (f"{m['a']}-{m['b']} {m['wins']}-{m['losses']}" for m in matches if m["a"] != m["b"])
        return Result(
            {"matches": matches}, text, folder, headline=f"Wins{self._bonus_words}: {', '.join(scores)}."
        )
