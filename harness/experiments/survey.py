"""The four runs that survey one rule set."""

from collections.abc import Iterable, Iterator
from random import Random

from msgspec import structs

from harness.analysis.run import Run
from harness.analysis.survey import EQUAL_LOW, ODDS, ODDS_PER_GAME, SKILL, low_budget
from harness.arena.books import Opening, SoundOpening, pair_seed
from harness.arena.loop import ScheduledGame
from harness.diff.editing import removable, without
from harness.errors import InputError
from harness.experiments.games import play_run
from harness.experiments.setup import Setup
from harness.game import Game
from harness.players.player import Player
from harness.rules import Line, Variant, general_referee
from harness.store.specs import SurveySpec


def survey(spec: SurveySpec, setup: Setup, games: int) -> Iterator[Run[SurveySpec]]:
    """`spec` is that of the games at the higher budget. They find the openings for the others."""
    variant, tenth = spec.variant, low_budget(spec.nodes)
    high, low = setup.searcher(variant, spec.nodes), setup.searcher(variant, tenth)

    def play(part: str, pairings: Iterable[tuple[Opening, Player, Player]]) -> Run[SurveySpec]:
        scheduled = [ScheduledGame(number, variant, *each) for number, each in enumerate(pairings)]
        return play_run(structs.replace(spec, part=part), setup, scheduled)

    openings = (SoundOpening(high, pair_seed(spec.seed, n)) for n in range(games))
    yield (equal := play(spec.part, ((opening, high, high) for opening in openings)))
    lines = [game.opening_line for game in equal.games[:games]]
    yield play(EQUAL_LOW, ((line, low, low) for line in lines))
    seatings = (high, low), (low, high)
    yield play(SKILL, ((line, *seats) for line in lines[: games // 2] for seats in seatings))
    quick, numbers = setup.searcher(variant, tenth, keep_hash=True), range(ODDS_PER_GAME * games)
    odds = (_at_odds(variant, lines[n // ODDS_PER_GAME], Random(f"{spec.seed} odds {n}")) for n in numbers)
    yield play(ODDS, ((line, quick, quick) for line in odds))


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
