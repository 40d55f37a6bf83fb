"""Between friends: offers of a draw, names, and news for a player who is looking elsewhere."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.cli import run_json
from tests.play.serving import Visitor
from tests.play.test_accidents import HIDE, PHONE, seated, status
from tests.play.test_browser import browser, visit  # noqa: F401

# ruff: noqa: F811  The fixtures come by import.

NOTIFICATIONS = """() => {
    window.Notification = class { constructor(text) { window.told = text; } close() {} };
    Notification.permission = "granted";
}"""


def offers(state):
    return any(player["offers_draw"] for player in state["players"])


def test_a_draw_is_offered_once_a_turn_and_lapses_with_the_answering_move(server):
    red, black = server.friends("chess")
    assert "No draw" in black.refused(type="answer-draw", accept=True)
    red.send(type="offer-draw")
    assert "No draw" in red.refused(type="answer-draw", accept=True)
    black.send(type="answer-draw", accept=False)
    red.until(lambda state: not offers(state))
    assert "once a turn" in red.refused(type="offer-draw")
    red.move()
    red.send(type="offer-draw")
    black.until(lambda state: state["ply"] == 1 and offers(state))
    assert not offers(black.move())
    assert "No draw" in black.refused(type="answer-draw", accept=True)
    assert "friend" in server.open("chess", "engine", side="red", nodes=1).refused(type="offer-draw")


def test_an_agreed_draw_is_kept_and_downloads_with_its_date_and_names(server):
    red, black = server.friends("chess")
    red.send(type="name", name='Ann "A"\n[Result')
    assert "length" in red.refused(type="name", name="x" * 31)
    red.send(type="offer-draw")
    red.until(offers)
    server.restart()
    (black := black.again()).send(type="offer-draw")
    assert black.until(lambda state: state["settled"])["ending"] == {"winner": None, "reason": "agreement"}
    server.restart()
    assert server.post("player", player=red.player)["record"] == {"wins": 0, "losses": 0, "draws": 1}
    text = Path(red.download("game.pgn")).read_text()
    assert text == Path(server.download(black.player, server.finished(black.player)[0])).read_text()
    assert re.search(r'\[Date "\d{4}\.\d\d\.\d\d"]', text)
    assert r'[White "Ann \"A\" [Result"]' in text and re.search(r'\[Black "(Host|Guest)"]', text)
    assert run_json("replay", "game.pgn")["games"][0]["reason"] == "agreement"


def test_a_game_of_flip_xiangqi_downloads_with_names_too(server):
    red, black = server.friends("flipxiangqi")
    red.send(type="name", name="Ann")
    red.send(type="offer-draw")
    black.until(offers)
    black.send(type="answer-draw", accept=True)
    black.until(lambda state: state["settled"])
    assert json.loads(Path(red.download("game.json")).read_text())["names"]["red"] == "Ann"
    assert run_json("replay", "game.json")["games"][0]["reason"] == "agreement"


@pytest.mark.slow
def test_a_host_on_a_phone_misses_nothing(server, visit):
    host = server.open("chess", "friend")
    host.socket.close()
    page = seated(visit, server.address, host.room, host.player, **PHONE)
    expect(page.locator("#link")).to_be_visible()
    page.evaluate(NOTIFICATIONS)
    page.evaluate(HIDE, True)
    guest = Visitor(server, host.room, server.newcomer())
    expect(page).to_have_title("● Your friend has come · Playtest")
    assert page.evaluate("told") == "Your friend has come"
    page.evaluate(HIDE, False)
    expect(page).to_have_title(re.compile("^[^●]*move"))

    page.fill("#name", "<b>Ann")
    page.keyboard.press("Enter")
    guest.until(lambda state: state["players"][0]["name"] == "<b>Ann")
    expect(page.locator(".player.top")).not_to_be_in_viewport()
    guest.send(type="name", name="<i>Bob")
    guest.send(type="emote", emote="wow")
    expect(page.get_by_text("<i>Bob: Wow")).to_be_in_viewport(ratio=1)

    page.get_by_text("Offer a draw").click()
    guest.until(offers)
    guest.send(type="answer-draw", accept=False)
    expect(page.locator("#notice")).to_contain_text("declined")
    page.evaluate("scrollTo(0, 0)")
    guest.send(type="offer-draw")
    expect(page.get_by_text("Accept")).to_be_in_viewport(ratio=1)
    page.get_by_text("Accept").click()
    expect(status(page)).to_contain_text("DrawThe players have agreed to a draw.")


@pytest.mark.slow
def test_the_computer_is_not_said_to_have_moved_if_it_could_not(serve, visit, tmp_path):
    server = serve(engine=str(tmp_path / "missing"), turn_seconds=0.05)
    red, _ = server.friends("chess")
    red.until(lambda state: state["trouble"])
    page = seated(visit, server.address, red.room, red.player)
    expect(status(page)).to_contain_text("halted")
    expect(page.locator(".warning")).to_be_empty()


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height"), [(320, 640), (640, 320)])
def test_an_offer_on_a_phone_hides_neither_board_nor_clock(server, visit, width, height):
    me, friend = server.friends("shogi")
    page = seated(visit, server.address, me.room, me.player, viewport={"width": width, "height": height})
    friend.send(type="offer-draw")
    expect(page.get_by_text("Accept")).to_be_in_viewport(ratio=1)
    offer = page.locator(".offer").bounding_box()
    for selector in (".play > .board > svg", ".player.top", ".player.bottom"):
        box = page.locator(selector).bounding_box()
        assert box["y"] >= offer["y"] + offer["height"] or box["x"] + box["width"] <= offer["x"]
