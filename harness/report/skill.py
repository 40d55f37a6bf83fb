"""What the tournaments of a game of chance say to the question: does skill decide?"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from harness.analysis.pairs import Score
from harness.analysis.tournament import Tournament
from harness.counts import plural
from harness.report.text.crosstable import share
from harness.report.text.match import lengths

#: Skill decides if the strongest player surely takes more than this of the decided games from the weakest.
DECISIVE = 0.75


def skill_headline(tournament: Tournament) -> str:
    wins = tournament.result(tournament.players[-1], tournament.players[0]).share_of_wins
    low, high = (wins.low, wins.high) if wins else (0, 1)
    if low > DECISIVE:
        return "Skill decides"
    if high < DECISIVE:
        return "Skill counts for little"
    return "Skill counts" if low > 1 / 2 else "Too few decided games to tell whether skill counts"


def widest_gap(tournament: Tournament) -> str:
    """How the strongest player fares against the weakest."""
    strongest, weakest = tournament.players[-1], tournament.players[0]
    score = tournament.result(strongest, weakest)
    wins, losses, draws = score.counts
    result = f"Against {weakest}, {strongest} won {wins:,}, lost {losses:,} and drew {draws:,}"
    if not (won := score.share_of_wins):
        return f"{result}."
    return f"{result}: {won.value:.0%} of the decided games (95% interval {won.low:.0%} to {won.high:.0%})."


def skill_grounds(tournaments: Sequence[Tournament]) -> Iterator[tuple[str, str]]:
    """The first tournament gives the verdict, and the others are set beside it."""
    first, *others = tournaments
    yield "Level by level", _levels(first)
    yield "Luck", luck(first)
    yield "Draws", _draws(first)
    if all(match.from_start for match in first.matches):
        of_red = sum((each.of_red for each in first.pairings), Score())
        red, black, _ = of_red.counts
        yield "First mover", f"{red:,} wins to {black:,} over all pairings: {share(of_red)}."
    for other in others:
        title = f"Flip bonus {other.bonus}" if other.seed == first.seed else f"Seed {other.seed}"
        yield title, f"{skill_headline(other)}. {_levels(other)} {_draws(other)}"


def _levels(tournament: Tournament) -> str:
    steps = []
    for low, high in pairwise(tournament.players):
        score = tournament.result(high, low)
        wins, losses, _ = score.counts
        steps.append(f"{high} against {low} {wins:,}-{losses:,}, {share(score)}")
    return f"Wins and losses: {'; '.join(steps)}."


def luck(tournament: Tournament) -> str:
    alike, deals = tournament.same_winner
    words = (
        f"Every pairing met the same {plural(deals, 'order')} of the face-down pieces. "
        f"In {alike:,} of them, the same side won whoever played it."
    )
    is_decisive = alike > deals / 2
    return (
        f"{words} So the pairings are no separate samples, but much the same games again."
        if is_decisive
        else words
    )


def _draws(tournament: Tournament) -> str:
    matches = tournament.matches
    games, draws = sum(match.games for match in matches), sum(match.draws for match in matches)
    turns, flips = (
        sum(lengths(match)[unit]["mean"] * match.games for match in matches) / games
        for unit in ("Turns", "Flips")
    )
    average = f"{flips:.0f} flips in {turns:.0f} turns, counting both players'"
    return f"{draws / games:.0%} of {games:,} games were drawn. The average game had {average}."
