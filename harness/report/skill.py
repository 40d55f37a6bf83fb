"""What the tournaments of a game of chance say to the question: does skill decide?"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from harness.analysis.statistics import wilson
from harness.report.text.match import share
from harness.report.tournaments import Tournament

#: Skill decides if the strongest player surely takes more than this of the decided games from the weakest.
DECISIVE = 0.75


def skill_headline(tournament: Tournament) -> str:
    wins, losses, _ = _score(tournament, tournament.players[-1], tournament.players[0])
    low, high = wilson(wins, wins + losses) if wins + losses else (0, 1)
    if low > DECISIVE:
        return "Skill decides"
    if high < DECISIVE:
        return "Skill counts for little"
    return "Skill counts" if low > 1 / 2 else "Too few decided games to tell whether skill counts"


def widest_gap(tournament: Tournament) -> str:
    """How the strongest player fares against the weakest."""
    strongest, weakest = tournament.players[-1], tournament.players[0]
    wins, losses, draws = _score(tournament, strongest, weakest)
    result = f"Against {weakest}, {strongest} won {wins:,}, lost {losses:,} and drew {draws:,}"
    if not (decided := wins + losses):
        return f"{result}."
    low, high = wilson(wins, decided)
    return f"{result}: {wins / decided:.0%} of the decided games (95% interval {low:.0%} to {high:.0%})."


def skill_grounds(tournaments: Sequence[Tournament]) -> Iterator[tuple[str, str]]:
    """The first tournament gives the verdict, and the others are set beside it."""
    first, *others = tournaments
    yield "Level by level", _levels(first)
    yield "Draws", _draws(first)
    if all(match["from_start"] for match in first.matches):
        red, black = (sum(match[side] for match in first.matches) for side in ("red", "black"))
        yield "First mover", f"{red:,} wins to {black:,} over all pairings: {share(red, red + black)}."
    for other in others:
        title = f"Flip bonus {other.bonus}" if other.seed == first.seed else f"Seed {other.seed}"
        yield title, f"{skill_headline(other)}. {_levels(other)} {_draws(other)}"


def _score(tournament: Tournament, player: str, opponent: str) -> tuple[int, int, int]:
    return tournament.score(player, opponent) or (0, 0, 0)


def _levels(tournament: Tournament) -> str:
    steps = []
    for low, high in pairwise(tournament.players):
        wins, losses, _ = _score(tournament, high, low)
        steps.append(f"{high} against {low} {wins:,}-{losses:,}, {share(wins, wins + losses)}")
    return f"Wins and losses: {'; '.join(steps)}."


def _draws(tournament: Tournament) -> str:
    matches = tournament.matches
    games, draws = (sum(match[key] for match in matches) for key in ("games", "draws"))
    turns, flips = (
        sum(match[key]["mean"] * match["games"] for match in matches) / games for key in ("turns", "flips")
    )
    average = f"{flips:.0f} flips in {turns:.0f} turns"
    return f"{draws / games:.0%} of {games:,} games were drawn. The average game had {average}."
