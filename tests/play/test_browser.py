"""The page in real Chromium."""

import json
from contextlib import contextmanager

import pytest

from harness.store.sources import RuleChoice
from tests.cli import run_json, spawn, write
from tests.play.serving import PATIENCE
from tests.report.conftest import browser  # noqa: F401

pytestmark = pytest.mark.slow

#: In codrusxiangqi, four captures from here take Red's general, which wins Red the game.
FOUR_CAPTURES = "c4k3/4r4/9/9/9/9/9/4c4/4R4/R3K4 w - - 0 1"
PICTURE = ".play > .board > svg[tabindex]"


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens an address as a new visitor. A script error or a breach of the page's policy fails the test."""
    pages, trouble = [], []

    def open_page(address, **options):
        page = browser.new_page(**options)
        pages.append(page)
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("console", lambda message: "Policy" in message.text and trouble.append(message.text))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []


def square_offset(page, name):
    """Where the square's centre is on the board, for someone whose own side is at the bottom."""
    picture = page.locator(PICTURE)
    files, ranks = (int(side) // 100 for side in picture.get_attribute("viewBox").split()[2:])
    x, y = ord(name[0]) - ord("a"), ranks - int(name[1:])
    if page.get_attribute(".play > .board[data-bottom]", "data-bottom") == "black":
        x, y = files - 1 - x, ranks - 1 - y
    unit = picture.bounding_box()["width"] / (100 * files + 72)
    return {"x": (86 + 100 * x) * unit, "y": (86 + 100 * y) * unit}


def click_square(page, name):
    page.click(PICTURE, position=square_offset(page, name))


def await_turn(page, after=-1):
    """The ply at which the player may move, or None once the game is over."""
    page.wait_for_selector(f"body:is([data-phase=move], [data-phase=over]):not([data-ply='{after}'])")
    seen = page.evaluate("({...document.body.dataset})")
    return int(seen["ply"]) if seen["phase"] == "move" else None


def legal_moves(page):
    return page.locator(".legal button").all_text_contents()


def download_and_replay(page):
    with page.expect_download() as download:
        page.get_by_text("Download").click()
    download.value.save_as(download.value.suggested_filename)
    return run_json("replay", download.value.suggested_filename)["games"][0]


def test_a_whole_game_against_a_bot_on_a_phone(serve, visit):
    server = serve(RuleChoice("flipxiangqi", turn_limit=10))
    page = visit(server.address, viewport={"width": 375, "height": 700})
    assert page.locator("#level-normal").is_disabled()
    page.click("#begin")
    page.wait_for_selector("dialog[open]")
    assert page.locator(".lessons figure").count() == 7
    page.get_by_text("Got it").click()
    ply = await_turn(page)
    while ply is not None:
        legal = legal_moves(page)
        if "flip" in legal:
            page.click(".face-down")
        else:
            click_square(page, legal[-1][2:])
        ply = await_turn(page, ply)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    game = download_and_replay(page)
    assert str(game["plies"]) == page.get_attribute("body", "data-ply")
    assert game["reason"] in ("turn-limit", "general-lost")
    page.reload()
    await_turn(page)
    assert not page.is_visible("dialog")
    page.click("#help")
    assert page.is_visible("dialog")


def test_moves_against_the_engine_in_a_users_variant(serve, visit):
    page = visit(serve(RuleChoice(ini=write("mine.ini", "[mine:antixiangqi]\n"))).address)
    page.select_option("#start", "fen")
    page.fill("#fen", "<img src=x>")
    page.click("#begin")
    page.wait_for_selector(".problem:has-text('<img src=x>')")
    page.select_option("#start", "start")
    page.click("#side-black")
    page.click("#nodes-100")
    page.click("#begin")
    assert await_turn(page) == 1
    assert "must capture" in page.inner_text(".status")
    assert page.locator(".play .arrow.capture").count() == len(legal_moves(page))
    for ply in (1, 3):
        move = legal_moves(page)[0]
        split = 3 if move[2].isdigit() else 2
        click_square(page, move[:split])
        click_square(page, move[split:])
        assert await_turn(page, ply) == ply + 2
    page.get_by_text("Resign").click()
    page.get_by_text("Yes, resign").click()
    game = download_and_replay(page)
    assert (game["plies"], game["winner"], game["reason"]) == (5, "red", "resignation")


def test_no_result_is_shown_until_the_engine_has_confirmed_it(server, held_search, visit):
    me = server.open("antixiangqi", "engine", side="black", nodes=77)
    me.send(type="resign")
    me.until(lambda state: state["ending"])
    page = visit(f"{server.address}room/{me.room}")
    assert page.inner_text(".status h2") == "Checking the result"
    held_search.set()
    page.wait_for_selector(".status:has-text('Red wins')")


@contextmanager
def killed_afterwards(port):
    """The real command, which gets no chance to tidy up."""
    with spawn("play", "--port", port, "--turn-seconds", 3600, "--json") as process:
        yield json.loads(process.stdout.readline())["address"]


def test_two_browsers_finish_a_game_through_a_reload_and_a_restart(visit):
    with killed_afterwards(0) as address:
        assert address.startswith("http://127.0.0.1:")
        host = visit(address)
        host.select_option("#variant", "codrusxiangqi")
        host.click("#opponent-friend")
        host.select_option("#start", "fen")
        host.fill("#fen", FOUR_CAPTURES)
        host.click("#begin")
        guest = visit(host.input_value("#link"))
        for page in (host, guest):
            page.wait_for_selector(".die")
        red, black = (host, guest) if "you play Red" in host.inner_text(".status") else (guest, host)
        black.get_by_text("Well played").click()
        red.wait_for_selector(".bubble:has-text('Well played')")
        for square in ("e2", "e3"):
            click_square(red, square)
        assert await_turn(black) == 1
        black.reload()
        assert await_turn(black) == 1
        for square in ("e9", "e3"):
            click_square(black, square)
        assert await_turn(red, 0) == 2
    red.wait_for_selector("body[data-phase=offline]")
    with killed_afterwards(address.split(":")[2].strip("/")):
        assert await_turn(red) == 2
        for square in ("a1", "a10"):
            click_square(red, square)
        assert await_turn(black) == 3
        for square in ("e3", "e1"):
            click_square(black, square)
        red.wait_for_selector(".status:has-text('You win')")
        black.wait_for_selector(".status:has-text('You lose')")
        assert "1 won" in red.locator(".player").last.inner_text()
        assert download_and_replay(black)["plies"] == 4
