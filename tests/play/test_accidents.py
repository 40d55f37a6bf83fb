"""In real Chromium: what could cost a player a game, and what they expect of a room."""

import asyncio
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness.play import warm_up
from harness.store.sources import RuleChoice
from tests.play.relay import Relay
from tests.play.serving import LAST_CAPTURE, PATIENCE, Visitor
from tests.play.test_browser import await_turn, browser, click_square, visit  # noqa: F401

pytestmark = pytest.mark.slow

# ruff: noqa: F811  The fixtures come by import.

expect.set_options(timeout=PATIENCE * 1000)
PHONE = {"viewport": {"width": 320, "height": 640}}
#: The page's timers run four times as fast, so that a silent network is noticed in a second.
HASTE = "{ const wait = setTimeout; window.setTimeout = (action, ms) => wait(action, ms / 4); }"
HIDE = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def seated(visit, address, room, player, *, guided=True, hasty=False, **options):
    """The page of a player who has a seat already."""
    page = visit(f"{address}assets/icon.svg", **options)
    stored = {"player": player, "guided": "yes" if guided else ""}
    page.evaluate("values => Object.assign(localStorage, values)", stored)
    if hasty:
        page.add_init_script(HASTE)
    page.goto(f"{address}room/{room}")
    return page


def against_the_engine(server, visit, variant="chess", relay=None, **wish):
    me = server.open(variant, "engine", side="red", nodes=1, **wish)
    page = seated(visit, (relay or server).address, me.room, me.player, hasty=bool(relay))
    await_turn(page)
    return me, page


def status(page):
    return page.locator(".status")


def test_a_double_click_neither_resigns_nor_plays_twice(server, visit):
    _, page = against_the_engine(server, visit)
    page.get_by_text("Resign").dblclick()
    expect(page.get_by_text("Yes, resign")).to_be_visible()
    page.get_by_text("Play on").click()
    page.get_by_text("Legal moves").click()
    page.locator(".legal button").first.click()
    assert await_turn(page, 0) == 2
    # The second click of a slow double click comes after the engine's reply.
    page.locator(".legal button").first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert (page.get_attribute("body", "data-phase"), page.get_attribute("body", "data-ply")) == ("move", "2")


def test_a_double_click_opens_one_room_and_keeps_the_take_back(serve, visit):
    server = serve(RuleChoice("flipxiangqi"))
    page = visit(server.address)
    page.dblclick("#begin")
    page.get_by_text("Got it").click()
    assert len(server.post("player", player=page.evaluate("localStorage.player"))["unfinished"]) == 1
    ply = await_turn(page)
    page.click(".face-down")
    await_turn(page, ply)
    page.get_by_text("Resign").click()
    page.get_by_text("Yes, resign").dblclick(delay=150)
    expect(page.get_by_text("Go back a turn")).to_be_visible()
    expect(status(page)).to_contain_text("You lose")


def test_the_game_waits_for_the_host_and_for_the_guide(serve, visit):
    server = serve(turn_seconds=0.2)
    host = server.newcomer()
    room = server.post("rooms", player=host, variant="flipxiangqi", opponent="friend")["room"]
    guest = Visitor(server, room, server.newcomer())
    time.sleep(0.6)
    page = seated(visit, server.address, room, host, guided=False)
    expect(page.locator("dialog")).to_be_visible()
    time.sleep(0.6)
    assert [guest.again().state[key] for key in ("waiting", "seconds", "ply")] == [True, None, 0]
    page.get_by_text("Got it").click()
    assert guest.until(lambda state: not state["waiting"])["seconds"] > 0


@pytest.mark.parametrize("absence", ["hidden", "guide", "silent"])
def test_the_game_waits_for_a_host_who_was_there_and_has_gone(server, visit, absence):
    host = server.newcomer()
    room = server.post("rooms", player=host, variant="chess", opponent="friend")["room"]
    with closing(Relay(server.port)) as relay:
        page = seated(visit, relay.address, room, host, hasty=absence == "silent", **PHONE)
        expect(page.get_by_role("button", name="Copy")).to_be_in_viewport()
        leave, come_back = {
            "hidden": (lambda: page.evaluate(HIDE, True), lambda: page.evaluate(HIDE, False)),
            "guide": (page.get_by_text("?", exact=True).click, lambda: page.get_by_text("Got it").click()),
            "silent": (relay.fall_silent, relay.recover),
        }[absence]
        leave()
        guest = Visitor(server, room, server.newcomer())
        time.sleep(0.5)
        assert guest.again().state["waiting"]
        come_back()
        assert guest.until(lambda state: not state["waiting"])["seconds"] > 0


def test_a_waiting_room_can_be_cancelled_and_a_game_cannot(server, visit):
    host = server.open("chess", "friend")
    page = seated(visit, server.address, host.room, host.player)
    page.get_by_text("Cancel the room").click()
    page.wait_for_url(server.address)
    assert "cancelled" in host.next("error")["error"]
    server.post(f"rooms/{host.room}/seat", 404, player=server.newcomer())
    assert "cannot be cancelled" in server.friends("chess")[0].close_room(409)["error"]


def test_a_silent_network_is_noticed_and_the_move_still_arrives(server, visit):
    with closing(Relay(server.port)) as relay:
        me, page = against_the_engine(server, visit, relay=relay)
        relay.fall_silent()
        for square in ("e2", "e4"):
            click_square(page, square)
        expect(status(page)).to_contain_text("Reconnecting")
        relay.recover()
        assert await_turn(page, 0) == 2 and me.until(lambda state: state["ply"] == 2)["turns"][0] == "e4"
        relay.fall_silent()
        expect(status(page)).to_contain_text("Reconnecting")


def test_a_failed_request_is_tried_again_but_a_missing_room_is_not(server, visit):
    _, page = against_the_engine(server, visit)
    for request in ("player", "seat", "design"):
        page.route(f"**/{request}", lambda route: route.abort(), times=1)
    page.reload()
    assert await_turn(page) == 0
    expect(visit(f"{server.address}room/none").locator("h1")).to_have_text("No game here")


def test_the_host_under_another_address_is_asked(server, visit):
    host = server.open("chess", "friend")
    page = visit(f"http://localhost:{server.port}/room/{host.room}")
    expect(page.get_by_text("It is my room")).to_have_attribute("href", f"{server.address}room/{host.room}")
    assert not host.again().state["started"]
    page.get_by_text("I am the guest").click()
    host.until(lambda state: state["started"])


def test_a_move_made_for_you_is_said_marked_and_credited(serve, visit):
    server = serve(turn_seconds=1)
    red, black = server.friends("chess")
    vars(server.limits)["turn_seconds"] = 3600  # From the next turn on.
    black.move()
    page = seated(visit, server.address, red.room, red.player)
    expect(page.locator(".warning")).to_contain_text("the computer moved for you")
    expect(page.locator(".sheet .stood-in")).to_have_count(1)
    black.resign()
    assert (
        " ".join(Path(red.download("game.pgn")).read_text().split()).count("{played by engine:200 after") == 1
    )


def test_a_rematch_swaps_colours_and_keeps_both_results(server, visit):
    red, black = server.friends("antixiangqi", fen=LAST_CAPTURE)
    page = seated(visit, server.address, black.room, black.player)
    red.move()
    expect(status(page)).to_contain_text("You winBlack has no piece left, and in this game that wins.")
    red.send(type="rematch")
    expect(status(page)).to_contain_text("offers a rematch")
    page.get_by_role("button", name="Rematch").click()
    expect(status(page)).to_contain_text("you play Red")
    for square in ("e1", "e10"):
        click_square(page, square)
    expect(page.locator(".player").last).to_contain_text("1 won · 1 lost")


def test_the_lobby_keeps_choices_lists_games_and_previews_a_fen(server, visit):
    page = visit(server.address)
    page.select_option("#variant", "gardner")
    page.click("#side-black")
    page.select_option("#start", "fen")
    page.fill("#fen", "4k/5/5/5/KR3 w")
    expect(page.locator(".preview .board")).to_have_attribute("data-grid", "....k" + "." * 15 + "KR...")
    player = page.evaluate("localStorage.player")
    games = [
        server.open(name, "engine", player, side="red", nodes=1) for name in ("chess", "shogi", "atomic")
    ]
    games[1].resign()
    page.reload()
    expect(page.locator(".unfinished a")).to_have_text(["atomic", "chess"])
    expect(page.locator("#side-black")).to_be_checked()
    expect(page.locator(".preview .board")).to_have_attribute("data-grid", "....k" + "." * 15 + "KR...")


def test_check_and_the_capture_of_a_neighbour_are_seen(server, visit):
    _, page = against_the_engine(server, visit, "losers", fen="4k3/8/8/8/8/8/4q3/4K2R w - - 0 1")
    expect(status(page)).to_contain_text("You are in check")
    expect(page.locator(".play .check")).to_have_count(1)
    expect(page.locator(".arrow.capture")).to_have_count(1)
    assert not page.locator(".arrow.capture ~ g .figure").count(), "no piece is drawn over the arrow"


def test_the_guide_shows_both_sides_characters(server, visit):
    _, page = against_the_engine(server, visit, "xiangqi")
    page.click("#help")
    glyphs = page.locator(".army li", has_text="general").locator("path")
    assert len({each.get_attribute("d") for each in glyphs.all()}) == 2


def test_emotes_focus_and_an_absent_friend(server, visit):
    red, black = server.friends("chess")
    page = seated(visit, server.address, red.room, red.player, **PHONE)
    await_turn(page)
    board = page.locator(".play > .board > svg")
    before = board.bounding_box()
    black.send(type="emote", emote="thinking")
    expect(page.locator(".bubble:not(:empty)")).to_be_visible()
    assert board.bounding_box() == before
    page.get_by_text("Legal moves").click()
    page.locator(".legal button").first.press("Enter")
    expect(page.locator("summary")).to_be_focused()
    expect(status(page)).to_contain_text("thinking")
    page.get_by_text("Resign").focus()
    black.socket.close()
    expect(status(page)).to_contain_text("is away")
    expect(page.get_by_text("Resign")).to_be_focused()


def test_a_displaced_watcher_can_come_back(serve, visit):
    server = serve(connections=1)
    red, _ = server.friends("chess")
    page = visit(f"{server.address}room/{red.room}")
    expect(status(page)).to_contain_text("You are watching")
    Visitor(server, red.room, server.newcomer())
    page.get_by_text("Come back").click()
    expect(status(page)).to_contain_text("You are watching")


def test_a_game_against_the_learned_player_who_is_not_ready_yet(server, visit, monkeypatch):
    release, compile_ = threading.Event(), warm_up._compile

    async def held(code):
        await asyncio.to_thread(release.wait, PATIENCE)
        await compile_(code)

    monkeypatch.setattr(warm_up, "_ready", set())
    monkeypatch.setattr(warm_up, "_compile", held)
    page = visit(server.address)
    for choice in ("#opponent-learned", "#side-black", "#begin"):
        page.click(choice)
    expect(status(page)).to_contain_text("Getting ready")
    expect(page.locator(".player.top .busy")).to_be_visible()
    release.set()
    assert await_turn(page) == 1
    expect(page.locator(".player").first).to_contain_text("Learned player, 10k nodes")
