"""A rule set's figures, from the games of a survey. docs/survey.md defines each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from scipy.special import stdtrit

from harness.analysis.faults import SolvedStart, find_faults, unwinnable_start
from harness.analysis.pairs import Score
from harness.analysis.piece_values import PieceValues, Sample, fit_piece_values
from harness.analysis.ranking import Contender, weaker_side_wins
from harness.analysis.statistics import Estimate, share
from harness.analysis.tally import Tally, endings
from harness.analysis.transpositions import Played, different, different_pairs, originals
from harness.game import Game
from harness.rules import Side, Variant, general_referee
from harness.rules.general.pieces import kind_name
from harness.rules.stanza.pieces import PAWN, SHOGI_PAWN, SOLDIER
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
    #: The games that it counts: for a share of wins or draws, just those.
    ids: Sequence[int] = ()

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
    solved: SolvedStart | None
    contender: Contender
    #: By their keys in the JSON.
    figures: dict[str, Figure]
    #: The games with each ending, commonest first.
    endings: dict[str, list[int]]
    piece_values: PieceValues
    piece_names: dict[str, str]
    #: By part, the games that the piece values rest on.
    piece_games: dict[str, list[int]]
    endgames: list[Endgame]

    @property
    def estimates(self) -> dict[str, Estimate | None]:
        return {key: figure.estimate for key, figure in self.figures.items()}

    @property
    def repeated_games(self) -> int:
        return self.contender.played - self.contender.tally.games


def low_budget(nodes: int) -> int:
    return nodes // 10


def survey_of(
    variant: Variant, nodes: int, parts: Mapping[str, Sequence[GameRecord]], solved: SolvedStart | None = None
) -> SurveyFigures:
    every = {
        part: [(record, replay(record, variant)) for record in parts.get(part, ())]
        for part in (EQUAL, EQUAL_LOW, SKILL, ODDS)
    }
    counted = {part: different(every[part]) for part in (EQUAL, EQUAL_LOW, ODDS)}
    equal, low = ([record for record, _ in counted[part]] for part in (EQUAL, EQUAL_LOW))
    skill = different_pairs(every[SKILL])
    figures = {
        "weaker_side_wins": _weaker_side_wins(equal),
        **_results(equal, ""),
        **_results(low, "_low"),
        "skill": Figure(Score.of_a(skill, deterministic=False).elo(), len(skill), _ids(skill)),
        **_course_of_play(counted[EQUAL]),
    }
    is_ever_won = any(record.winner for part in (EQUAL, EQUAL_LOW, SKILL) for record in parts.get(part, ()))
    solved = solved if is_ever_won else unwinnable_start(variant) or solved
    played, tally = len(every[EQUAL]), Tally.of(equal)
    never_won = not is_ever_won and len(equal) + len(low) + len(skill) >= FEWEST_GAMES
    estimates = {key: figure.estimate for key, figure in figures.items()}
    faults = find_faults(solved, estimates, tally.games, played, never_won=never_won)
    values, piece_games = _piece_values(variant, counted, originals(every[EQUAL]))
    return SurveyFigures(
        variant=variant,
        nodes=nodes,
        solved=solved,
        contender=Contender(tally, played, faults),
        figures=figures,
        endings={reason: [each.id for each in equal if each.reason == reason] for reason in endings(equal)},
        piece_values=values,
        piece_names={each: kind_name(variant.rules, variant.rules.scope.kind(each)) for each in values.elo},
        piece_games=piece_games,
        endgames=_endgames(counted[EQUAL]),
    )


def contender_of(variant: Variant, games: Sequence[GameRecord]) -> Contender:
    """Of a rule set that is not solved, from the games between equals alone, while a survey is under way."""
    equal = [record for record, _ in different([(record, replay(record, variant)) for record in games])]
    estimates = {key: figure.estimate for key, figure in _results(equal, "").items()}
    estimates["plies"] = _ratio([(len(record.moves), 1) for record in equal]).estimate
    return Contender(Tally.of(equal), len(games), find_faults(None, estimates, len(equal), len(games)))


def _ids(games: Iterable[GameRecord]) -> list[int]:
    return [game.id for game in games]


def _weaker_side_wins(games: Sequence[GameRecord]) -> Figure:
    fewer = min((_ids(game for game in games if game.winner is side) for side in reversed(Side)), key=len)
    return Figure(weaker_side_wins(Tally.of(games)) if games else None, len(games), fewer)


def _results(games: Sequence[GameRecord], suffix: str) -> dict[str, Figure]:
    draws = share(Counter((float(not game.winner), 1) for game in games), 1) if games else None
    score = share(Counter((_SCORES[game.winner], 1) for game in games), 1) if games else None
    return {
        f"draw_rate{suffix}": Figure(draws, len(games), _ids(game for game in games if not game.winner)),
        f"red_score{suffix}": Figure(score, len(games), _ids(games)),
    }


def _course_of_play(played: Sequence[Played]) -> dict[str, Figure]:
    records = [record for record, _ in played]
    choices = [[len(game.referee.legal_moves(state)) for state in game.states[:-1]] for _, game in played]
    leads = [_leads(record, game, counts) for (record, game), counts in zip(played, choices, strict=True)]
    decided = {
        record.id: _decided_at(each, record) / len(record.moves)
        for each, record in zip(leads, records, strict=True)
        if record.winner and record.moves
    }
    figures = {
        "plies": _ratio([(len(record.moves), 1) for record in records]),
        "branching": _ratio([(sum(counts), len(counts)) for counts in choices]),
        "forced_share": _ratio([(counts.count(1), len(counts)) for counts in choices], most=1),
        "decided_at": _ratio([(each, 1) for each in decided.values()], most=1),
        "comebacks": _ratio([(_lead_changes(each), 1) for each in leads]),
    }
    return {
        key: replace(figure, ids=list(decided) if key == "decided_at" else _ids(records))
        for key, figure in figures.items()
    }


def _piece_values(
    variant: Variant, counted: Mapping[str, Sequence[Played]], openings: Mapping[int, int]
) -> tuple[PieceValues, dict[str, list[int]]]:
    """`openings` gives one number to those that transpose into one another."""
    games = [(part, record, game) for part, played in counted.items() for record, game in played]
    samples = []
    for part, record, game in games:
        number = record.id // ODDS_PER_GAME if part == ODDS else record.id
        samples.append(_sample(record, game, openings.get(number, number)))
    pawns = [letter for kind, letter in variant.rules.letters.items() if kind in (PAWN, SHOGI_PAWN, SOLDIER)]
    values = fit_piece_values(samples, pawns)
    used = [games[place] for place in values.used]
    return values, {part: _ids(record for own, record, _ in used if own == part) for part in counted}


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


def _endgames(played: Sequence[Played]) -> list[Endgame]:
    by_material: defaultdict[str, list[GameRecord]] = defaultdict(list)
    for record, game in played:
        armies = (army.elements() for army in _armies(game, -1).values())
        letters = ("".join(sorted(army, key=lambda each: (each != "k", each))) for army in armies)
        by_material[" v ".join(each.upper() or "-" for each in letters)].append(record)
    commonest = sorted(by_material.items(), key=lambda item: (-len(item[1]), len(item[0])))[:ENDGAMES]
    return [Endgame(material, _ids(games), Tally.of(games)) for material, games in commonest]
