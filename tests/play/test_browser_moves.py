"""Each sort of move in real Chromium, by pointer and by keyboard."""

import pytest

from harness.store.sources import RuleChoice
from tests.cli import write
from tests.play.test_browser import await_turn, click_square, visit  # noqa: F401
from tests.play.test_variants import WALL_OR_MOVE
from tests.report.conftest import browser  # noqa: F401

pytestmark = pytest.mark.slow

PHONE = {"width": 360, "height": 700}
#: A variant, a position, what the player presses, and the move that results.
MOVES = [
    ("shogi", "4k4/9/9/P8/9/9/9/9/4K4[] w", ["a6", "a7", "Cancel", "a6", "a7", "Promote"], "a6a7+"),
    ("kyotoshogi", "k4/5/5/5/4K[P] w", ["Red's shogi pawn, 1 in hand", "c2", "Drop it promoted"], "+P@c2"),
    ("sittuyin", "7k/8/8/8/8/P7/8/K7[] w", ["a3", "Promote to fers"], "a3a3f"),
    ("fischerandom", "4k3/8/8/8/8/8/8/5KR1 w G", ["f1", "g1"], "f1g1"),
    ("janggi", None, ["Pass"], "e2e2"),
    ("amazons", None, ["d1", "d7", "d1"], "d1d7,d7d1"),
    ("flipello", None, ["d6"], "P@d6"),
    ("mine", None, ["Put up a wall", "d4"], "a1a1,a1d4"),
]


@pytest.fixture
def table(serve, visit):  # noqa: F811
    """One page, and a function that seats it as Red against a friend and returns the room."""
    server = serve(RuleChoice(ini=write("mine.ini", WALL_OR_MOVE)))
    page = visit(server.address, viewport=PHONE)
    page.wait_for_selector("#begin")

    def sit(variant, fen=None):
        red, _ = server.friends(variant, fen=fen)
        page.evaluate("player => localStorage.player = player", red.player)
        page.goto(f"{server.address}room/{red.room}")
        await_turn(page)
        return red

    return page, sit


def first_move(red):
    red.until(lambda state: state["ply"])
    return red.server.rooms.live(red.room).room.game.moves[0]


def test_every_sort_of_move_by_pointer(table):
    page, sit = table
    for variant, fen, presses, move in MOVES:
        red = sit(variant, fen)
        for press in presses:
            if press[0].islower():
                click_square(page, press)
            else:
                page.get_by_role("button", name=press, exact=True).click()
        assert first_move(red) == move
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_gating_and_a_drop_by_keyboard(table):
    page, sit = table

    def press(keys):
        for key in keys.split():
            page.keyboard.press(key)

    red = sit("seirawan")
    page.focus(".play > .board > svg")
    press("Enter Escape ArrowRight Enter ArrowUp ArrowUp ArrowRight")
    assert page.text_content(".spoken") == "c3, empty"
    press("Space Tab Enter")
    assert first_move(red) == "b1c3e"
    red = sit("crazyhouse", "4k3/7p/8/8/8/8/8/4K3[N] w")
    page.focus(".play > .board > svg")
    press("Tab Enter ArrowUp Enter")
    assert first_move(red) == "N@a2"


def test_the_lobby_finds_a_variant_and_says_who_referees_it(serve, visit):  # noqa: F811
    page = visit(
        serve(RuleChoice("shogi", ini=write("mine.ini", "[zz:gardner]\nreferee = engine\n"))).address
    )
    page.wait_for_selector(".preview .pocket")
    assert page.locator("#variant option").count() > 130
    page.fill("#search", "ZZ")
    assert page.locator("#variant option").all_inner_texts() == ["zz"]
    assert "refereed by the engine" in page.inner_text(".preview .referee")
    page.click("#opponent-friend")
    page.click("#begin")
    assert "referee = engine" in page.inner_text(".side .referee")
