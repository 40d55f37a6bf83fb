"""In real Chromium: a player's finished games, and a game that waits after a restart."""

import pytest
from playwright.sync_api import expect

from harness.play import database
from tests.play.test_accidents import PHONE, against_the_engine, seated, status
from tests.play.test_browser import await_turn, browser, download_and_replay, visit  # noqa: F401

pytestmark = pytest.mark.slow

# ruff: noqa: F811  The fixtures come by import.


def test_a_game_is_listed_opened_and_downloaded_after_a_rematch(server, visit, monkeypatch):
    monkeypatch.setattr(database, "PAGE", 1)
    me, page = against_the_engine(server, visit)
    me.move("e2e4")
    me.await_turn()
    me.resign()
    page.get_by_role("button", name="Rematch").click()
    me.until(lambda state: state["rematches"])
    me.resign()
    page.set_viewport_size(PHONE["viewport"])
    page.goto(server.address)
    expect(page.locator(".finished li")).to_contain_text(["as Black"])
    page.get_by_text("Show older games").click()
    expect(page.locator(".finished li")).to_contain_text(["as Black", "as White"])
    expect(page.get_by_text("Show older games")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    page.locator(".finished a").last.click()
    expect(status(page)).to_contain_text("Lost")
    board = page.locator(".play > .board").first
    page.keyboard.press("Home")
    assert board.get_attribute("data-grid").index("P") == 48
    page.get_by_text("Next").dblclick()
    expect(page.locator(".sheet button").last).to_have_attribute("aria-current", "true")
    page.get_by_role("button", name="e4", exact=True).click()
    assert board.get_attribute("data-grid").index("P") == 36
    assert download_and_replay(page)["plies"] == 2
    expect(visit(page.url).locator(".lede")).to_contain_text("You have no such game")


def test_the_one_who_is_back_is_told_what_the_game_waits_for(server, visit):
    red, black = server.friends("chess")
    red.move()
    page = seated(visit, server.address, black.room, black.player)
    await_turn(page)
    server.restart()
    expect(status(page)).to_contain_text("paused, and goes on once both players are back")
    expect(page.locator(".clock.paused")).to_be_visible()
    expect(page.locator("#link")).to_have_value(page.url)
    red.again()
    assert await_turn(page) == 1
    expect(page.locator(".clock:not(.paused)")).to_be_visible()
