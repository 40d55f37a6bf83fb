"""Sample positions from random play.

They are printed, or added to FILE. Its own entries stay, and its earlier samples are replaced.
"""

from pathlib import Path

from harness.commands import options
from harness.commands.base import Result, omissible
from harness.commands.shared import WithRules, WithSeed
from harness.diff.positions import SET_SIZE, topped_up
from harness.store.disk import write_whole


class PositionsResult(Result):
    #: The samples, as entries of a position file.
    positions: list[str]
    file: Path | None = omissible()


class Positions(WithRules[PositionsResult], WithSeed[PositionsResult]):
    file: Path | None = options.argument(options.target("FILE"), required=False)
    count: int = options.option(options.count(1, 100_000), "Entries in all.", str(SET_SIZE))

    def run(self) -> PositionsResult:
        existing = self.file if self.file and self.file.exists() else None
        content, samples = topped_up(existing, self.rules, self.seed or 0, self.count)
        if self.file:
            write_whole(self.file, content)
        text = "" if self.file else content.decode().rstrip()
        return PositionsResult(positions=list(map(str, samples)), file=self.file, text=text)
