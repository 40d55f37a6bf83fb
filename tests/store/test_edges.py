"""Stored results and users' files at the edges of the checks that guard them."""

import pytest

from tests.cli import refused, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")


def test_a_game_resigned_at_the_first_score_is_replayed():
    book = write("lost.epd", "4k3/8/8/8/8/8/8/QQ2K3 b - - 0 1")
    match = ("match", "engine:300", "engine:200", "--variant", "chess", "--games", 2, "--jobs", 1)
    run(*match, "--openings", book, "--resign", "movecount=1,score=300,twosided=false", "--out", "run")
    assert [game["reason"] for game in run_json("replay", "run")["games"]] == ["adjudicated-win"] * 2


@pytest.mark.parametrize("notes", ["Round robin in our club\n\nMy notes.", "Gauntlet in May: my notes."])
def test_notes_that_begin_like_a_summary_are_the_users(notes):
    path = write("club/summary.txt", notes)
    assert "would be lost" in refused("match", "random", "engine:20", "engine:30", "--out", "club")
    assert path.read_text() == notes
