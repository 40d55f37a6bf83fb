"""Which games count, and that a match, its crosstable and its report agree on them."""

import re
from pathlib import Path

import pytest

from harness import load_variant
from harness.analysis.pairs import DRAW, LOSS, WIN, Score
from harness.analysis.run import Run
from harness.analysis.statistics import Z_AFTER_SPRT, elo
from harness.analysis.tournament import Tournament
from harness.report.text.crosstable import pairing_notes
from harness.report.text.match import match_forfeit_lines
from harness.store.records import CRASH, TIME_OUT
from harness.store.specs import MatchSpec
from tests.analysis.games import game_of
from tests.cli import run, run_json, write


def test_a_repeated_pair_counts_only_between_players_of_chance():
    games = [game_of(number, WIN, moves) for number, moves in enumerate("abacaba")]
    assert (Score.of_a(games, True).games, Score.of_red(games, True).games) == (4, 3)
    assert Score.of_a(games, False).games == Score.of_red(games, False).games == 7


def test_the_elo_of_a_score_is_that_of_its_whole_pairs():
    score = Score.of_a(map(game_of, range(7), [WIN, WIN, WIN, LOSS, DRAW, LOSS, WIN]), False)
    assert (score.counts, score.opposite.counts, score.points) == ((4, 2, 1), (2, 4, 1), 4.5)
    assert vars(score.whole_pairs.elo()) == pytest.approx(vars(elo([0, 1, 1, 0, 1])))


def test_pairings_that_go_alike_are_one_sample():
    score = Score.of_a(map(game_of, range(20), [WIN, WIN, LOSS, DRAW] * 5), False)
    assert vars((score + score + score).elo()) == pytest.approx(vars(score.elo()))


def test_a_match_that_the_sprt_stopped_has_the_wider_interval():
    result = run_json("match", "random", "random", "--sprt", "0,400", "--jobs", 1)
    assert result["sprt"]["verdict"] and result["elo"] == vars(elo(result["pairs"], Z_AFTER_SPRT))


def test_forfeits_are_counted_by_player_and_reason():
    results = [(LOSS, CRASH), (LOSS, CRASH), (LOSS, TIME_OUT), (WIN, TIME_OUT), (WIN, "checkmate")]
    games = [game_of(number, points, reason=reason) for number, (points, reason) in enumerate(results)]
    played = Run(Path(), MatchSpec("new", "old", 0, 0, None, variant=load_variant("chess")), games)
    match, tournament = played.match, Tournament([played])
    assert match.forfeits == {"a": {TIME_OUT: 1, CRASH: 2}, "b": {TIME_OUT: 1, CRASH: 0}}
    lines = ["new lost 1 game on time and 2 games by crashing.", "old lost 1 game on time."]
    assert list(match_forfeit_lines(match)) == lines
    assert f"In new-old, {lines[0]}" in pairing_notes(tournament.pairings)
    assert [(row["name"], row["forfeits"][CRASH]) for row in tournament.standings] == [("old", 0), ("new", 2)]


def test_a_match_has_its_forfeits_in_its_json():
    result = run_json("match", "random", "random", "--games", 2, "--jobs", 1)
    assert result["forfeits"] == {"a": {TIME_OUT: 0, CRASH: 0}, "b": {TIME_OUT: 0, CRASH: 0}}


@pytest.mark.slow
@pytest.mark.usefixtures("shared_engines")
def test_repeating_a_round_robin_moves_no_figure():
    book = write("book.txt", "3k5/3R5/9/9/9/9/9/9/9/9 b\n3k5/9/9/9/9/r8/9/9/R8/9 b\n")
    command = (
        "match",
        "engine:30",
        "engine:20",
        "engine:10",
        "--openings",
        book,
        "--jobs",
        1,
        "--out",
        "run",
    )

    def figures(games):
        rows = run_json(*command, "--games", games)["standings"]
        run("report", "run")
        table = re.search(r'class="crosstable".*?</table>', Path("run/index.html").read_text(), re.DOTALL)
        return [row.pop("repeated_games") for row in rows], rows, table[0]

    once, repeated = figures(4), figures(9)
    assert (once[0], repeated[0]) == ([0, 0, 0], [10, 10, 10])
    assert once[1:] == repeated[1:]
    text = run(*command, "--games", 9).stdout
    assert "2-2-0" in text and "15 games repeated another" in text
    markdown = Path("run/report.md").read_text()
    assert "| 2-2-0 |" in markdown and "15 games repeated another" in markdown
