"""Each sort of move in real Chromium, by pointer and by keyboard."""

import pytest
from playwright.sync_api import expect

from harness.store.sources import RuleChoice
from tests.cli import write
from tests.play.test_browser import PICTURE, await_turn, click_square, square_offset, visit  # noqa: F401
from tests.play.test_variants import WALL_OR_MOVE
from tests.report.conftest import browser  # noqa: F401

pytestmark = pytest.mark.slow

PHONE = {"width": 360, "height": 700}
#: A variant, a position, what the player presses, and the move that results.
MOVES = [
    ("shogi", "4k4/9/9/P8/9/9/9/9/4K4[] w", ["a6", "a7", "Cancel", "a6", "a7", "Promote"], "a6a7+"),
    ("kyotoshogi", "k4/5/5/5/4K[P] w", ["Sente's shogi pawn, 1 in hand", "c2", "Drop it promoted"], "+P@c2"),
    ("sittuyin", "7k/8/8/8/8/P7/8/K7[] w", ["a3", "Promote to fers"], "a3a3f"),
    ("fischerandom", "4k3/8/8/8/8/8/8/5KR1 w G", ["f1", "g1"], "f1g1"),
    ("chess", "4k3/8/8/8/8/8/8/R3K3 w Q", ["e1", "a1"], "e1c1"),
    ("janggi", None, ["Pass"], "e2e2"),
    ("amazons", None, ["d1", "d7", "d1"], "d1d7,d7d1"),
    ("flipello", None, ["d6"], "P@d6"),
    ("mine", None, ["Put up a wall", "d4"], "a1a1,a1d4"),
]


@pytest.fixture
def table(serve, visit):  # noqa: F811
    """One page, and a function that seats it as the first mover against a friend and returns the room."""
    server = serve(RuleChoice(ini=write("mine.ini", WALL_OR_MOVE)))
    page = visit(server.address, viewport=PHONE, has_touch=True)
    page.wait_for_selector("#begin")

    def sit(variant, fen=None):
        red, _ = server.friends(variant, fen=fen)
        page.evaluate("player => Object.assign(localStorage, { player, guided: 1 })", red.player)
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


def centre(page, what):
    """Of a square, or of what a selector finds."""
    if what[0] == ".":
        box = page.locator(what).bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    box, offset = page.locator(PICTURE).bounding_box(), square_offset(page, what)
    return {axis: box[axis] + offset[axis] for axis in "xy"}


def drag(page, source, target, *, by_touch=False):
    start, end = centre(page, source), centre(page, target)
    way = [{axis: (start[axis] + end[axis]) / 2 for axis in "xy"}, end]
    if by_touch:
        session = page.context.new_cdp_session(page)
        for kind, points in [("Start", [start]), *(("Move", [point]) for point in way), ("End", [])]:
            session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        return
    page.mouse.move(**start)
    page.mouse.down()
    for point in way:
        page.mouse.move(**point)
    expect(page.locator(".floating")).to_be_visible()
    page.mouse.up()


def test_dragging_by_mouse_and_by_touch(table):
    page, sit = table
    red = sit("crazyhouse", "4k3/7p/8/8/8/8/P7/4K3[N] w - - 0 41")
    drag(page, "a2", "b5")
    expect(page.locator(".floating, .selected, .lifted")).to_have_count(0)
    drag(page, ".pocket.near button", "c4", by_touch=True)
    assert first_move(red) == "N@c4"
    expect(page.locator(".sheet li")).to_have_text("41N@c4")

    red = sit("duck", "4k3/8/8/3*4/8/8/8/4K2R w K - 0 1")
    drag(page, "e1", "h1")
    castled = "....k..." + "." * 19 + "*" + "." * 28 + ".....RK."
    expect(page.locator(".play > .board").first).to_have_attribute("data-grid", castled)
    page.evaluate("scrollTo(0, 20)")
    drag(page, "d5", "d8", by_touch=True)
    assert (first_move(red), page.evaluate("scrollY")) == ("e1g1,g1d8", 20)

    red = sit("flipxiangqi")
    page.click(".face-down")
    await_turn(page, 0)
    drag(page, ".hand", "c2")
    assert red.until(lambda state: state["turns"] and not state["hand"])["grid"][18] != "."


def test_the_board_fits_a_phone_either_way_up(table):
    page, sit = table
    for variant in ("xiangqi", "shogi", "flipxiangqi"):
        sit(variant)
        for width, height in [(320, 568), (568, 320), (844, 390)]:
            page.set_viewport_size({"width": width, "height": height})
            expect(page.locator(".play > .board").first).to_be_in_viewport(ratio=0.99)
            assert page.locator(PICTURE).bounding_box()["width"] > 220
            assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.set_viewport_size({"width": 320, "height": 568})
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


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
