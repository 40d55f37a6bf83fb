"""A survey: each rule set's start is solved if it can be, and then its four runs are played."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from msgspec import structs

from harness.analysis.faults import solved_start, unwinnable_start
from harness.analysis.ranking import clear_losers
from harness.analysis.run import Run, load_runs
from harness.analysis.survey import EQUAL, EQUAL_LOW, ODDS, ODDS_PER_GAME, SKILL, contender_of, low_budget
from harness.arena.books import Opening, SoundOpening, pair_seed
from harness.arena.loop import ScheduledGame
from harness.counts import MAX_GAMES
from harness.diff.editing import removable, without
from harness.errors import InputError
from harness.experiments.games import play_run
from harness.experiments.quick_solution import solve_start
from harness.experiments.setup import Setup
from harness.game import Game
from harness.players.player import Player
from harness.rules import Line, Variant, general_referee
from harness.store.specs import SolveSpec, SurveySpec
from harness.store.surveys import SurveyEntry, write_entries

#: A survey looks for clear losers after so many games between equals, and whenever they have doubled.
FIRST_LOOK = 40
#: A solved rule set gets no more than these, beside one that is not solved.
GAMES_WHEN_SOLVED = 10

log = logging.getLogger(__name__)


def survey(rule_sets: Mapping[SurveySpec, SurveyEntry], setup: Setup, games: int) -> list[Path]:
    """Each spec is that of the games between equals at the higher budget. Returns every run's folder."""
    entries, folders, solved = dict(rule_sets), [], []
    for spec in rule_sets:
        folder, line = solve_start(spec.variant, setup)
        own = [folder] if folder else []
        folders += own
        if solved_start(spec.variant, load_runs(own, SolveSpec), line) or unwinnable_start(spec.variant):
            solved.append(spec)
        entries[spec] = structs.replace(entries[spec], line=tuple(line))
    write_entries(setup.destination.parent, list(entries.values()))
    deserved = _games_deserved([spec for spec in rule_sets if spec not in solved], setup, games)
    when_solved = min(games, GAMES_WHEN_SOLVED) if deserved else games
    for spec in rule_sets:
        runs = list(_four_runs(spec, setup, deserved.get(spec, when_solved)))
        folders += [run.folder for run in runs]
        entries[spec] = structs.replace(entries[spec], dropped=len(runs[0].games) < games)
    write_entries(setup.destination.parent, list(entries.values()))
    return folders


def _games_deserved(rule_sets: Sequence[SurveySpec], setup: Setup, games: int) -> dict[SurveySpec, int]:
    """Play between equals in stages. Only a stage's own games decide, so a resumed survey drops the same.

    The games that the losers give up are shared by the rest, unless one alone is left and has won.
    """
    deserved, left, stage = dict.fromkeys(rule_sets, games), list(rule_sets), FIRST_LOOK
    while stage < games and len(left) > 1:
        contenders = [
            contender_of(spec.variant, _between_equals(spec, setup, stage).games[:stage]) for spec in left
        ]
        for spec in (left[place] for place in sorted(clear_losers(contenders))):
            log.info("%s is a clear loser after %d games, and gets no more.", spec.variant, stage)
            deserved[spec] = stage
        left, stage = [spec for spec in left if deserved[spec] == games], 2 * stage
    if len(left) > 1 and (extra := sum(games - each for each in deserved.values()) // len(left)):
        share = min(games + extra, MAX_GAMES // ODDS_PER_GAME)
        log.info("The other %d rule sets share those games, and get %d each.", len(left), share)
        deserved |= dict.fromkeys(left, share)
    return deserved


def _between_equals(spec: SurveySpec, setup: Setup, games: int) -> Run[SurveySpec]:
    """These games find the openings for the other runs."""
    player = setup.searcher(spec.variant, spec.nodes)
    openings = (SoundOpening(player, pair_seed(spec.seed, n)) for n in range(games))
    return _play(spec, setup, EQUAL, ((opening, player, player) for opening in openings))


def _four_runs(spec: SurveySpec, setup: Setup, games: int) -> Iterator[Run[SurveySpec]]:
    variant, tenth = spec.variant, low_budget(spec.nodes)
    high, low = setup.searcher(variant, spec.nodes), setup.searcher(variant, tenth)
    yield (equal := _between_equals(spec, setup, games))
    lines = [game.opening_line for game in equal.games[:games]]
    yield _play(spec, setup, EQUAL_LOW, ((line, low, low) for line in lines))
    seatings = (high, low), (low, high)
    yield _play(spec, setup, SKILL, ((line, *seats) for line in lines[: games // 2] for seats in seatings))
    quick, numbers = setup.searcher(variant, tenth, keep_hash=True), range(ODDS_PER_GAME * games)
    odds = (_at_odds(variant, lines[n // ODDS_PER_GAME], Random(f"{spec.seed} odds {n}")) for n in numbers)
    yield _play(spec, setup, ODDS, ((line, quick, quick) for line in odds))


def _play(
    spec: SurveySpec, setup: Setup, part: str, pairings: Iterable[tuple[Opening, Player, Player]]
) -> Run[SurveySpec]:
    scheduled = [ScheduledGame(number, spec.variant, *each) for number, each in enumerate(pairings)]
    return play_run(structs.replace(spec, part=part), setup, scheduled)


def _at_odds(variant: Variant, opening: Line, rng: Random) -> Line:
    """The end of the opening with a few pieces gone. Each sort of piece is as likely to go as any other."""
    fen, referee = Game.from_line(variant, opening).fen(), general_referee(variant)
    state, by_code = referee.fens.parse(fen)[0], dict[str, list[int]]()
    for number in removable(referee, fen):
        if (code := (state.board + state.hand)[number]) in referee.pieces:
            by_code.setdefault(code, []).append(number)
    for _ in range(20 if by_code else 0):
        gone = {rng.choice(squares) for squares in rng.choices(list(by_code.values()), k=rng.randint(2, 6))}
        try:
            if not (game := Game(variant, without(referee, fen, gone))).outcome():
                return game.line()
        except InputError:
            continue
    return opening
