"""Shogi's own formats: SFEN for positions, and USI and KIF for games."""

import re
import subprocess
from random import Random

import pytest

from harness import Game, load_variant
from harness.engine.spec import EngineSpec
from harness.errors import IllegalMoveError, InputError
from harness.notation.moves import written
from harness.rules.general.sfen import as_sfen, is_shogi
from harness.rules.sampling import play_randomly
from harness.rules.stanza.resolve import built_in_rules, built_in_stanzas
from harness.store.books import read_book
from harness.store.imported import read_imported
from harness.store.linefile import parse_line
from tests.cli import CASES, refused, run, run_json, write

SHOGI = load_variant("shogi")
FAMILY = [name for name in built_in_stanzas() if is_shogi(built_in_rules(name))]
KINGS = "4k4/9/9/9/9/9/9/9/4K4"
START = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL"
USI = "7g7f 3c3d 8h2b+ 3a2b B*4e"
MOVES = ("c3c4", "g7g6", "b2h8+", "g9h8", "B@f5")
KIF = (CASES / "shogi.kif").read_text(encoding="utf-8")
KIF_MOVES = KIF[KIF.index("   1 ") : KIF.index("   6 ")]
DIAGRAM = """後手の持駒：飛　歩十七\u3000
  ９ ８ ７ ６ ５ ４ ３ ２ １
+---------------------------+
| ・ ・ ・ ・v王 ・ ・ ・v杏|一
| ・ ・ ・ ・ ・ ・ ・ ・ ・|二
|v圭 ・ ・ ・ ・ ・ ・ 銀 ・|三
| ・ ・ ・ ・ ・ ・ ・ ・ ・|四
| ・ ・ ・ ・ ・ ・ ・ ・ ・|五
| ・ ・ ・ ・ ・ ・ ・ ・ ・|六
| 全 ・ ・ ・ ・ ・ ・ ・ と|七
| ・ ・ ・ ・ ・ ・ ・ ・ ・|八
| 龍 ・ ・ ・ 玉 ・ ・ ・ ・|九
+---------------------------+
先手の持駒：金二　桂
後手番
"""  # noqa: RUF001


def imported(name, content, variant=None):
    found = read_imported(write(name, content), variant, None)
    assert not found.faults
    return [record for _, record in found.games]


# SFEN


@pytest.mark.parametrize(
    ("text", "fen"),
    [
        (f"{KINGS} b G 1", "[G] w - - 0 1"),
        (f"{KINGS} b - 1", "[] w - - 0 1"),
        (f"{KINGS} w - 24", "[] b - - 0 12"),
        (f"{KINGS} b -", "[] w - - 0 1"),
        (f"{KINGS} w 2P16p", f"[PP{'p' * 16}] b - - 0 1"),
        (f"sfen {KINGS} b b 25", "[b] w - - 0 13"),
        (f'{KINGS} b G 1; id "gold";', "[G] w - - 0 1"),
        (f"{KINGS}[G] b - - 0 1", "[G] b - - 0 1"),
        (f"{KINGS}[-] b 0 1", "[] b - - 0 1"),
        (f"{KINGS}[] b", "[] b - - 0 1"),
        (f"{KINGS}/G b - 1", "[G] b - - 1 1"),
        (f"{KINGS} b - - 3 9", "[] b - - 3 9"),
        (f"{KINGS} b 0 1", "[] b - - 0 1"),
        (KINGS, "[] w - - 0 1"),
    ],
)
def test_sfen_and_fen_are_told_apart(text, fen):
    assert Game(SHOGI, text).fen() == parse_line(text, SHOGI).fen == KINGS + fen


@pytest.mark.parametrize("fields", ["b", "w", "b 1", "b - 0 1", "b G - 0 1", "b G 0 1", "b 2 P 1", "B G 1"])
def test_text_that_could_be_either_is_refused(fields):
    with pytest.raises(InputError, match="could be SFEN"):
        Game(SHOGI, f"{KINGS} {fields}")


def test_other_variants_have_no_sfen():
    assert Game("shouse", "4k3/8/8/8/8/8/8/4K3 b -").turn == "black"
    with pytest.raises(InputError, match="SFEN is for shogi"):
        Game("shouse", "sfen 4k3/8/8/8/8/8/8/4K3 b - 1")


@pytest.mark.parametrize(
    ("sfen", "nodes"),
    [(f"{KINGS} b G 1", 84), ("R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1", 593)],
)
def test_perft_of_an_sfen(sfen, nodes):
    assert run_json("perft", 1, "--variant", "shogi", "--fen", sfen)["nodes"] == nodes


def test_a_hand_that_spells_an_opcode():
    assert Game("dobutsu", "1l1/3/3/1L1 b ce 1").state.hand in ("ce", "ec")


def test_kyoto_shogi_with_a_letter_for_each_face():
    game = Game("kyotoshogi", "pgkst/5/5/5/TSKGP b - 1")
    assert game.fen() == Game("kyotoshogi").fen()
    assert game.push_san("5e5d") == "a1a2-"
    assert Game("kyotoshogi", "2k2/5/5/5/2K2 b T 1").push_san("T*1c") == "+L@e3"


# USI


@pytest.mark.parametrize("name", FAMILY)
def test_random_games_come_back_from_sfen_and_usi(name):
    game = play_randomly(Game(variant := load_variant(name)), Random(name), plies=60)
    for state, move, text in zip(game.states, game.moves, written(game, "usi"), strict=False):
        again = Game(variant, as_sfen(game.referee.fen(state)))
        assert (again.state.board, again.state.hand, again.turn) == (state.board, state.hand, state.turn)
        assert (again.state.fullmove, again.push_san(text)) == (state.fullmove, move)


@pytest.mark.parametrize("name", ["shogi", "minishogi", "kyotoshogi", "dobutsu", "torishogi", "yarishogi"])
def test_the_engine_in_usi_mode_agrees(name):
    """On a board of 10 by 10 the engine misspells squares, so it is no judge of okisakishogi."""
    game = play_randomly(Game(variant := load_variant(name)), Random(name), plies=30)
    commands = f"usi\nsetoption name UCI_Variant value {name}\n"
    moves = " ".join(written(game, "usi"))
    commands += f"position startpos moves {moves}\nd\nquit\n"
    reply = subprocess.run(EngineSpec().command(), input=commands, capture_output=True, text=True, check=True)
    theirs = Game(variant, re.search("Sfen: (.*)", reply.stdout)[1])
    assert as_sfen(theirs.fen()) == as_sfen(game.fen())


@pytest.mark.parametrize("move", ["7g7f+", "10g7f", "7j7f", "P*5e", "７六香(77)", "同歩(77)", "７六歩打"])
def test_a_move_must_be_true_in_every_part(move):
    with pytest.raises(IllegalMoveError):
        Game(SHOGI).push_san(move)


@pytest.mark.parametrize(
    "line",
    [
        f"position startpos moves {USI}",
        f"startpos moves {USI} resign",
        f"position sfen {START} b - 1 moves {USI}",
        f"sfen {START} b - moves {USI} win",
        f"{START} b - 1 moves {USI}",
        f"first: startpos moves {USI}  # a remark",
        USI,
    ],
)
def test_each_way_to_write_usi(line):
    assert imported("game.usi", line, "shogi")[0].moves == MOVES
    assert read_book(write("book.txt", line), SHOGI, 1)[1][0].moves == MOVES


def test_several_games_of_usi_and_their_results():
    text = f"""My games
position startpos moves {USI} resign
position startpos moves 7g7f 3c3d resign

position sfen {KINGS} w - 1 moves 5a5b win
position sfen rbsgk/4p/5/P4/KGSBR b - 1 moves 5d5c
"""
    found = read_imported(write("games.usi", text), None, None)
    assert [(variant.name, game.winner, game.reason) for variant, game in found.games] == [
        ("shogi", "red", "resignation"),
        ("shogi", "black", "resignation"),
        ("shogi", "red", "adjudication"),
        ("minishogi", None, "unfinished"),
    ]


def test_usi_moves_on_a_line_of_their_own_are_not_lost():
    assert "line 2" in refused("replay", write("a.usi", "startpos moves 7g7f\n3c3d 2g2f"))


def test_nothing_but_a_comment_may_follow_the_ending():
    assert "goes on after `resign`" in refused("replay", write("a.usi", "startpos moves 7g7f resign 3c3d"))


def test_usi_is_written_by_format_and_by_file_ending():
    assert run("export", CASES / "shogi.kif", "--format", "usi").stdout.strip() == (
        f"position startpos moves {USI} resign"
    )
    text = f"position sfen {KINGS} w RG2Pb18p 8 moves P*5e\n"
    run("export", write("a.usi", text), "--out", copy := write("out/x", "").with_name("b.usi"))
    assert copy.read_text() == text
    assert (
        "cannot be written as USI"
        in run("export", write("a.pgn", '[Variant "chess"] 1. e4 *'), "--format", "usi", code=2).stderr
    )


@pytest.mark.parametrize("tags", ['[Variant "shogi"]\n[FEN "{}"]', '[FEN "{}"]', '[SFEN "{}"]'])
def test_sfen_in_a_pgn_tag(tags):
    assert imported("a.pgn", tags.format(f"{KINGS} b G 1") + "\n\n1. G@e5 5a5b *")[0].moves == (
        "G@e5",
        "e9e8",
    )


# KIF


@pytest.mark.parametrize(
    ("name", "encoding"), [("a.kif", "cp932"), ("a.kifu", "utf-8"), ("a.txt", "utf-8-sig")]
)
def test_kif_as_it_is_saved(name, encoding):
    text = "# ---- Kifu for Windows ----\n開始日時：2024/3/05(火) 10:00:00\n棋戦：例会\n" + KIF  # noqa: RUF001
    text = text.replace("   3 ", "*先手：よい手\n&しおり\n   3 ").replace("02)\n", "02)+\n")  # noqa: RUF001
    text += "まで5手で先手の勝ち\n\n変化：3手\n   3 ２六歩(27)\n   4 中断\n"  # noqa: RUF001
    [game] = imported(name, text.replace("\n", "\r\n").encode(encoding))
    assert (game.moves, game.winner, game.reason) == (MOVES, "red", "resignation")
    assert game.players == {"red": "甲", "black": "乙"}
    assert dict(game.tags) == {"Event": "例会", "Date": "2024.03.05"}


@pytest.mark.parametrize(
    ("ending", "winner", "reason"),
    [
        ("6 中断", None, "unfinished"),
        ("", None, "unfinished"),
        ("6 千日手", None, "adjudication"),
        ("6 持将棋", None, "adjudication"),
        ("6 詰み", "red", "resignation"),
        ("6 切れ負け", "red", "time-out"),
        ("6 時間切れ ( 0:30/00:10:00)", "red", "time-out"),
        ("6 反則勝ち", "black", "adjudication"),
        ("6 反則負け", "red", "adjudication"),
        ("6 入玉勝ち", "black", "adjudication"),
        ("まで5手で後手の勝ち", "black", "resignation"),
        ("まで5手で時間切れにより先手の勝ち", "red", "time-out"),
        ("6 ５五歩打\n7 反則勝ち", "red", "adjudication"),
        ("6 ５五歩打\n7 反則負け\nまで6手で後手の反則負け", "red", "adjudication"),
    ],
)
def test_the_endings_of_kif(ending, winner, reason):
    [game] = imported("a.kif", KIF_MOVES + ending)
    assert (game.moves, game.winner, game.reason) == (MOVES, winner, reason)
    run("replay", "a.kif")


def test_names_that_only_windows_shift_jis_has():
    [game] = imported("a.kif", KIF.replace("甲", "髙見").replace("乙", "山﨑").encode("cp932"))
    assert game.players == {"red": "髙見", "black": "山﨑"}


def test_the_giver_of_a_handicap_moves_first():
    [game] = imported("a.kifu", "手合割:香落ち\u3000\n下手:甲\n上手:乙\n1 ３四歩(33)\n2 投了")
    assert game.start == START.replace("lnsgkgsnl", "lnsgkgsn1") + "[] b - - 0 1"
    assert (game.players["black"], game.winner) == ("乙", "black")


def test_a_diagram_and_the_names_of_pieces():
    moves = "1 １二成香(11)\n2 ２二銀不成(23)\n3 同\u3000杏(12)\n"
    moves += "4 ９八竜(99)\n5 ９四成桂(93)\n6 ９六全(97)\n7 ５五歩"
    [game] = imported("a.kifu", DIAGRAM + moves)
    assert as_sfen(game.start) == "4k3+l/9/+n6S1/9/9/9/+S7+P/9/+R3K4 w 2GNr17p 2"
    assert game.moves == ("i9i8", "h7h8", "i8h8", "a1a2", "a7a6", "a3a4", "P@e5")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("平手", "その他", "is not known"),
        ("３四歩(33)", "３四ふ(33)", "neither a move nor an ending"),
        ("   4 ", "   7 ", "move 7 follows move 3"),
        ("投了", "投了\n7 ５二玉(51)", "moves after the game's end"),
    ],
)
def test_a_fault_in_kif_is_named(old, new, cause):
    assert cause in refused("replay", write("a.kifu", KIF.replace(old, new)))


def test_kif_in_a_folder_one_after_another_and_as_a_book():
    write("games/b.usi", f"startpos moves {USI}")
    write("games/c.kifu", "手合割:５五将棋\n1 ５三歩(54)")
    path = write("games/a.kif", KIF + KIF)
    found = read_imported(path.parent, None, None)
    assert [game.moves for _, game in found.games] == [MOVES, MOVES, MOVES, ("a2a3",)]
    assert [line.moves for line in read_book(path, SHOGI, 1)[1]] == [MOVES, MOVES]
