"""The committed runs against the figures of brianhliou's "Anti Xiangqi Is a Draw" (CC BY 4.0)."""

import csv

import pytest

from tests.cli import REPORTS, journal, outside_file, run_json

ANTI = REPORTS / "antixiangqi"


@pytest.mark.parametrize(
    ("run", "stall", "table"),
    [
        ("antixiangqi/sweep-100k", "draw", "antichess-100k"),
        ("antixiangqi/sweep-1M", "fewer-pieces", "antichess-1m"),
        ("codrusxiangqi/sweep-100k", "draw", "codrus-100k"),
        ("losersxiangqi/sweep-100k", "draw", "losers-100k"),
    ],
)
def test_a_sweep_matches_the_published_table_game_by_game(run, stall, table):
    rows = csv.DictReader(
        outside_file(f"reference/exits-{table}.tsv").read_text().splitlines(), delimiter="\t"
    )
    theirs = {
        row["opening"]: (int(row["leaf"]), row["winner"] or None, row["reason"], int(row["plies"]))
        for row in rows
    }
    ours = {
        " ".join(game["opening"]): (game["id"], game["winner"], game["reason"], game["plies"])
        for game in run_json("replay", REPORTS / run, "--stall", stall)["games"]
    }
    assert ours == theirs


def test_at_1m_six_draws_become_wins_and_no_win_changes_sides():
    result = run_json("replay", ANTI / "sweep-1M")
    assert (result["red"], result["black"], result["draws"]) == (57, 19, 7)
    changed = run_json("compare", ANTI / "sweep-100k", ANTI / "sweep-1M")["changed"]
    assert {row["id"]: row["a"]["winner"] for row in changed} == dict.fromkeys([24, 31, 33, 35, 43, 50])


def test_the_draw_rests_on_the_two_games_at_5m():
    table = run_json("table", ANTI / "sweep-1M", ANTI / "sweep-5M")
    assert (table["value"], table["proven"]) == ("draw", False)
    assert table["survivors"] == [game["opening"] for game in journal(ANTI / "sweep-5M")]
    assert {row["basis"] for row in table["positions"] if row["endpoint"] in (0, 81)} == {"engine at 5M"}


def test_self_play_is_drawn_three_times_and_the_2m_game_is_the_published_one():
    games = run_json("replay", ANTI / "selfplay")["games"]
    assert [(game["players"]["red"], game["winner"]) for game in games] == [
        (f"engine:{nodes}", None) for nodes in ("1M", "2M", "5M")
    ]
    assert (games[1]["reason"], games[1]["plies"]) == ("repetition", 44)
    dead = run_json("replay", ANTI / "selfplay", "--stall", "fewer-pieces")["games"][1]
    assert (dead["reason"], dead["plies"]) == ("dead-position", 35)
