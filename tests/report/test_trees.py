"""The opening tree of a file of games: in the JSON, in the Markdown and on the page."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness import Game
from tests.cli import REPORTS, refused, run, run_json, write


def pgn():
    """White wins all nine games with 1. e4, loses all twenty with 1. f3, and draws one with 1. d4."""
    replies = Game("chess", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1").legal_moves()
    games = [(f"e4 {reply}", "1-0") for reply in replies[:8]] + [(f"f3 {reply}", "0-1") for reply in replies]
    games += [(f"e4 {replies[0]} 2. d4", "1-0"), ("d4", "1/2-1/2"), ("d4", "1/2-1/2")]
    tags = '[Variant "chess"]\n[White "A"]\n[Black "B"]\n[Result "{}"]\n\n'
    return "".join(f"{tags.format(result)}1. {moves} {result}\n\n" for moves, result in games)


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    return run_json("report", write(tmp_path_factory.mktemp("file") / "games.pgn", pgn()))


def test_the_json_and_the_markdown_say_which_first_moves_are_playable(reported):
    [tree], folder = reported["opening_trees"], Path(reported["page"]).parent
    assert (tree["playable"], tree["not_playable"], tree["unsettled"]) == (["e2e4"], ["f2f3"], ["d2d4"])
    assert (tree["games"], tree["repeated_games"], folder.name) == (30, 1, "games-report")
    e4 = tree["moves"][1]
    assert (e4["san"], e4["games"], e4["red"], e4["score"], len(e4["moves"])) == ("e4", 9, 9, 1, 8)
    text = (folder / "report.md").read_text()
    assert "Playable: e4. Not playable: f3. Too little evidence: d4." in text
    assert f"| e4 | 9 | 9-0-0 | 100% ({e4['interval'][0]:.0%} to 100%) |  | playable |" in text


def test_a_report_of_chess_never_says_red(reported):
    for file in (reported["page"], reported["markdown"]):
        assert not re.search(r"\bRed\b", Path(file).read_text())


def test_proofs_alone_make_a_tree():
    [tree] = run_json("report", REPORTS / "antichess", "--out", "out")["opening_trees"]
    assert (tree["games"], tree["not_playable"]) == (0, ["d2d3", "d2d4", "e2e4"])
    assert {(each["value"], each["proven"]) for each in tree["moves"]} == {("black", True)}
    assert "e4 (Black wins, by proof)" in Path("out/report.md").read_text()


def test_a_file_with_a_fault_or_with_no_game_gets_no_report():
    assert "games.pgn" in refused("report", write("games.pgn", ""))
    write("games.pgn", pgn() + '[Variant "chess"]\n\n1. e5 *\n')
    assert "e5" in run("report", "games.pgn", code=1).stderr
    assert not Path("games-report").exists()


@pytest.mark.slow
def test_the_tree_leads_to_exactly_its_games_and_back(visit, reported, screen):
    page = visit(Path(reported["page"]).parent, **screen)
    tree = page.locator(".tree")
    expect(tree.locator(".finding")).to_contain_text("Playable: e4. Not playable: f3.")
    tree.locator("tr.keeps", has_text=re.compile(r"1\. e49100%.*playable")).click()
    expect(tree.locator("tr.choice")).to_have_count(8)
    assert tree.locator(".branches").evaluate("each => each.scrollWidth <= each.clientWidth")
    tree.get_by_role("link", name="List the 9 games").click()
    expect(page.locator("#games tbody .chip")).to_have_text(["White"] * 9)
    page.locator("#games tbody a").first.click()
    expect(page.locator("dialog h2")).to_contain_text("White wins")
    assert "Red" not in page.locator("body").inner_text()
    page.evaluate("history.go(-3)")
    expect(tree.locator("tr.choice")).to_have_count(3)


@pytest.mark.slow
def test_each_group_of_games_has_its_own_tree(visit, study):
    page = visit(study)
    tree = page.locator(".tree")
    tree.get_by_label("Games of the tree").select_option("20 games of random")
    expect(tree.get_by_role("link", name="List the 20 games")).to_be_visible()
    page.go_back()
    expect(tree.get_by_role("link", name="List the 3 games")).to_be_visible()
    for move in ("Cxb10", "Cxh1", "Cxd10", "Cxf1"):
        tree.locator("tr.choice", has_text=move).click()
    expect(tree.locator("tr.keeps", has_text="Kxf1").locator(".chip.solid")).to_have_text("Red")
