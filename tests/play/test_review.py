"""The review of a finished game: scores, exact values, the move that lost, and who may ask."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness import Game, load_variant
from harness.play.exact import exact_value
from harness.play.review import Reviewer
from harness.store.records import TIME_OUT
from tests.cli import run
from tests.play.serving import PATIENCE
from tests.play.test_accidents import seated, status
from tests.play.test_browser import browser, visit  # noqa: F401
from tests.play.test_history import rematch
from tests.scripting import eventually

# ruff: noqa: F811  The fixtures come by import.

TICTACTOE = Path(__file__).parents[2] / "examples" / "tictactoe.ini"
SMALL = {"review_nodes": 2000, "review_proof_nodes": 200}


def play_out(server, variant, moves, **wish):
    players = server.friends(variant, **wish)
    for ply, move in enumerate(moves.split()):
        players[ply % 2].until(lambda state, ply=ply: state["ply"] == ply)
        players[ply % 2].move(move)
    return players


def fools_mate(server):
    red, black = play_out(server, "chess", "f2f3 e7e5 g2g4 d8h4")
    return red, black, {"player": red.player, "game": red.until(lambda state: state["settled"])["game"]}


def test_only_a_player_gets_a_review_and_only_when_not_playing(serve):
    server = serve(**SMALL)
    red, black = play_out(server, "chess", "e2e4")
    assert red.state["game"] is None
    server.post("games/score", 404, player=red.player, game=1, ply=0)
    red, black, game = fools_mate(server)
    score = server.post("games/score", **game, ply=3)["score"]
    assert score == {"mate": -1, "best": {"text": "Qh4#", "squares": [3, 39]}}
    for ply in (-1, 4, 5):
        server.post("games/score", 400, **game, ply=ply)
    server.post("games/score", 404, **game | {"player": server.newcomer()}, ply=0)
    rematch(red, black)
    for kind in ("score", "value"):
        assert "playing a friend" in server.post(f"games/{kind}", 403, **game, ply=0)["error"]


def test_reviews_are_limited_for_each_address_and_hold_up_no_game(serve, monkeypatch):
    release, asked = threading.Event(), []

    def held(_, game):
        asked.append(game.moves)
        assert release.wait(PATIENCE)

    monkeypatch.setattr(Reviewer, "_score", held)
    server = serve(reviews=1, searches=1)
    *_, game = fools_mate(server)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(server.post, "games/score", **game, ply=0)
        assert eventually(lambda: asked)
        server.post("games/score", 429, **game, ply=1)
        assert server.open("chess", "engine", side="black", nodes=1).await_turn()["ply"] == 1
        release.set()
        first.result()
    server.post("games/score", **game, ply=0)
    assert asked == [()], "an answer is remembered"


@pytest.mark.slow
def test_a_small_game_and_a_stored_table_give_computed_values():
    game = Game(load_variant("tictactoe", TICTACTOE))
    assert exact_value(game, 1).value == "draw"
    for move in ("P@b2", "P@b1"):
        game.push(move)
    found = exact_value(game, 1)
    assert (found.basis, found.words) == ("computed", "White wins in 5 plies")
    game = Game("chess", "k7/8/1K6/8/8/8/8/1R6 w")
    assert exact_value(game, 1) is None
    run("solve", "--variant", "chess", "--ending", "KRvK", "--jobs", 1)
    found = exact_value(game, 1)
    assert (found.basis, found.words, found.move) == ("computed", "White wins in 3 plies", "b1d1")


@pytest.mark.slow
def test_the_page_names_the_rule_and_then_the_move_that_lost(serve, visit):
    server = serve(**SMALL)
    red, *_ = fools_mate(server)
    page = seated(visit, server.address, red.room, red.player)
    expect(status(page)).to_contain_text("White is checkmated.The rule: A side that is mated loses.")
    page.get_by_role("link", name="Review").click()
    page.wait_for_selector(".review[data-done]")
    finding = page.locator(".finding")
    expect(finding).to_contain_text("2. g4 probably lost the game.")
    expect(finding).to_contain_text("(the engine's score).After it: Black wins (proven).")
    finding.get_by_role("button").click()
    expect(page.locator(".arrow.move, .arrow.engine")).to_have_count(2)
    expect(page.locator("dd.referee")).to_have_text("\N{EN DASH}")
    page.keyboard.press("ArrowRight")
    expect(page.locator("dd")).to_contain_text(["Black wins in 1 move", "Black wins (proven)Qh4# keeps"])

    # The engine sees the loss two plies late, after moves that it would have made itself.
    late = """() => {
        const game = { first: "red", opening: 0, winner: "black", turns: ["a", "b", "c", "d"] };
        const scores = [0, 0, 0, -900, -900].map((cp, n) => ({ cp, best: { text: "xbcdx"[n] } }));
        const leads = outlooks(game, scores, []);
        return losingMove(game, leads, judgeMoves(game, leads)).ply;
    }"""
    assert page.evaluate(late) == 0

    # A move that keeps a proven win is no mistake, though the next position has only a lukewarm score.
    kept = """() => {
        const game = { first: "red", opening: 0, winner: "red", turns: ["a", "b"] };
        const scores = [100, 100, 100].map((cp) => ({ cp, best: { text: "x" } }));
        const leads = outlooks(game, scores, [{ value: "red", best: { text: "a" } }]);
        return judgeMoves(game, leads).map(({ mark }) => mark);
    }"""
    assert page.evaluate(kept) == ["", ""]

    # A mate that the engine sees at once is told of that position, and not of the last.
    at_once = """() => {
        const game = { first: "red", opening: 0, winner: "black", turns: ["a", "b"] };
        const scores = [{ cp: 0, best: { text: "x" } }, { mate: -1, best: { text: "b" } }];
        return outlooks(game, scores, [null, null, { value: "black" }])[1].from;
    }"""
    assert page.evaluate(at_once) == 1

    red, _ = play_out(server, "chess", "f2f3 e7e5 g2g4 a7a6")
    room = server.rooms.live(red.room).room
    room.forfeit = room.game.turn, TIME_OUT
    red.send(type="name", name="Slow")
    game = red.until(lambda state: state["settled"])["game"]
    page.evaluate("player => (localStorage.player = player)", red.player)
    page.goto(f"{server.address}game/{game}")
    expect(finding).to_contain_text("White lost on time.", timeout=PATIENCE * 1000)
