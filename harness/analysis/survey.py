"""A rule set's figures, from the games of a survey. docs/survey.md defines each."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from scipy.special import stdtrit

from harness.analysis.pairs import different_games
from harness.analysis.piece_values import Sample, fit_piece_values
from harness.analysis.scoring import PairCount
from harness.analysis.statistics import Estimate, elo, share
from harness.analysis.tally import Tally, endings
from harness.game import Game
from harness.rules import Side, Variant, general_referee
from harness.rules.general.pieces import kind_name
from harness.store.records import GameRecord
from harness.store.replay import replay

#: The runs of a survey: equals at its budget, equals at a tenth, one against the other, and games at odds.
EQUAL, EQUAL_LOW, SKILL, ODDS = "equal", "equal-low", "skill", "odds"
#: The quick games at odds from each opening. They are there for the piece values.
ODDS_PER_GAME = 4
#: A figure from fewer games than this is marked.
FEWEST_GAMES = 20
#: The engine's centipawns that make a lead, and a win in sight.
LEAD, WINNING = 100, 300
MATE = 100_000
ENDGAMES = 5
#: What never happened in a sample may be expected this many times in it, at the end of a 95% interval.
UNSEEN = -math.log(0.025)

_SCORES = {Side.RED: 1.0, None: 0.5, Side.BLACK: 0.0}


@dataclass(frozen=True)
class Figure:
    #: None if no game bears on it.
    estimate: Estimate | None
    games: int

    @property
    def is_thin(self) -> bool:
        return self.games < FEWEST_GAMES


@dataclass(frozen=True)
class Endgame:
    material: str
    ids: list[int]
    tally: Tally


@dataclass(frozen=True)
class SurveyFigures:
    variant: Variant
    nodes: int
    #: By their keys in the JSON.
    figures: dict[str, Figure]
    repeated_games: int
    endings: dict[str, int]
    #: By FEN letter.
    piece_values: dict[str, Estimate]
    piece_names: dict[str, str]
    endgames: list[Endgame]


def low_budget(nodes: int) -> int:
    return nodes // 10


def survey_of(variant: Variant, nodes: int, parts: Mapping[str, Sequence[GameRecord]]) -> SurveyFigures:
    equal, low, odds = (different_games(parts.get(part, ())) for part in (EQUAL, EQUAL_LOW, ODDS))
    played = [(record, replay(record, variant)) for record in equal]
    choices = [[len(game.referee.legal_moves(state)) for state in game.states[:-1]] for _, game in played]
    leads = [_leads(record, game, counts) for (record, game), counts in zip(played, choices, strict=True)]
    won = ((each, record) for each, record in zip(leads, equal, strict=True) if record.winner)
    decided = [(_decided_at(each, record), len(record.moves)) for each, record in won]
    figures = {
        **_results(equal, ""),
        **_results(low, "_low"),
        "skill": _skill(parts.get(SKILL, ())),
        "plies": _ratio([(len(record.moves), 1) for record in equal]),
        "branching": _ratio([(sum(counts), len(counts)) for counts in choices]),
        "forced_share": _ratio([(counts.count(1), len(counts)) for counts in choices], most=1),
        "decided_at": _ratio([(ply / plies, 1) for ply, plies in decided if plies], most=1),
        "comebacks": _ratio([(_lead_changes(each), 1) for each in leads]),
    }
    samples = [
        *(_sample(record, game, record.id) for record, game in played),
        *(_sample(record, replay(record, variant), record.id) for record in low),
        *(_sample(record, replay(record, variant), record.id // ODDS_PER_GAME) for record in odds),
    ]
    values = fit_piece_values(samples)
    names = {letter: kind_name(variant.rules, variant.rules.scope.kind(letter)) for letter in values}
    repeated = len(parts.get(EQUAL, ())) - len(equal)
    return SurveyFigures(variant, nodes, figures, repeated, endings(equal), values, names, _endgames(played))


def _results(games: Sequence[GameRecord], suffix: str) -> dict[str, Figure]:
    draws = share(Counter((float(not game.winner), 1) for game in games), 1) if games else None
    score = share(Counter((_SCORES[game.winner], 1) for game in games), 1) if games else None
    return {f"draw_rate{suffix}": Figure(draws, len(games)), f"red_score{suffix}": Figure(score, len(games))}


def _skill(games: Sequence[GameRecord]) -> Figure:
    pairs = PairCount(deterministic=True)
    pairs.read_on({game.id: game for game in games})
    return Figure(elo(pairs.scores) if any(pairs.scores) else None, 2 * sum(pairs.scores))


def _ratio(games: Sequence[tuple[float, int]], most: float = math.inf) -> Figure:
    """The sum of one count over the sum of another, with an interval that takes games as independent.

    These figures have long tails, which a small sample misses. So each end of Student's interval is taken on
    a logarithmic scale, away from 0 and from `most`, where that puts it further out.
    """
    count, total = len(games), sum(size for _, size in games)
    if not total:
        return Figure(None, count)
    value = sum(amount for amount, _ in games) / total
    if count == 1:
        return Figure(Estimate(value, None, None), count)
    variance = sum((amount - value * size) ** 2 for amount, size in games) * count / (count - 1) / total**2
    margin = float(stdtrit(count - 1, 0.975)) * math.sqrt(variance)
    if margin < 1e-9:  # Every game was alike, and another kind may yet be this common.
        margin = UNSEEN / count * max(value, 1)
    low, high = value - margin, value + margin
    if value > 0:
        high = value * math.exp(min(margin / value, 10))
    if value < most < math.inf:
        low = most - (most - value) * math.exp(min(margin / (most - value), 10))
    return Figure(Estimate(value, max(low, 0), min(high, most)), count)


def _leads(record: GameRecord, game: Game, choices: Sequence[int]) -> list[tuple[int, int]]:
    """Each ply with its score for Red. A forced move is hardly searched, and is left out."""
    found = []
    for search in record.searches:
        unit, _, number = (search.score or "").partition(" ")
        if 0 < search.ply <= len(choices) and choices[search.ply - 1] > 1 and number.lstrip("-").isdecimal():
            score = int(number) if unit == "cp" else MATE if int(number) > 0 else -MATE
            found.append((search.ply, score if game.states[search.ply - 1].turn is Side.RED else -score))
    return found


def _decided_at(leads: Sequence[tuple[int, int]], record: GameRecord) -> int:
    """The ply from which the engine always saw the winner as winning."""
    sign, ply = 1 if record.winner is Side.RED else -1, len(record.moves)
    for earlier, score in reversed(leads):
        if sign * score < WINNING:
            break
        ply = earlier
    return ply


def _lead_changes(leads: Sequence[tuple[int, int]]) -> int:
    return sum(one != other for one, other in pairwise(score > 0 for _, score in leads if abs(score) >= LEAD))


def _armies(game: Game, ply: int) -> dict[Side, Counter[str]]:
    """Each side's pieces, those in hand included, by the letter of what they move like."""
    referee, state = general_referee(game.variant), game.states[ply]
    position = state if game.referee is referee else referee.fens.parse(game.referee.fen(state))[0]
    armies = {side: Counter[str]() for side in Side}
    for code, count in Counter(position.board + position.hand).items():
        if piece := referee.pieces.get(code):
            armies[piece.side][referee.rules.letters[piece.kind]] += count
    return armies


def _sample(record: GameRecord, game: Game, opening: int) -> Sample:
    """A position is quiet if the last move and the next two capture nothing. Every fourth is taken."""
    captures = list(map(game.referee.is_capture, game.states, game.moves))
    quiet = [ply for ply in range(len(captures) - 1) if not any(captures[max(ply - 1, 0) : ply + 2])]
    surpluses = []
    for armies in (_armies(game, ply) for ply in quiet[::4]):
        armies[Side.RED].subtract(armies[Side.BLACK])
        surpluses.append(armies[Side.RED])
    return Sample(_SCORES[record.winner], surpluses, opening)


def _endgames(played: Sequence[tuple[GameRecord, Game]]) -> list[Endgame]:
    by_material: defaultdict[str, list[GameRecord]] = defaultdict(list)
    for record, game in played:
        armies = (army.elements() for army in _armies(game, -1).values())
        letters = ("".join(sorted(army, key=lambda each: (each != "k", each))) for army in armies)
        by_material[" v ".join(each.upper() or "-" for each in letters)].append(record)
    commonest = sorted(by_material.items(), key=lambda item: (-len(item[1]), len(item[0])))[:ENDGAMES]
    return [Endgame(material, [game.id for game in games], Tally.of(games)) for material, games in commonest]
