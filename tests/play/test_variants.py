"""Every variant on the server: the menu, the steps of each move, and the engine as an opponent."""

import json
import re
import shutil
from pathlib import Path
from random import Random

import pytest

from harness import Game, load_variant, shipped
from harness.arena import chess960
from harness.drawing.boards import board_kind
from harness.errors import InputError
from harness.play.menu import Menu
from harness.play.steps import by_the_rules
from harness.play.views import preview_json
from harness.rules.stanza.resolve import built_in_stanzas
from harness.store.sources import RuleChoice
from tests.cli import run_json, write

WALL_OR_MOVE = "[mine:chess]\nwallingRule = static\nwallOrMove = true\n"


def steps_in_words(game):
    kind, moves = board_kind(game.variant), game.legal_moves()

    def word(step):
        return kind.square_name(step) if isinstance(step, int) else step.get("pocket") or step["label"]

    return [(move, tuple(map(word, steps))) for move, steps in by_the_rules(game, moves).paths]


@pytest.mark.parametrize("stride", [10, pytest.param(1, marks=pytest.mark.slow)], ids=["sample", "all"])
def test_every_variant_is_offered_and_each_move_has_steps_of_its_own(stride):
    menu, rng = Menu(RuleChoice()), Random(0)
    assert {each["name"] for each in menu.offered()} > {*built_in_stanzas(), "flipxiangqi"}
    for name in list(built_in_stanzas())[::stride]:
        game, shown = Game(menu.variant(name)), preview_json(menu.variant(name), None)
        assert set(shown["grid"] + shown["pockets"]) <= {".", *shown["design"]["faces"]}
        while len(game.moves) < 12 and not game.outcome():
            game.push(rng.choice(game.legal_moves()))
        paths = steps_in_words(game)
        beginnings = {path[:length] for _, path in paths for length in range(len(path))}
        assert len({path for _, path in paths} - beginnings) == len(paths), name
        assert {move for move, path in paths if move not in path} == set(game.legal_moves()), name


@pytest.mark.parametrize(
    ("variant", "fen", "move", "steps"),
    [
        ("shogi", "4k4/9/9/P8/9/9/9/9/4K4[] w", "a6a7", ("a6", "a7", "Just move")),
        ("shogi", "4k4/9/9/P8/9/9/9/9/4K4[] w", "a6a7+", ("a6", "a7", "Promote")),
        ("shogi", "4k4/P8/9/9/9/9/9/9/4K4[] w", "a8a9+", ("a8", "a9")),
        ("kyotoshogi", "k4/5/5/5/4K[P] w", "+P@c2", ("P", "c2", "Drop it promoted")),
        ("kyotoshogi", "k4/5/5/1+P3/4K[] w", "b2b3-", ("b2", "b3")),
        ("sittuyin", "7k/8/8/8/8/P7/8/K7[] w", "a3a3f", ("a3", "Promote to fers")),
        ("chess", "4k3/8/8/8/8/8/8/4K2R w K", "e1g1", ("e1", "g1")),
        ("chess", "4k3/8/8/8/8/8/8/4K2R w K", "e1g1", ("e1", "h1")),
        ("fischerandom", "4k3/8/8/8/8/8/8/1K5R w H", "b1h1", ("b1", "g1")),
        ("fischerandom", "4k3/8/8/8/8/8/8/5KR1 w G", "f1g1", ("f1", "g1")),
        ("seirawan", "4k3/8/8/8/8/8/8/4K2R[H] w KEH", "e1g1", ("e1", "g1", "Castle")),
        ("seirawan", "4k3/8/8/8/8/8/8/4K2R[H] w KEH", "h1e1h", ("e1", "g1", "Bring in the archbishop on h1")),
        ("janggi", None, "e2e2", ("Pass",)),
        ("duck", None, "e2e4,e4e2", ("e2", "e4", "e2")),
        ("ataxx", None, "P@b7", ("b7",)),
        ("mine", None, "e2e4,e4a1", ("e2", "e4")),
        ("mine", None, "a1a1,a1d4", ("Put up a wall", "d4")),
    ],
)
def test_the_steps_of_a_move(variant, fen, move, steps):
    game = Game(load_variant(variant, write("mine.ini", WALL_OR_MOVE)), fen)
    assert (move, steps) in steps_in_words(game)


def test_the_kings_own_step_is_never_castling():
    paths = steps_in_words(Game("fischerandom", "4k3/8/8/8/8/8/8/5K1R w H"))
    assert [(move, path) for move, path in paths if path in (("f1", "g1"), ("f1", "h1"))] == [
        ("f1g1", ("f1", "g1")),
        ("f1h1", ("f1", "h1")),
    ]


def test_all_960_starts_come_up_and_no_others():
    rng = Random(0)
    ranks = {chess960._shuffled_fen(load_variant("fischerandom"), rng)[:8] for _ in range(9000)}
    assert len(ranks) == 960
    assert all(re.search("r.*k.*r", rank) and re.search("b(..)*b", rank) for rank in ranks)


def test_a_shuffle_that_is_no_position_is_redone():
    ini = write("mine.ini", "[mine:chess]\nstartFen = rnbqkbnr/8/8/8/RNBQKBNR w KQkq - 0 1\nmaxRank = 5\n")
    variant, rng = load_variant("mine", ini), Random(0)
    assert len({chess960.shuffled_game(variant, rng).fen() for _ in range(30)}) > 1


@pytest.mark.parametrize(
    ("variant", "wish", "played"),
    [("fischerandom", {}, "fischerandom"), ("seirawan", {"shuffle": True}, "seirawan960")],
)
def test_a_shuffled_game_is_played_and_replayed(server, variant, wish, played):
    games = [server.open(variant, "engine", side="White", nodes=1, **wish) for _ in range(4)]
    assert len({each.state["grid"] for each in games}) > 1
    (me := games[0]).move()
    assert (me.await_turn()["ply"], me.state["trouble"], me.state["rules"]["name"]) == (2, "", played)
    me.resign()
    assert run_json("replay", me.download("game.pgn"))["games"][0]["plies"] == 2
    server.post("rooms", 400, player=me.player, variant="shogi", opponent="friend", shuffle=True)


@pytest.mark.parametrize(
    "variant", ["crazyhouse", *(pytest.param(name, marks=pytest.mark.slow) for name in ("minishogi", "duck"))]
)
def test_the_engine_answers_and_the_game_downloads(server, variant):
    me = server.open(variant, "engine", side="red", nodes=10)
    me.move()
    assert (me.await_turn()["ply"], me.state["trouble"], me.state["rules"]["note"]) == (2, "", "")
    me.resign()
    assert run_json("replay", me.download("game.pgn"))["games"][0]["plies"] == 2


def test_a_room_says_when_the_engine_is_its_referee(serve):
    server = serve(RuleChoice(ini=write("mine.ini", "[mine:gardner]\nreferee = engine\n")))
    red, black = server.friends("mine")
    red.move("b1c3")
    state = black.move("b4c3")
    assert (state["turns"], state["rules"]["missing_keys"]) == (["Nc3", "bxc3"], ["referee = engine"])
    assert "refereed by the engine" in state["rules"]["note"]


def test_an_unusable_stanza_is_left_out_and_a_stall_rule_goes_where_it_can(caplog):
    ini = write("mine.ini", "[good:chess]\n[bad:chess]\nmaxFile = z\n")
    menu = Menu(RuleChoice(ini=ini, stall="fewer-pieces"))
    assert menu.first == "good"
    assert "bad is left out" in caplog.text
    assert [menu.variant(name).stall for name in ("good", "flipxiangqi")] == ["fewer-pieces", "draw"]


def test_a_net_of_your_own_plays_its_variant_or_is_refused(serve):
    ini, net = write("mine.ini", "[mine:gardner]\nmustCapture = true\n"), Path("net")
    shutil.copytree(shipped.NETS / "antixiangqi", net)
    header = json.loads((net / "run.json").read_text())
    header["variant"] |= {"name": "mine", "stanza": load_variant("mine", ini).stanza}
    write(net / "run.json", json.dumps(header))
    me = serve(RuleChoice(ini=ini), net=net).open("mine", "learned", side="black", nodes=100)
    assert (me.await_turn()["ply"], me.state["trouble"]) == (1, "")
    for rules, folder, cause in (
        (RuleChoice(), net, "is for mine, which is not on offer"),
        (RuleChoice(ini=write("edited.ini", "[mine:gardner]\n")), net, "mustCapture is 'true' there"),
        (RuleChoice(), shipped.NETS / "antixiangqi-fewer-pieces", "stall is"),
        (RuleChoice(), Path(), "holds no net"),
    ):
        with pytest.raises(InputError, match=cause):
            Menu(rules, folder)
