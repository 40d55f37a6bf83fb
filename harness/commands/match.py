"""Play A against B, with seats swapped in each pair of games. More players make a round robin.

A player is random, engine:NODES, engine:NODES:PATH, learned:NODES, learned:NODES:DIR, or in flipxiangqi
easy, normal or hard. An engine may also have settings: engine:tc=10+0.1,name=new,cmd=PATH,option.Hash=16, or
nodes, depth or movetime for tc.

Two engines get random openings that a short search finds level, unless told otherwise. Others begin at the
start.
"""

from dataclasses import replace
from itertools import combinations

from harness.commands.options import argument, flag
from harness.commands.pairings import PLAYER, MatchResult, Pair, Pairings, TournamentResult
from harness.errors import InputError, OptionError
from harness.players.spec import PlayerSpec
from harness.store.folders import require_ours
from harness.store.specs import versus


class Match(Pairings[MatchResult | TournamentResult]):
    a: PlayerSpec = argument(PLAYER)
    b: PlayerSpec = argument(PLAYER)
    others: tuple[PlayerSpec, ...] = argument(PLAYER, required=False, multiple=True)
    gauntlet: bool = flag("With three players or more, play only A against each of the others.")

    @property
    def pairs(self) -> list[Pair]:
        if self.gauntlet:
            return [(self.a, other) for other in (self.b, *self.others)]
        return list(combinations((self.a, self.b, *self.others), 2))

    def run(self) -> MatchResult | TournamentResult:
        if not self.others:
            return self.match_result(*self.play(self.setup))
        names = versus(player.name for player in (self.a, self.b, *self.others))
        require_ours(folder := self.out or self.destination.parent / f"tournament-{self.rules.slug}-{names}")
        runs = self.play(replace(self.setup, destination=self.setup.destination.below(folder)))
        title = f"{'Gauntlet' if self.gauntlet else 'Round robin'} in {self.rules}"
        return self.tournament_result(title, runs, folder).saved()

    def check(self) -> None:
        if self.gauntlet and not self.others:
            raise OptionError("{gauntlet} needs three players or more")
        if self.others and len({self.a, self.b, *self.others}) < 2 + len(self.others):
            raise InputError("a player is named twice. To let it meet itself, give each a name=")
        super().check()
