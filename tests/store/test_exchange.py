"""replay on other software's files, and export."""

import csv
import io
import json
from random import Random
from xml.etree import ElementTree

import pytest
from msgspec import to_builtins

from harness.game import Game
from harness.notation.moves import movetext
from harness.rules.catalog import load_variant
from harness.rules.general.orthodox import ORTHODOX_GAMES
from harness.rules.sampling import play_randomly
from harness.store.records import GameRecord
from tests.cli import REPORTS, outside_file, refused, run, run_json, write

SWEEP = REPORTS / "losersxiangqi/sweep-100k"
MOVES = ["h3e3", "h10g8", "c4c5", "i10h10"]
SAN = "1. Che3 Hg8 2. Pc5 Rh10"
SIMPLIFIED = '[Red "红方"]\r\n[Black "黑方"]\r\n1. 炮二平五 马８进７\r\n2. 兵七进一 车９平８\r\n*\r\n欢迎'
TRADITIONAL = '[Red "紅方"]\n[Black "黑方"]\n1. 砲二平五 馬８進７\n2. 兵七進一 車９平８\n'
MATE = '[FEN "5k3/9/9/9/9/R8/9/9/9/4K4 w"]\n1. Rf5# '
SHUFFLE = "H2+3 H8+7 H3-2 H7-8 "


def replayed(content, *options):
    return run_json("replay", write("games.pgn", content), *options)["games"]


def ending(content, *options):
    [game] = replayed(content, *options)
    return game["winner"], game["reason"]


def stored(game, **changes):
    outcome = game.outcome()
    result = (outcome.winner, outcome.reason) if outcome else (None, "unfinished")
    record = GameRecord(1, game.start_fen, {"red": "random", "black": "random"}, (), game.moves, *result)
    return write("game.json", json.dumps(to_builtins(record) | changes))


def essence(games):
    return [{key: value for key, value in game.items() if key != "id"} for game in games]


@pytest.mark.parametrize(
    "content",
    [
        f'[Variant "Xiangqi"]\n\n{SAN} *',
        '[White "Red"]\n1. Che2 {+0.3/9} Hg7 2.\nc4 Rh9\n*',
        '[Format "ICCS"]\n1. H2-E2 H9-G7 2. C3-C4 I9-H9',
        "h2e2 h9g7 c3c4 i9h9",
        "1.h3e3 h10g8 2.c4c5 2...i10h10",
        "Our games\n\n1.C2=5! $1 (1. E3+5 (1. P7+1 {)}) 1-0) h8+7 ; note\n%escape\n2. P7+1 +- R9.8?! *",
        "FORMAT\tWXF\nGAME \nRED\tRed;;;\nSTART{\n 1. C2.5 H8+7 {a note}\n 2. P7+1! R9.8\n}END\nMore",
        "1.炮二平五马 8 进 7 2.兵七进一车9平8",
    ],
    ids=range(8),
)
def test_each_form_is_read(content):
    [game] = replayed(content)
    assert (game["variant"], game["moves"], game["reason"]) == ("xiangqi", MOVES, "unfinished")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((SIMPLIFIED, name) for name in ("utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be")),
        *((TRADITIONAL, name) for name in ("big5", "gbk", "utf-8")),
        (f'[Red "红方"]\n{SAN}', "gbk"),
        (f'[Red "紅方"]\n{SAN}', "big5"),
        ('[Red "Red"]\n' + SAN.replace(" ", "\xa0"), "utf-8"),
        (f'[Red "Grün"]\n{SAN}', "cp1252"),
    ],
    ids=range(13),
)
def test_each_encoding_is_read(text, encoding):
    [game] = run_json("replay", write("game.txt", text.encode(encoding)))["games"]
    assert (game["moves"], game["players"]["red"]) == (MOVES, text.split('"')[1])


@pytest.mark.parametrize(
    "name", ["iccs.pgn", "chinese-gbk.pgn", "wxf-xiexie.wxf", "pychess.pgn", "winboard-rank0.pgn"]
)
def test_real_files_reach_their_final_positions(name):
    entry = outside_file("games/SOURCES.txt").read_text(encoding="utf-8").partition(f"\n{name}\n")[2]
    [game] = run_json("replay", outside_file(f"games/{name}"))["games"]
    assert game["fen"].split() == entry.partition("  final ")[2].split()[:6]


def test_a_file_may_mix_variants():
    content = f'{SAN} 1-0\nText\n[Variant "Antixiangqi"]\n1. Cxb10\n[Event "?"]\n1. e4 e5 2. Qh5 *\n{SAN} 0-1'
    found = [(game["id"], game["variant"]) for game in replayed(content)]
    assert found == [(1, "xiangqi"), (2, "antixiangqi"), (3, "chess"), (4, "xiangqi")]
    assert replayed(content, "--game", 2)[0]["moves"] == ["b3b10"]
    assert "Under chess:" in run("replay", "games.pgn").stdout


def test_what_reads_two_ways_is_not_guessed():
    assert "[Ranks " in refused("replay", write("short.pgn", "1. Cb4 *"))
    assert replayed('[Ranks "0-9"]\n1. Cb4 *')[0]["moves"] == ["b3b5"]
    assert replayed('[Ranks "1-10"]\n1. Cb4 *')[0]["moves"] == ["b3b4"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"{SAN} 0-1", ("black", "resignation")),
        (f'[Result "1/2-1/2"]\n{SAN}', (None, "agreement")),
        (f'[Termination "Time forfeit"]\n{SAN} 1-0', ("red", "time-out")),
        (MATE + "1-0", ("red", "checkmate")),
        (MATE, ("red", "checkmate")),
        (SHUFFLE * 2 + "1/2-1/2", (None, "repetition")),
        (SHUFFLE * 2 + "0-1", ("black", "resignation")),
        (SHUFFLE * 30 + "*", (None, "unfinished")),
        (SHUFFLE * 30 + "C2=5 C8=5 C5+4 1-0", ("red", "resignation")),
    ],
    ids=range(9),
)
def test_results(content, expected):
    assert ending(content) == ending(content, "--stall", "draw") == expected


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        (MATE + "0-1", 1, "the referee finds Red wins (checkmate)"),
        (MATE + "1/2-1/2", 1, "the referee finds Red wins (checkmate)"),
        ('[Variant "plainxiangqi"]\n' + SHUFFLE * 3, 1, "ply 9: 'H2+3' is illegal after the game's end"),
        (f"{SAN} *\n\n1. Che3 Hg8 2. Ra9 *", 1, "line 3: game 2: ply 3: 'Ra9' is illegal"),
        ("1. R9+1 H8+7 2. R1+1 H2+3 3. Re2", 2, "game 1: ply 5: 'Re2' is ambiguous"),
        ("1. C2=5 oops", 2, "ply 2: 'oops' is not a move"),
        (f'[Result "1-0"]\n{SAN} 0-1', 2, "Result tag says 1-0"),
        (f'[Variant "xiangqy"]\n{SAN}', 2, "Did you mean xiangqi?"),
        ('[FEN "9/9/9/9/9/9/9/9/9/9"]', 2, "impossible FEN"),
        (f"{SAN}\n{{ open", 2, "line 2: game 1: this comment is never closed"),
        (f"{SAN} (2... Ri9 *", 2, "never closed"),
        (f"{SAN} " + "(" * 101, 2, "limit of 100"),
        (SHUFFLE * 5001, 2, "limit of 20,000 plies"),
        (f"[Variant plainxiangqi]\n{SAN}", 2, "is not a tag"),
        ("START{ 1. C2.5", 2, "never closed"),
        ("Nothing here", 2, "holds no games"),
    ],
    ids=range(16),
)
def test_a_bad_file_is_explained(content, code, cause):
    assert cause in run("replay", write("bad.pgn", content), code=code).stderr


def test_stored_games_gain_no_leniency():
    game, resigned = Game("antixiangqi"), {"winner": "red", "reason": "resignation"}
    assert "goes on" in run("replay", stored(game, **resigned, imported=True), code=1).stderr
    people = {"red": "human", "black": "random"}
    assert run_json("replay", stored(game, **resigned, players=people))["games"][0]["winner"] == "red"
    over = play_randomly(Game(game.variant), Random(0))
    assert "referee finds" in run("replay", stored(over, **resigned, players=people), code=1).stderr


def test_replay_prints_the_notation_asked_for():
    path = write("two.pgn", f"{SAN} *\n{SAN} *")
    assert run("replay", path, "--notation", "chinese").stdout.count("1. 炮二平五 马８进７") == 2
    assert run_json("replay", path, "--game", 2, "--notation", "iccs")["games"][0]["written"][0] == "H2-E2"


@pytest.mark.parametrize("notation", ["san", "uci", "iccs", "wxf", "chinese"])
def test_a_long_game_is_read_in_each_notation_with_no_tags(notation):
    game = play_randomly(Game(load_variant("xiangqi")), Random(2), plies=200)
    assert tuple(replayed(movetext(game, notation))[0]["moves"]) == game.moves


@pytest.mark.parametrize("suffix", ["pgn", "iccs"])
def test_a_run_reads_back(suffix):
    run("export", SWEEP, "--out", f"sweep.{suffix}")
    assert essence(run_json("replay", f"sweep.{suffix}")["games"]) == essence(
        run_json("replay", SWEEP)["games"]
    )


def test_the_dialects_have_their_tags():
    path = write("game.pgn", f'[Date "2020.01.02"]\n{SAN} 1-0')
    san, iccs = (run("export", path, "--format", name).stdout for name in ("pgn", "iccs"))
    assert all(part in san for part in ('[Variant "xiangqi"]', "[White ", "2020.01.02", f"\n\n{SAN} 1-0\n"))
    assert all(part in iccs for part in ('[Game "Chinese Chess"]', "[Red ", '[Format "ICCS"]', "1. H2-E2"))
    assert "Variant" not in iccs


@pytest.mark.parametrize("name", ["mine", "antixiangqi"])
@pytest.mark.parametrize("suffix", ["pgn", "iccs"])
def test_a_users_rules_travel_with_the_games(name, suffix):
    ini = write("my.ini", f"[{name}:antixiangqi]\nnMoveRule = 2\n")
    path = stored(play_randomly(Game(load_variant(name, ini, "fewer-pieces")), Random(0)))
    rules = ["--variant", name, "--ini", ini, "--stall", "fewer-pieces"]
    run("export", path, *rules, "--out", f"mine.{suffix}")
    [game] = run_json("replay", f"mine.{suffix}")["games"]
    assert [game] == run_json("replay", path, *rules)["games"]
    assert game["reason"] == "progress-clock"


@pytest.mark.parametrize("name", ORTHODOX_GAMES)
def test_8x8_games_read_back(name):
    path = stored(play_randomly(Game(load_variant(name)), Random(0), plies=80))
    assert (
        replayed(run("export", path, "--variant", name).stdout)
        == (run_json("replay", path, "--variant", name)["games"])
    )


def test_users_text_stays_text():
    players = {"red": '=1+1"] [Result "1-0\\', "black": "@黑方\n;+2"}
    path = stored(Game("antixiangqi"), players=players)
    [game] = replayed(run("export", path).stdout)
    assert (game["players"], game["reason"]) == (players | {"black": "@黑方 ;+2"}, "unfinished")
    [row] = csv.DictReader(
        io.StringIO(run("export", path, "--format", "csv").stdout_bytes.decode("utf-8-sig"))
    )
    assert (row["id"], row["red"], row["black"]) == ("1", "'" + players["red"], "'@黑方 ;'+2")


def test_a_position_is_drawn():
    fen = run_json("replay", SWEEP, "--game", 1, "--ply", 2)["fen"]
    picture = run("export", SWEEP, "--game", 1, "--ply", 2, "--format", "svg").stdout
    assert ElementTree.fromstring(picture).tag.endswith("svg")
    assert picture == run("export", "--fen", fen).stdout != run("export", "--fen", fen, "--flip").stdout


def test_an_export_that_makes_no_sense_is_refused():
    path = write("game.pgn", "1. e4 e5 2. Qh5 *")
    assert "Use --format pgn or csv" in refused("export", path, "--format", "iccs")
    assert "being read" in refused("export", path, "--out", path)
    assert "Add --format" in refused("export", path, "--out", "game.txt")
    assert "need --format svg" in refused("export", path, "--ply", 1)
    assert "no ply 9" in refused("export", path, "--ply", 9, "--format", "svg")
    assert "choose a game" in refused("export", SWEEP, "--format", "svg")
    assert "nothing to export" in refused("export")


def test_flip_xiangqi_has_only_its_own_text_and_csv():
    game = play_randomly(Game(load_variant("flipxiangqi")), Random(0), plies=12)
    source = [stored(game), "--variant", "flipxiangqi"]
    assert "\n1. " in run("replay", *source).stdout
    assert " ".join(game.moves) in run("export", *source, "--format", "csv").stdout
    assert "Use uci" in refused("replay", *source, "--notation", "san")
    assert "Use --format csv" in refused("export", *source)
    assert "game of chance" in refused("export", *source, "--format", "epd")
