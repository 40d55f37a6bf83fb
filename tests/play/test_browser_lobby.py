"""The lobby in real Chromium."""

import pytest
from playwright.sync_api import expect

from harness.store.sources import RuleChoice
from tests.cli import write
from tests.play.test_accidents import seated, status
from tests.play.test_browser import await_turn, browser, visit  # noqa: F401

pytestmark = pytest.mark.slow

# ruff: noqa: F811  The fixtures come by import.


def test_the_lobby_finds_a_variant_and_says_who_referees_it(serve, visit):
    ini = write("mine.ini", "[zz:gardner]\nreferee = engine\n")
    page = visit(serve(RuleChoice("shogi", ini=ini)).address)
    expect(page.locator("[name=side] + span")).to_have_text(["Sente", "Gote"])
    assert page.locator("#variant option").count() > 130
    for typed, name, start in [
        ("flip xiangqi", "flipxiangqi", "start"),
        ("Chess960", "fischerandom", "shuffled"),
        ("three-check", "3check", "start"),
        ("atomic 960", "atomic", "shuffled"),
        ("ZZ", "zz", "start"),
    ]:
        page.fill("#search", typed)
        expect(page.locator(".preview h2")).to_have_text(name)
        expect(page.locator("#start")).to_have_value(start)
    assert page.locator("#variant option").all_inner_texts() == ["zz"]
    assert "refereed by the engine" in page.inner_text(".preview .referee")
    page.click("#opponent-friend")
    page.click("#begin")
    assert "referee = engine" in page.inner_text(".side .referee")


def test_choices_made_while_the_lobby_is_loading_are_kept(server, visit):
    page, held = visit(server.address), []
    page.select_option("#start", "0")
    page.route("**/endpoints", lambda route: held.append(route))
    page.reload()
    expect(page.locator("#start")).to_have_value("0")
    page.hover("#nodes-100")
    page.mouse.down()
    held.pop().continue_()
    expect(page.locator("#start option:checked")).to_contain_text("Endpoint 0: 1.")
    page.mouse.up()
    expect(page.locator("#nodes-100")).to_be_checked()
    page.reload()
    page.click("#begin")
    assert await_turn(page) > 1, "the game begins at the endpoint, though the list never came"


def test_a_halted_game_is_closed_from_its_room_or_from_the_lobby(serve, visit, tmp_path):
    server = serve(engine=str(tmp_path / "missing"))
    player = server.newcomer()
    games = [server.open(name, "engine", player, side="red", nodes=1) for name in ("chess", "atomic")]
    for game in games:
        game.move()
        game.until(lambda state: state["trouble"])
    server.post(f"rooms/{games[0].room}/close", 404, player=server.newcomer())
    page = seated(visit, server.address, games[0].room, player)
    expect(status(page)).to_contain_text("halted")
    page.get_by_text("Close with no result").click()
    expect(page.locator(".unfinished li")).to_contain_text(["halted"])
    page.get_by_role("button", name="Close").click()
    expect(page.locator(".finished .result")).to_have_text(["No result"] * 2)
    expect(page.locator(".unfinished")).to_have_count(0)
