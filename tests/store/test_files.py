"""The files that people really have."""

import gzip
import shutil
from pathlib import Path

import pytest

from harness import Game, InputError, load_variant
from harness.store.linefile import parse_line, read_lines
from tests.cli import CASES, journal, outside_file, refused, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")

XIANGQI, CHESS = load_variant("xiangqi"), load_variant("chess")
FOUR_PLIES = ["c4c5", "g7g6", "b1c3", "h10g8"]


def games(path, *options, code=0):
    return run_json("replay", path, *options, code=code)["games"]


@pytest.mark.parametrize(
    ("file", "plies", "players", "winner"),
    [
        ("draw-offered.pgn", 6, "? ?", None),
        ("starred-move.pgn", 6, "? ?", None),
        ("text-header.txt", 4, "某队 甲 某队 乙", "black"),
        ("text-footer.txt", 4, "? ?", None),
        ("dhtmlxq.txt", 4, "甲 乙", "black"),
        ("latin-1.pgn", 5, "Álvarez Müller", None),
    ],
)
def test_one_game(file, plies, players, winner):
    for path in (CASES / file, write(f"{file}.gz", gzip.compress((CASES / file).read_bytes()))):
        (game,) = games(path)
        assert (game["plies"], " ".join(game["players"].values()), game["winner"]) == (plies, players, winner)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gb18030"])
@pytest.mark.parametrize("file", ["text-header.txt", "text-footer.txt", "dhtmlxq.txt", "starred-move.pgn"])
def test_a_game_saved_again(file, encoding):
    # Four characters are too few to tell GBK from Big5.
    text = (CASES / file).read_text().replace("]甲[", "]广东 许银川[")
    clean = games(write("game.txt", text))
    assert games(write("game.txt", text.replace("\n", " \r\n").encode(encoding))) == clean


def test_the_encoding_can_be_given():
    path = write("game.pgn", '[White "Таль"]\n1. e4 e5 2. Nf3 Nc6 3. Bb5 *'.encode("koi8-r"))
    assert games(path, "--encoding", "koi8-r")[0]["players"]["red"] == "Таль"
    assert (
        games(write("wide.pgn", "1. e4 e5 2. Bc4 *".encode("utf-16")), "--encoding", "utf-16")[0]["plies"]
        == 3
    )
    assert "no text encoding" in refused("replay", path, "--encoding", "hex")


@pytest.mark.parametrize(
    ("text", "plies"),
    [
        ("1. e4 draw offered e5 2. Bc4 Nc6 *", [4]),
        ("1. e4 e5 2. Bc4 draw offered Nc6 1/2-1/2", [4]),
        ('[Event "a"]\ne4 e5 *\nBc4 Nc6', [4]),
        ("1. e4 e5; 2. Bc4 Nc6 ; 3. Nf3 ; a comment", [5]),
        ("1. e4 e5\n2. Bc4\n1. d4 d5 2. Bf4 Bf5", [3, 4]),
        ("1. e4 e5* 2. Bc4 * Nc6 *", [4]),
        ("1. e4 e5 2. Bc4 draw\nAgreed after a long think", [3]),
        ("e4 e5 Bc4 1-0\nd4 d5 Bf4 Bf5 0-1", [3, 4]),
        ("1. e4 e5 2. Bc4 1-0 {as 3. Qh5 follows}", [3]),
    ],
)
def test_a_result_ends_a_game_only_after_its_last_move(text, plies):
    assert [game["plies"] for game in games(write("g.pgn", text), "--variant", "chess")] == plies


@pytest.mark.parametrize(
    ("text", "words", "code"),
    [
        ("1. e4 e5 1-0 2. Bc4 Nc6", "stands in the middle", 2),
        (
            "1. e4 e5 2. Bc4 1-0\nAnalysis: 14. Nf3 Nc6",
            "line 2: the moves from 'Nf3' belong to no game",
            0,
        ),
        ("1. e4 e5\nNf9x", "'Nf9x' is not a move", 2),
        ("1. e4 e5 2.\nOO\n1-0", "'OO' is not a move", 2),
        ("1. e9x e5\n2. Bc4", "'e9x' is not a move", 2),
        ("1. e4 e5\nNote: White could try Nf3", "the moves from 'Nf3' belong to no game", 0),
        ('START{ 1. e4 }END\n[Event "b"]\n1. d4 *', "PGN begins here", 2),
        ("1. e4 e5\nand then\n2. Bc4", "'and' is not a move", 2),
        ('[Event "a"]\n1. e4 {oops e5\n\n[White "b"]\n1. d4 {fine} d5 *', "never closed", 2),
        ("START{ 1. e4 1-0 5. Nf3 }END", "moves after the game's end", 2),
    ],
)
def test_no_move_is_dropped_without_a_word(text, words, code):
    assert words in run("replay", write("g.pgn", text), "--variant", "chess", code=code).stderr


@pytest.mark.parametrize("ending", ["draw refused, Black resigns 1-0", "\nBlack resigns 1-0", "\n结果: 红胜"])
def test_a_result_after_a_remark(ending):
    assert games(write("g.txt", f"1. e4 e5 2. Bc4 {ending}"), "--variant", "chess")[0]["winner"] == "red"


def test_several_fields_on_a_line_and_several_bare_records():
    (game,) = games(write("g.txt", "红方: 甲  黑方: 乙  结果: 红胜\n1. 炮二平五"))
    assert (game["players"], game["winner"]) == ({"red": "甲", "black": "乙"}, "red")
    assert len(games(write("g.txt", "[DhtmlXQ_movelist]2625[/DhtmlXQ_movelist]\n" * 2))) == 2
    assert len(games(write("g.txt", "1. e4 ) e5\n\n1. Bc4 *\n\n1. e4 e5 2. Bc4 *"), code=2)) == 1


@pytest.mark.parametrize("tail", ["0 1 e4 e5 Nf3;", "0 1 moves e2e4; e7e5", "0 1 c4 e5;"])
def test_moves_are_no_operations(tail):
    with pytest.raises(InputError):
        parse_line(f"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - {tail}", CHESS)


def test_one_bad_game_does_not_stop_the_rest():
    found = run_json("replay", CASES / "one-bad-game.pgn", code=1)
    assert [game["id"] for game in found["games"]] == [1, 3]
    (error,) = found["errors"]
    assert (Path(error["file"]).name, error["line"], error["game"]) == ("one-bad-game.pgn", 7, 2)
    assert "將４平５" in error["cause"] or "將4平5" in error["cause"]
    assert games(CASES / "one-bad-game.pgn", "--game", 3)[0]["id"] == 3
    run("export", CASES / "one-bad-game.pgn", "--out", "good.pgn", code=1)
    assert len(games("good.pgn")) == 2


def test_a_folder_of_games_with_the_worst_exit_code():
    assert len(games(CASES / "folder")) == 2
    shutil.copytree(CASES / "folder", "in")
    shutil.copy(CASES / "one-bad-game.pgn", "in/game10.pgn")
    write("in/deep/broken.pgn", '[Event "a"]\n\n1. e4 ) e5\n\n[Event "b"]\n\n1. e4 e5 2. Bc4 *')
    write("in/old.xqf", b"XQ\x12\0\0\0")
    write("in/README.txt", "My games")
    write("in/._game1.pgn", b"\0\5\26\7")
    for command in ("replay", "export"):
        found = run_json(command, "in", code=2)
        assert [Path(game["file"]).stem for game in found["games"]] == [
            "broken",
            "game1",
            "game2",
            "game10",
            "game10",
        ]
        faults = {(Path(error["file"]).name, error["line"]) for error in found["errors"]}
        assert faults == {("broken.pgn", 3), ("game10.pgn", 7), ("old.xqf", None)}


def test_everything_in_the_shared_folder_reads():
    assert len(games(outside_file("games"))) >= 5


@pytest.mark.parametrize("suffix", ["XQF", "cbr", "cbl", "cbf"])
def test_a_format_that_is_not_read_is_named(suffix):
    assert f"the {suffix.upper()} format" in (message := refused("replay", write(f"g.{suffix}", b"\1\0\2")))
    assert "save it as PGN" in message


def test_dhtmlxq_in_a_web_page_with_its_own_start():
    pieces = "99" * 4 + "49" + "99" * 11 + "00" + "99" * 3 + "30" + "99" * 11
    page = (
        "<html><script>var DhtmlXQ_movelist = '[0_1_0]00014948[/0_1_0]';</script>\n<div>[DhtmlXQ]<br>"
        f"[DhtmlXQ_binit]{pieces}[/DhtmlXQ_binit]<br>[DhtmlXQ_red]<b>A &amp; B</b>[/DhtmlXQ_red]<br>"
        "[DhtmlXQ_movelist][/DhtmlXQ_movelist][/DhtmlXQ]</div></html>"
    )
    (game,) = games(write("page.html", page))
    assert (game["start"], game["moves"]) == ("r2k5/9/9/9/9/9/9/9/9/4K4 b - - 0 1", ["a10a9", "e1e2"])
    assert game["players"]["red"] == "A & B"
    assert "groups of 2" in refused("replay", write("cut.html", page.replace("00014948", "000149")))


@pytest.mark.parametrize("tag", ['[Variant "Chess960"]', "", '[Variant "Crazyhouse 960"]'])
def test_a_game_of_chess960(tag):
    text = f'{tag}[FEN "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq - 0 1"]\n1. O-O O-O-O *'
    run("export", write("g.pgn", text), "--out", "again.pgn")
    assert games("g.pgn")[0]["moves"] == games("again.pgn")[0]["moves"] == ["b1h1", "b8a8"]


# Books and position files


def test_epd():
    first, second = read_lines(CASES / "operations.epd", CHESS)
    assert (first.fen[-6:], second.fen[-6:], second.name) == (" - 0 4", " - 2 2", "two knights")
    assert [line.fen[-6:] for line in read_lines(CASES / "semicolon.epd", CHESS)] == [" - 0 2"] * 2
    assert run_json("diff", "--variant", "chess", "--positions", CASES / "operations.epd")["positions"] == 2


@pytest.mark.parametrize(
    "tail",
    [
        "w - - 3 7;",
        "w - - bm Kd2#; hmvc 3; fmvn 7",
        'w - - 3 7 c0 "a: b; #1 moves"; bm Kd2#;',
        "w - - 3 7 ;D1 5 ;D2 25",
        "w hmvc 3; fmvn 7;",
    ],
)
@pytest.mark.parametrize("name", ["chess", "nocastle"])
def test_the_same_spellings_hold_wherever_a_fen_is_read(name, tail):
    board, variant = "4k3/p7/8/8/8/8/8/4K3", load_variant(name)
    text, fen = f"{board} {tail}", f"{board} w - - 3 7"
    assert Game(variant, text).fen() == parse_line(text, variant).fen == fen
    assert read_lines(write("book.epd", text), variant)[0].fen == fen
    tag = text.replace('"', '\\"')
    assert games(write("g.pgn", f'[FEN "{tag}"]\n*'), "--variant", name)[0]["start"] == fen


@pytest.mark.parametrize(
    ("name", "file"), [("atomic", "atomic.epd"), ("crazyhouse", "crazyhouse-puzzles-test.epd")]
)
def test_a_public_book(name, file):
    path = outside_file(f"public/{file}")
    assert len(read_lines(path, load_variant(name))) == len(path.read_text().splitlines())


def test_a_gzipped_pgn_book():
    text = '[Opening "Central"]\n\n1. 炮二平五 马８进７ *\n\n[Event "?"]\n\n1. c3c4 g6g5 2. b0c2 h9g7 *\n'
    lines = read_lines(write("book.pgn.gz", gzip.compress(text.encode("gbk"))), XIANGQI)
    assert [(line.name, list(line.moves)) for line in lines] == [
        ("Central", ["h3e3", "h10g8"]),
        ("", FOUR_PLIES),
    ]


@pytest.mark.parametrize("name", ["antichess", "nocastle"])
def test_castling_rights_are_dropped_where_there_is_no_castling(name):
    ini = write("my.ini", "[nocastle:nocastle]\nnMoveRule = 49")
    fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
    from harness.rules.variant import general_referee, referee_for

    referee_for.cache_clear(), general_referee.cache_clear()
    result = run("perft", 1, "--ini", ini, "--variant", name, "--fen", fen, "--json")
    assert "w - - 0 1" in result.stdout and "are dropped" in result.stderr


@pytest.mark.parametrize(
    "entry",
    [
        "c3c4 g6g5 b0c2 h9g7",
        "1. 兵七进一 卒７进１ 2. 马八进七 马８进７",
        "1. P7+1 P7+1 2. H8+7 H8+7",
        "1. Pc5 Pg6 2. Hc3 Hg8",
        "C3-C4 G6-G5 B0-C2 H9-G7 # ICCS",
        "1. #1 main line: c4c5 g7g6 b1c3 h10g8",
        "主线\N{FULLWIDTH COLON}c4c5 g7g6 b1c3 h10g8 #2 best: see the book",
    ],
)
def test_moves_in_any_notation(entry):
    (line,) = read_lines(write("openings.txt", entry), XIANGQI)
    assert list(line.moves) == FOUR_PLIES


@pytest.mark.parametrize(
    ("entry", "words"), [("1. #1 main line:", "a name needs"), ("1. # to do", "has no moves")]
)
def test_an_entry_without_moves_is_not_the_start(entry, words):
    with pytest.raises(InputError, match=words):
        read_lines(write("openings.txt", entry), XIANGQI)


def test_moves_that_read_with_either_ranks(caplog):
    with pytest.raises(InputError, match=r'both with ranks 1-10 and with ranks 0-9.*\[Ranks "0-9"\]'):
        parse_line("Ra2", XIANGQI)
    assert parse_line('[Ranks "0-9"] Ra2', XIANGQI).moves == ("a1a3",)
    assert read_lines(write("o.txt", "Ra2\nb0c2"), XIANGQI)[0].moves == ("a1a3",)
    assert parse_line("3k5/9/9/9/9/9/R8/R8/9/4K4 w moves a3b3", XIANGQI).moves == ("a3b3",)
    assert "taken as 1-10" in caplog.text
    assert run_json("diff", "--variant", "xiangqi", "--positions", CASES / "ranks-0-9.txt")["positions"] == 1


def test_an_openings_file_in_gbk():
    run("sweep", "--nodes", 100, "--openings", CASES / "openings-gbk.txt", "--jobs", 1, "--out", "r")
    assert journal("r")[0]["name"] == "中炮"


@pytest.mark.parametrize(
    ("content", "variant"),
    [
        ((CASES / "positions-gbk.txt").read_bytes(), "antixiangqi"),
        ("# 註解\r\nb3b10\r\n".encode("utf-16"), "antixiangqi"),
        (b"c3c4 g6g5 b0c2\n", "xiangqi"),
    ],
    ids=["gbk", "utf-16", "ranks-0-9"],
)
def test_positions_keeps_the_users_lines(content, variant):
    path = write("mine.txt", content)
    for _ in range(2):
        run("positions", path, "--count", 5, "--variant", variant)
        assert path.read_bytes().startswith(content)
        assert len(read_lines(path, load_variant(variant))) == 5
