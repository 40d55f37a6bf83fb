"""Trying puzzles on the report's page, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.cli import run, write

pytestmark = pytest.mark.slow

#: Morphy's mate in two; a mate by promoting to a knight; and Black's mate by a drop.
GAMES = {
    "chess": ["kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "6nb/5Ppk/6pp/8/8/8/8/K7 w - - 0 1"],
    "crazyhouse": ["k7/8/8/8/8/8/6PP/6RK[nb] b - - 0 1"],
}


@pytest.fixture(scope="module")
def puzzles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("puzzles")
    games = (f'[Variant "{name}"]\n[FEN "{fen}"]\n\n*\n' for name, fens in GAMES.items() for fen in fens)
    file = write(folder / "games.pgn", "\n".join(games))
    run("puzzles", file, "--depth", 3, "--jobs", 1, "--folder", folder / "runs")
    run("report", folder / "runs")
    return folder / "runs"


def press(page, *squares, flipped=False):
    board = page.locator("dialog .board > svg")
    side = board.bounding_box()["width"] / 8.72
    for square in squares:
        column, row = "abcdefgh".index(square[0]), 8 - int(square[1])
        x, y = ((7 - n if flipped else n) + 0.86 for n in (column, row))
        board.click(position={"x": x * side, "y": y * side})


def button(page, name):
    return page.locator("dialog").get_by_role("button", name=name, exact=True)


@pytest.mark.parametrize("screen", ["desktop-light", "phone-dark"], indirect=True)
def test_a_reader_errs_tries_again_and_goes_back(visit, puzzles, screen):
    page = visit(puzzles, **screen)
    status = page.locator("dialog .status")
    page.locator(".puzzle-cards a").first.click()
    expect(status).to_have_text("White to move. Find the one move that wins.")
    press(page, "a1", "a2")
    expect(status).to_contain_text("Wrong. Ra2 does not win within 3 plies")
    button(page, "Try again").click()
    press(page, "a1", "a6")
    expect(status).to_contain_text("Ra6 is right.")
    page.reload()
    expect(status).to_contain_text("White now wins in 1 move.")
    press(page, *(("b6", "b7") if "bxa6" in status.inner_text() else ("a6", "a7")))
    expect(status).to_contain_text("Solved.")
    for words in ("Ra6 is right.", "Find the one move", "Wrong.", "Find the one move"):
        page.go_back()
        expect(status).to_contain_text(words)
    button(page, "Show the solution").click()
    expect(status).to_contain_text("The solution.")
    expect(page.locator("dialog .moves button")).to_have_count(3)
    assert page.evaluate("viewer.scrollWidth <= viewer.clientWidth")


def test_a_promotion_a_drop_and_the_list_of_moves(visit, puzzles):
    page = visit(puzzles)
    status, cards = page.locator("dialog .status"), page.locator(".puzzle-cards a")
    cards.first.click()
    button(page, "Next").click()
    expect(page.locator("#viewer-title")).to_have_text("Puzzle 2: White wins in 1 move")
    press(page, "f7", "f8")
    button(page, "f8=N").click()
    expect(status).to_contain_text("Solved.")
    button(page, "Start again").click()
    assert "#" not in page.locator("dialog select").inner_text()
    page.locator("dialog select").select_option(label="f8=Q")
    button(page, "Play").click()
    expect(status).to_contain_text("Wrong.")
    page.keyboard.press("Escape")
    cards.last.click()
    page.locator('dialog .pocket [data-piece="n"]').click()
    press(page, "f2", flipped=True)
    expect(status).to_contain_text("Solved.")
