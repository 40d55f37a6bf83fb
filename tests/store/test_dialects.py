"""PGN as other programs write it."""

import re
from random import Random

import pyffish
import pytest

from harness.game import Game
from harness.notation.moves import written
from harness.rules.catalog import load_variant
from harness.rules.sampling import play_randomly
from harness.rules.stanza.resolve import built_in_stanzas
from tests.cli import CASES, refused, run, run_json, write
from tests.sweeps import sampled

#: The rook gives check from a9, whether it promotes or not.
SHOGI = '[Variant "shogi"]\n[FEN "8k/9/9/R8/9/9/2P6/9/4K4[-] w - 1"]\n\n'
JANUS = "r3k4r/pppppppppp/10/10/10/10/PPPPPPPPPP/R3K4R w KQkq - 0 1"
CHESS = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1"


def case(name):
    return run_json("replay", CASES / name)["games"]


def replayed(content, *options):
    return run_json("replay", write("games.pgn", content), *options)["games"]


def moves(content, *options):
    return " ".join(replayed(content, *options)[0]["moves"])


def variants(content):
    return [game["variant"] for game in replayed(content)]


def test_very_short_games_are_chess():
    found = [(game["id"], game["variant"], game["plies"]) for game in case("short-games.pgn")]
    assert found == [(1, "chess", 7), (2, "chess", 0), (3, "chess", 1)]
    assert variants("1. e4 e5 *") == variants('[White "A"]\n\n1-0') == ["chess"]


def test_a_files_games_belong_together():
    short, xiangqi, chess = '[Event "?"]\n1. e4 *\n', "1. Che2 Hg7 2. c4 Rh9 *\n", "1. Nf3 d5 2. g3 *\n"
    assert variants(f'{short}{xiangqi}[Event "?"]\n1-0') == ["xiangqi"] * 3
    assert variants(short + xiangqi + chess) == ["chess", "xiangqi", "chess"]
    assert moves(f"1. Cb4 *\n{xiangqi}") == "b3b5"
    assert moves("1. Cb4 *\n1. Che3 Hg8 2. Pc5 Rh10 *") == "b3b4"
    assert "[Ranks " in refused("replay", write("short.pgn", "1. Cb4 *\n1. C2=5 *"))


def test_each_file_of_a_folder_has_its_own_habits():
    write("games/1.pgn", "1. Che2 Hg7 2. c4 Rh9 *")
    write("games/2.pgn", "1. e4 *")
    found = [(game["id"], game["variant"]) for game in run_json("replay", "games")["games"]]
    assert found == [(1, "xiangqi"), (2, "chess")]


def test_a_bad_first_move_is_blamed_on_the_likelier_game():
    assert "read as chess" in run("replay", write("bad.pgn", "1. e6 *"), code=1).stderr
    assert "read as xiangqi" in run("replay", write("bad.pgn", "1. C2+9 *"), code=1).stderr


def test_the_cases_are_read_whole():
    assert [case(name)[0]["plies"] for name in ("attached-ep.pgn", "leading-comment.pgn")] == [10, 4]


@pytest.mark.parametrize("variant", ["chess", "capablanca"])
@pytest.mark.parametrize(
    "mark", ["e.p.", "ep", " e.p.", " ep", " e.p", " e. p.", "e.p.+", "+ep", "ep!?", " e.p.!"]
)
def test_en_passant_may_be_marked(variant, mark):
    assert moves(f"1. e4 a6 2. e5 d5 3. exd6{mark} a5 *", "--variant", variant).endswith("e5d6 a6a5")


@pytest.mark.parametrize("variant", ["chess", "capablanca"])
@pytest.mark.parametrize("null", ["--", "Z0", "0000", "@@@@", "pass"])
def test_a_game_is_read_up_to_a_null_move(variant, null):
    [game] = replayed(f"1. e4 {null} 2. d4 1-0", "--variant", variant)
    assert (game["moves"], game["winner"]) == (["e2e4"], "red")
    assert "goes on after a null move" in game["caveat"]


def test_a_null_move_is_always_mentioned():
    [game] = case("null-moves.pgn")
    assert (game["plies"], game["reason"]) == (1, "unfinished")
    assert "null move" in run("replay", CASES / "null-moves.pgn").stdout
    assert (
        "In 2 games, the game ends with a null" in run("replay", write("two.pgn", "1. e4 -- *\n" * 2)).stdout
    )
    assert "null move" in run("export", CASES / "null-moves.pgn").stderr
    assert replayed("1. e4 (1. d4 -- 2. c4) e5 *")[0]["caveat"] is None


@pytest.mark.parametrize("null", ["--", "Z0", "0000", "@@@@", "pass"])
def test_a_null_move_is_a_pass_where_there_is_one(null):
    [game] = replayed(f'[Variant "janggi"]\n1. Pa5 {null} 2. Pa6 *')
    assert (game["moves"], game["caveat"]) == (["a4a5", "e9e9", "a5a6"], None)


def test_a_result_that_is_not_understood_is_a_caveat():
    [game] = case("odd-result.txt")
    assert (game["plies"], game["reason"]) == (2, "unfinished")
    assert game["caveat"] == "the result 'L' was not understood"
    [game] = replayed('[Result "0-0"]\n\n1. e4 e5 0-0')
    assert (game["plies"], game["caveat"]) == (2, "the result '0-0' was not understood")
    assert replayed('[Result "L"]\n\n1. e4 0-1')[0]["winner"] == "black"


def test_a_plus_that_is_no_check_promotes():
    assert "/+R8/" in case("shogi-plus.pgn")[0]["fen"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("1. Ra9+ Ki8 2. Db8", "a6a9+"),
        ("1. Ra9+ Ki8 2. +Rb9", "a6a9+"),
        ("1. Ra9+ Ki8 2. Rb9=D", "a6a9"),
        ("1. Ra9+ Ki8 2. Rb9+", "a6a9"),
        ("1. Ra9+ Ki8 2. Da8+ Ki7", "a6a9+"),
        ("1. Ra9++", "a6a9+"),
        ("1. Ra9=", "a6a9"),
        ("1. Ra9=D+", "a6a9+"),
        ("1. a6a9+", "a6a9+"),
        ("1. a6-a7+", "a6a7+"),
        (f"1. Ra9+ *\n\n{SHOGI}1. Ra7+", "a6a9+"),
        (f"1. Ra9+ *\n\n{SHOGI}1. Ra7=D", "a6a9"),
        (f"1. Ra9+ *\n\n{SHOGI}1. Ri6+", "a6a9"),
    ],
)
def test_a_plus_that_may_be_a_check_is_settled_by_the_rest(text, first):
    assert moves(SHOGI + text).split()[0] == first


def test_a_plus_that_stays_in_doubt_is_not_guessed():
    message = refused("replay", write("game.pgn", f"{SHOGI}1. Ra9+ Ki8 *"))
    assert "ply 1" in message
    assert "Write Ra9=D+ if the piece promotes, and Ra9= if it does not" in message


def test_our_own_plus_is_a_check():
    assert moves(run("export", write("game.pgn", f"{SHOGI}1. Ra9= Ki8 *")).stdout) == "a6a9 i9i8"


@pytest.mark.parametrize("name", ["shogi", "minishogi", "euroshogi"])
@pytest.mark.parametrize("seed", range(3))
def test_shogi_is_read_in_both_styles(name, seed):
    game = play_randomly(Game(load_variant(name)), Random(seed), plies=120)
    engines = written(game)
    xboards = [re.sub("=[A-Z]", "+", text.rstrip("+#")) for text in engines]
    for texts in (engines, xboards):
        assert moves(" ".join(texts), "--variant", name) == " ".join(game.moves)


@pytest.mark.parametrize(
    ("variant", "fen", "text", "move"),
    [
        *(("janus", JANUS, text, "e1b1") for text in ("Kb1", "Ke1b1", "Ke1-b1", "Kxa1", "e1a1", "O-O-O")),
        ("janus", JANUS, "Ki1", "e1i1"),
        ("janus", JANUS, "Kd1", "e1d1"),
        *(("chess", CHESS, text, "e1g1") for text in ("Kg1", "Ke1-g1", "Kxh1", "e1h1", "o-o")),
        ("atomic", CHESS, "Kc1", "e1c1"),
        *(("fischerandom", CHESS, text, "e1h1") for text in ("Kg1", "e1g1", "Kh1", "o-o")),
        ("fischerandom", "5k1r/8/8/8/8/8/8/5K1R w Hh - 0 1", "Kg1", "f1g1"),
        ("seirawan", CHESS.replace(" ", "[HEhe] ", 1), "Kg1/He1", "e1g1h"),
    ],
)
def test_castling_may_be_written_as_the_kings_move(variant, fen, text, move):
    assert Game(variant, fen).push_san(text) == move


@pytest.mark.parametrize(
    ("variant", "text"), [("janus", "Kc1"), ("janus", "Kxb1"), ("chess", "Kb1"), ("chess", "Kxg1")]
)
def test_other_long_moves_of_the_king_stay_illegal(variant, text):
    with pytest.raises(ValueError, match="illegal"):
        Game(variant, JANUS if variant == "janus" else CHESS).push_san(text)


def test_a_berolina_pawn_needs_no_letter():
    assert moves('[Variant "berolina"]\n1. df4 hf5 2. fxf5 *') == "d2f4 h7f5 f4f5"
    assert "ambiguous" in refused("replay", write("game.pgn", '[Variant "berolina"]\n1. f4 *'))


@pytest.mark.parametrize("name", sampled(sorted(built_in_stanzas().keys() & set(pyffish.variants())), 10))
def test_the_engines_san_is_read_in_every_variant(name):
    variant = load_variant(name)
    game = play_randomly(Game(variant), Random(0), plies=2 if variant.rules.walling_rule else 40)
    texts = pyffish.get_san_moves(
        name, game.start_fen, list(game.moves), variant.rules.chess960, pyffish.NOTATION_SAN
    )
    assert moves(f'[Variant "{name}"]\n[Ranks "1-10"]\n\n{" ".join(texts)}') == " ".join(game.moves)
