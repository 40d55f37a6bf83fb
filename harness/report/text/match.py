"""A match's figures in words."""

from collections import ChainMap, Counter
from collections.abc import Iterator, Mapping

from harness.analysis.pairs import DRAW, LOSS, WIN, points_of_a
from harness.analysis.scoring import MatchSummary, PairCount, SprtState
from harness.analysis.sprt import SPRT_BOUND
from harness.analysis.statistics import Estimate, elo
from harness.counts import plural
from harness.report.terms import TURNS
from harness.report.text.layout import wrapped
from harness.rules import SideNames
from harness.store.records import ADJUDICATED_DRAW, ADJUDICATED_WIN, CRASH, TABLEBASE, TIME_OUT, GameRecord

_FORFEITS = {TIME_OUT: "on time", CRASH: "by crashing"}


def score_line(summary: MatchSummary) -> str:
    return (
        f"{summary.a} against {summary.b}: {plural(summary.wins, 'win')}, "
        f"{plural(summary.losses, 'loss', 'losses')}, {plural(summary.draws, 'draw')} "
        f"({summary.draws / summary.games:.1%} drawn)."
    )


def elo_line(summary: MatchSummary) -> str:
    elo, pairs = summary.elo, plural(sum(summary.pairs), "pair")
    if not elo:
        return "Elo needs a whole pair of games."
    if elo["high"] is None or elo["low"] is None:
        bound = f"above {elo['low']:+.0f}" if elo["high"] is None else f"below {elo['high']:+.0f}"
        return f"Elo {bound} (95%, from {pairs}); a clean sweep gives no other bound."
    return f"Elo {elo['value']:+.0f} (95% interval {elo['low']:+.0f} to {elo['high']:+.0f}, from {pairs})."


def colour_line(summary: MatchSummary, sides: SideNames) -> str:
    if not summary.red_share_interval:
        return "No game was decided."
    low, high = summary.red_share_interval
    from_openings = "The games began from openings, so this is no first-mover result."
    meaning = "Every game began at the start position." if summary.from_start else from_openings
    joint = ". With repeated games counted once," if summary.repeated_games else ":"
    return (
        f"{sides.red} won {summary.red:,} and {sides.black} {summary.black:,}{joint} {sides.red} took "
        f"{summary.red_share:.1%} of the decided games (95% interval {low:.1%} to {high:.1%}). {meaning}"
    )


def sprt_line(sprt: SprtState) -> str:
    verdict = {"H1": f"accepts {sprt['elo1']:+g}", "H0": f"accepts {sprt['elo0']:+g}", None: "is undecided"}
    kind = "normalised Elo" if sprt["model"] == "normalised" else "Elo"
    return (
        f"The SPRT of {kind} {sprt['elo0']:+g} against {sprt['elo1']:+g} {verdict[sprt['verdict']]}: "
        f"LLR {sprt['llr']:.2f}, with bounds at {-sprt['bound']:.2f} and {sprt['bound']:.2f}."
    )


def condition_lines(*matches: MatchSummary) -> Iterator[str]:
    """What a reader must know of how the games were played."""
    endings = sum((Counter(each.endings) for each in matches), Counter[str]())
    if not all(each.repeatable for each in matches):
        yield "Games with a clock, threads, unusual options or another engine cannot be repeated exactly."
    for margin in {each.time_margin for each in matches} - {None}:
        yield f"{plural(endings[TIME_OUT], 'game')} ended on time, with a margin of {margin} ms."
    if adjudicated := endings[ADJUDICATED_WIN] + endings[ADJUDICATED_DRAW]:
        yield f"The engines' scores, and not the rules, ended {plural(adjudicated, 'game')}."
    if endings[TABLEBASE]:
        yield f"Endgame tables ended {plural(endings[TABLEBASE], 'game')}. They are computed, not proven."
    for name, hashes in ChainMap(*(each.eval_files for each in matches)).items():
        yield f"{name} evaluates with the net {' and '.join(each[:8] for each in hashes)}."
    for name, checks in ChainMap(*(each.unchecked for each in matches)).items():
        unchecked = f"these checks were not made: {', '.join(checks)}"
        yield f"{name} is not Fairy-Stockfish. Each of its moves was refereed, but {unchecked}."


def forfeit_lines(name: str, forfeits: Mapping[str, int]) -> Iterator[str]:
    """Nothing, for a player that forfeited no game."""
    losses = [f"{plural(count, 'game')} {_FORFEITS[reason]}" for reason, count in forfeits.items() if count]
    if losses:
        yield f"{name} lost {' and '.join(losses)}."


def match_forfeit_lines(summary: MatchSummary) -> Iterator[str]:
    for seat, name in (("a", summary.a), ("b", summary.b)):
        label = f"{name} ({seat.upper()})" if summary.a == summary.b else name
        yield from forfeit_lines(label, summary.forfeits[seat])


def lengths(summary: MatchSummary) -> dict[str, dict[str, float]]:
    """By unit."""
    if summary.turns and summary.flips:
        return {"Turns": summary.turns, "Flips": summary.flips}
    return {"Plies": summary.plies}


def elo_words(estimate: Estimate) -> str:
    low, high = ("..." if each is None else f"{each:+.0f}" for each in (estimate.low, estimate.high))
    return f"{estimate.value:+.0f} ({low} to {high})"


def running_score(pairs: PairCount, games: Mapping[int, GameRecord]) -> str:
    """For a match in progress."""
    pairs.read_on(games)
    points = Counter(map(points_of_a, games.values()))
    words = [f"+{points[WIN]} -{points[LOSS]} ={points[DRAW]}"]
    if any(pairs.scores):
        words.append(f"Elo {elo_words(elo(pairs.scores))}")
    if pairs.sprt:
        words.append(f"LLR {pairs.llr:.2f} of {SPRT_BOUND:.2f}")
    return ", ".join(words)


def match_lines(summary: MatchSummary, sides: SideNames) -> list[str]:
    lines = [score_line(summary), elo_line(summary), colour_line(summary, sides)]
    if not summary.from_start:
        cause = "The opening, or luck," if "random" in (summary.a, summary.b) else "The opening"
        pairs = f"{summary.decided_by_opening} of {plural(sum(summary.pairs), 'pair')}"
        lines.append(f"{cause} decided {pairs}: the same colour won both games.")
    if summary.repeated_pairs:
        pairs = plural(summary.repeated_pairs, "pair")
        lines.append(f"{pairs} repeated an earlier one, which adds no evidence.")
    if summary.mirrored_pairs:
        lines.append(
            f"In {plural(summary.mirrored_pairs, 'pair')} the second game is the first again, "
            "and no new sample: the intervals count it once."
        )
    if summary.sprt:
        lines.append(sprt_line(summary.sprt))
    return [
        *lines,
        *condition_lines(summary),
        *match_forfeit_lines(summary),
        *(
            "{}: median {median:g}, from {min} to {max}.".format(unit, **spread)
            for unit, spread in lengths(summary).items()
        ),
        *([TURNS] if summary.turns else []),
        f"Endings: {', '.join(f'{reason} {count:,}' for reason, count in summary.endings.items())}.",
    ]


def match_text(summary: MatchSummary, sides: SideNames) -> str:
    return "\n".join(map(wrapped, match_lines(summary, sides)))
