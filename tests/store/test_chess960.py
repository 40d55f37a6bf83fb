"""Chess960 castling, in any variant that castles."""

from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import chess.variant
import pytest

from harness.errors import InputError
from harness.game import Game
from harness.rules.catalog import load_variant
from harness.rules.shuffled import variant_for
from harness.rules.stanza.resolve import built_in_rules, built_in_stanzas
from tests.cli import CASES, refused, run, run_json, write

BOARD = "bqnrnkrb/pppppppp/8/8/8/8/PPPPPPPP/BQNRNKRB"
CASTLED = ["f1g1", "f8g8"]
CASTLING = [name for name in built_in_stanzas() if built_in_rules(name).castling]


def pgn(tag, fen=f"{BOARD} w GDgd - 0 1", moves="1. O-O O-O *"):
    return write("game.pgn", f'[Variant "{tag}"]\n[FEN "{fen}"]\n\n{moves}')


def replayed(path, *options):
    [game] = run_json("replay", path, *options)["games"]
    return game


def test_the_case_is_replayed():
    game = replayed(CASES / "atomic960.pgn")
    assert (game["variant"], game["moves"], game["redefined"]) == ("atomic960", CASTLED, False)
    assert replayed(CASES / "atomic960.pgn", "--variant", "atomic") == game


def test_a_shuffled_game_has_a_page(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    run("replay", CASES / "atomic960.pgn", "--open")
    assert "atomic960" in Path(url2pathname(urlparse(opened[0]).path)).read_text(encoding="utf-8")


def test_a_shuffled_book_is_played_and_reported():
    book = ["--variant", "atomic960", "--openings", CASES / "atomic960.pgn"]
    run("match", "random", "random", "--games", 2, "--jobs", 1, *book, "--out", "run")
    run("report", "run")
    assert "atomic960" in Path("run/report.md").read_text(encoding="utf-8")
    assert run_json("replay", "run")["games"][0]["opening"] == CASTLED


@pytest.mark.parametrize("rights", ["GDgd", "KQkq"])
@pytest.mark.parametrize(
    ("tag", "name"),
    [
        *(
            (tag, "fischerandom")
            for tag in ("", "Standard", "From Position", "Chess 960", "Fischer Random", "FRC")
        ),
        *((tag, "atomic960") for tag in ("Atomic", "Atomic960", "atomic 960", "Atomic-960")),
        ("Crazyhouse 960", "crazyhouse960"),
        ("King of the Hill", "kingofthehill960"),
        ("Kingofthehill960", "kingofthehill960"),
        ("giveaway", "giveaway960"),
        ("extinction", "extinction960"),
    ],
)
def test_the_tag_or_the_fen_tells_and_an_export_reads_back(tag, name, rights):
    game = replayed(path := pgn(tag, f"{BOARD} w {rights} - 0 1"))
    assert (game["variant"], game["moves"]) == (name, CASTLED)
    exported = run("export", path).stdout
    assert "VariantRules" not in exported
    assert replayed(write("again.pgn", exported)) == game


def test_a_users_variant_is_shuffled_too():
    ini = write("my.ini", "[mine:atomic]\nnMoveRule = 10\n")
    for tag in ("mine", "Mine960"):
        game = replayed(path := pgn(tag), "--ini", ini)
        assert (game["variant"], game["moves"]) == ("mine960", CASTLED)
        assert replayed(write("again.pgn", run("export", path, "--ini", ini).stdout)) == game


def test_a_variant_without_castling_is_only_shuffled():
    game = replayed(pgn("Antichess960", f"{BOARD} w - - 0 1", "1. Nb3 *"))
    assert (game["variant"], game["moves"]) == ("antichess", ["c1b3"])


def test_a_repetition_needs_a_claim_as_in_the_parent():
    assert replayed(pgn("Atomic960", moves="Nb3 Nb6 Nc1 Nc8 " * 3 + "1-0"))["plies"] == 12


def test_a_wider_board_is_shuffled():
    fen = "1r4kr2/pppppppppp/10/10/10/10/PPPPPPPPPP/1R4KR2 w HBhb - 0 1"
    for tag in ("Capablanca", "Capablanca960", "caparandom"):
        assert replayed(pgn(tag, fen))["fen"].startswith("1r5rk1/")


@pytest.mark.parametrize("name", CASTLING)
def test_the_usual_start_is_not_chess960(name):
    variant = load_variant(name)
    assert variant_for(variant, Game(variant).fen()) == variant


@pytest.mark.parametrize("name", ["chess", "atomic", "crazyhouse", "kingofthehill"])
def test_a_count_is_right_or_names_the_variant_to_use(name):
    fen = f"{BOARD} w GDgd - 0 1"
    assert refused("perft", 1, "--variant", name, "--fen", fen).count("add 960 to the variant's name") == 1
    board = chess.variant.find_variant(name)(fen, chess960=True)
    assert Game(f"{name}960", fen).legal_moves() == sorted(move.uci() for move in board.legal_moves)


@pytest.mark.parametrize("rights", ["GDgd", "KQkq"])
def test_other_variants_keep_the_rights(rights):
    assert "f1g1" in Game("extinction", f"{BOARD} w {rights} - 0 1").legal_moves()


@pytest.mark.parametrize(
    ("name", "fen", "cause"),
    [
        ("fischerandom", "4k3/8/8/8/8/8/8/4K2R w Q", "no rook on its side"),
        ("fischerandom", "4k3/8/8/8/8/8/8/4K1RR w GH", "second on its wing"),
        ("extinction", "4k3/8/8/8/8/8/8/1K3K1R w H", "several kings"),
    ],
)
def test_a_right_that_cannot_be_kept_is_refused(name, fen, cause):
    with pytest.raises(InputError, match=cause):
        Game(name, fen)
