"""`harness solve`, and the commands that use its tables."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from harness.experiments import tables
from harness.search.exact.retrograde import TableBuilder
from tests.cli import CASES, ROOT, journal, refused, run, run_json, write
from tests.small_games import rules

ROOK = "8/8/8/3k4/8/8/8/KR6 w - - {} 1"
WON = "k3/4/4/2KR w - - 0 1"


def solve(name, *options):
    return run_json("solve", *rules(name), *options)


def standing(result):
    return result["value"], result["plies"], result["basis"]


def table(material):
    (path,) = Path("runs/tables").glob(f"*/{material}.table.gz")
    return path


def test_tic_tac_toe_is_a_proven_draw_everywhere():
    result = run_json(
        "solve", "--ini", ROOT / "examples/tictactoe.ini", "--variant", "tictactoe", "--out", "runs/run"
    )
    assert standing(result) == ("draw", None, "proof") and result["method"] == "graph"
    assert [(each["value"], each["plies"]) for each in result["moves"]] == [("draw", None)] * 9
    checked = run_json("verify", "runs/run")
    assert checked["valid"] == checked["distinct"] == 2
    assert [run_json("table")[key] for key in ("value", "proven", "basis")] == ["draw", True, "proof"]
    run("report", "runs")
    assert Path("runs/report.md").read_text().startswith("# tictactoe: A draw\n\n**Proven.**")


def test_prove_certifies_a_small_draw_too():
    result = run_json("prove", *rules("tictactoe"), "--fen", "startpos", "--out", "run")
    assert (result["value"], result["proven"], result["basis"]) == ("draw", True, "proof")
    assert run_json("verify", "run")["valid"] == 2
    Path("run/certificates/0-black.json.gz").write_bytes(Path("run/certificates/0-red.json.gz").read_bytes())
    assert run_json("verify", "run", code=1)["invalid"] == 1
    assert "another opening or attacker" in run("report", "run", code=1).stderr


def test_the_two_small_games():
    hexapawn = run_json("solve", "--ini", CASES / "wrong-answers.ini", "--variant", "hexapawn")
    assert standing(hexapawn) == ("black", 6, "proof") and len(hexapawn["line"]) == 6
    assert [(each["move"], each["plies"]) for each in hexapawn["moves"]] == [
        ("b1b2", 6),
        ("a1a2", 4),
        ("c1c2", 4),
    ]
    duel = "[duel:chess]\nmaxFile = c\nmaxRank = 4\ncastling = false\nstartFen = 1rk/3/3/KR1 w - - 0 1\n"
    assert standing(run_json("solve", "--ini", write("my.ini", duel), "--variant", "duel")) == (
        "draw",
        None,
        "proof",
    )


def test_positions_come_in_the_files_order_and_the_clock_takes_a_win():
    lines = [
        ROOK.format(71),
        ROOK.format(72),
        "k7/8/1K6/8/8/8/8/7R w",
        "k6R/8/1K6/8/8/8/8/8 b",
        "4k3/8/8/8/8/8/8/4K2R w K -",
    ]
    found = run_json("solve", "--variant", "chess", "--positions", write("p.epd", "\n".join(lines)))[
        "positions"
    ]
    assert list(map(standing, found[:4])) == [
        ("red", 29, "computed"),
        ("draw", None, "computed"),
        ("red", 1, "computed"),
        ("red", 0, "the rules"),
    ]
    assert found[1]["note"] == "the clock takes away White's win in 29 plies"
    assert {(each["value"], each["plies"]) for each in found[0]["moves"]} == {("red", 29), ("draw", None)}
    assert found[4]["value"] == "red" and "e1g1" in [each["move"] for each in found[4]["moves"]]


def test_a_count_takes_a_win():
    fen = "8/8/8/3k4/8/8/8/KR6 w - 32 {} 20"
    early, late = (run_json("solve", "--variant", "makruk", "--fen", fen.format(plies)) for plies in (3, 20))
    assert standing(early)[:2] == ("red", 29)
    assert (late["value"], late["rule"]) == ("draw", "counting") and late["endings"][0][
        "beyond_the_count"
    ] > 0


def test_a_repetition_in_the_way_leaves_the_value_unknown():
    fen = "k7/8/1K6/8/8/8/8/7R b - - 0 1 moves a8b8 h1c1 b8a8 c1h1 a8b8 h1c1 b8a8 c1h1"
    assert run_json("solve", "--variant", "chess", "--fen", fen)["basis"] == "the rules"
    result = run_json("solve", "--variant", "chess", "--fen", fen.removesuffix(" c1h1"))
    values = {each["move"]: (each["value"], each["rule"]) for each in result["moves"]}
    assert standing(result)[:2] == ("red", 1)
    assert values["c1h1"] == ("draw", "repetition") and ("unknown", "repetition") in values.values()


def test_counted_checks_need_a_graph():
    result = solve("checks")
    assert (result["value"], result["plies"], result["method"]) == ("red", 3, "graph")
    assert "checks are counted" in refused("solve", *rules("checks"), "--ending", "KRvK")


def test_the_prover_gives_the_quickest_win_of_a_large_position():
    fen = "r1b1k2r/ppppnppp/2n2q2/2b5/3NP3/2P1B3/PP3PPP/RN1QKB1R w KQkq -"
    assert standing(run_json("solve", "--variant", "chess", "--fen", fen, "--budget", "2k")) == (
        "unknown",
        None,
        "",
    )
    fen = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq -"
    result = run_json("solve", "--variant", "chess", "--fen", fen, "--budget", "200k")
    assert standing(result) == ("red", 3, "proof") and result["method"] == "prover"
    assert [result["moves"][0][key] for key in ("move", "value", "plies")] == ["d5f6", "red", 3]


def test_a_job_past_the_memory_is_refused_with_its_size():
    assert "in 42.6G, and --memory is 1G. Raise" in refused(
        "solve", "--variant", "chess", "--ending", "KQRvKRN", "--memory", "1G"
    )
    assert "783,962,982 positions" in refused("solve", "--variant", "dobutsu", "--memory", "100M")
    assert "in seconds" in refused("solve", "--quick")
    assert not Path("runs").exists()


def test_a_graph_stops_at_the_memory():
    fen = "8/8/8/3k4/8/8/8/KR6 w - - 3+3 0 1"
    assert "has outgrown 12M" in refused("solve", "--variant", "3check", "--fen", fen, "--memory", "12M")


def test_a_summary_says_whether_a_piece_mates_alone():
    rook, knight = solve("tiny", "--ending", "KRvK", "--ending", "KvKN")["endings"][:2]
    assert rook["red_to_move"]["draw"] == 0 and rook["longest_red_win"]["plies"] > 5
    assert knight["material"] == "KvKN" and knight["black_to_move"]["black"] == 0
    assert solve("tiny", "--fen", rook["longest_red_win"]["fen"])["plies"] == rook["longest_red_win"]["plies"]
    assert solve("hasty", "--ending", "KRvK")["endings"][0]["beyond_the_clock"] > 0


def test_a_summary_has_the_colours_that_were_asked_for():
    ours, theirs = solve("tiny", "--ending", "KPvK", "--ending", "KvKP")["endings"][:2]
    assert ours["red_to_move"]["red"] == theirs["black_to_move"]["black"] > theirs["red_to_move"]["black"]
    result = solve("tiny", "--fen", theirs["longest_black_win"]["fen"])
    assert standing(result)[:2] == ("black", ours["longest_red_win"]["plies"]) and result["endings"] == [
        theirs
    ]


def test_draw_odds_make_a_draw_a_win():
    result = solve("odds", "--fen", "1k2/4/4/2KN w")
    assert (*standing(result), result["rule"]) == ("black", None, "computed", "draw-odds")
    assert result["endings"][0]["red_to_move"]["draw"] == 0


def test_a_dropped_pawn_can_come_back_as_another_piece():
    assert {each["move"]: (each["value"], each["plies"]) for each in solve("loopy")["moves"]}["c4b4"] == (
        "black",
        17,
    )


def test_other_commands_read_computed_values():
    file = write("p.epd", f"rook: {WON}\nk3/4/4/2KN w\n")
    assert [each["name"] for each in solve("tiny", "--positions", file, "--out", "run")["positions"]] == [
        "rook",
        "",
    ]
    assert [(each["value"], each["basis"]) for each in run_json("table", "run")["solved"]] == [
        ("red", "computed"),
        ("draw", "computed"),
    ]
    assert "of the 2 openings" in run("compare", "run", "run").stdout
    run("report", "run")
    assert "**Computed, not proven.**" in Path("run/report.md").read_text()


def test_no_proof_runs_into_a_repetition_or_the_limit_of_plies():
    for name, position in {
        "pinned": "7k/2p5/8/KP5r/8/8/8/7N b - - 0 1 moves c7c5 h1f2 h8g8 f2h1 g8h8 h1f2 h8g8 f2h1",
        "endless": f"1k2/4/4/2KR w - - 0 1 moves {'d1d2 b4a4 d2d1 a4b4 ' * 249} c1b2 b4c4",
    }.items():
        result = run_json("prove", *rules(name), "--fen", position, "--attacker", "red", "--budget", "20k")
        assert result["results"]["proven"] == 0


def test_a_stopped_build_resumes_to_the_same_file(monkeypatch):
    solve("tiny", "--ending", "KRvK")
    whole, steps, seen = (path := table("KRvK")).read_bytes(), TableBuilder.steps, []
    path.unlink()

    def stopping(builder, done=None):
        seen.append(done)
        for plies in steps(builder, done):
            yield plies
            if plies == 4:
                raise KeyboardInterrupt

    monkeypatch.setattr(tables, "SECONDS_BETWEEN_SAVES", -1)
    monkeypatch.setattr(tables, "SAVING_SHARE", float("inf"))
    monkeypatch.setattr(TableBuilder, "steps", stopping)
    run("solve", *rules("tiny"), "--ending", "KRvK", code=130)
    solve("tiny", "--ending", "KRvK")
    assert seen == [None, 4] and path.read_bytes() == whole and not list(path.parent.glob("*.unfinished.gz"))


def test_verify_checks_every_position_of_a_table():
    solve("tiny", "--ending", "KRvK")
    assert run_json("verify", "runs/tables")["valid"] == 2
    content = bytearray(gzip.decompress((path := table("KRvK")).read_bytes()))
    content[-2:] = (31_999).to_bytes(2, "little")
    path.write_bytes(gzip.compress(content))
    assert "but the referee finds" in run_json("verify", path, code=1)["results"][0]["detail"]


def test_a_damaged_foreign_or_newer_table_is_refused():
    solve("tiny", "--ending", "KRvK", "--ending", "KQvK")
    good = (path := table("KRvK")).read_bytes()
    header, _, values = gzip.decompress(good).partition(b"\n")
    for content, why in {
        good[:-20]: "is damaged",
        b"text": "is damaged",
        table("KQvK").read_bytes(): "`material`",
        gzip.compress(header + b"\n" + values + b"xx"): "does not hold",
        gzip.compress(json.dumps(json.loads(header) | {"format": 2}).encode()): "format",
    }.items():
        path.write_bytes(content)
        assert why in refused("solve", *rules("tiny"), "--fen", WON)


def test_a_table_of_format_1_opens():
    solve("tiny", "--ending", "KvK")
    stored = CASES / "format-1/KRvK.table.gz"
    (table("KvK").parent / stored.name).write_bytes(stored.read_bytes())
    assert run_json("verify", table("KRvK"))["valid"] == 1
    assert run_json("verify", CASES / "format-2/cannot-win.json.gz")["valid"] == 1


def test_analyse_and_the_prover_use_the_tables():
    search = ("prove", "--variant", "chess", "--fen", ROOK.format(0), "--attacker", "red", "--budget", 1000)
    search += ("--out", "proofs")
    assert run_json(*search)["results"]["unknown"] == 1
    exact = run_json("solve", "--variant", "chess", "--fen", ROOK.format(0))["moves"]
    shown = run_json("analyse", ROOK.format(0), "--variant", "chess", "--nodes", 100)["moves"]
    assert [(each["plies"], each["computed"], each["proven"]) for each in shown] == [
        (each["plies"], True, False) for each in exact
    ]
    (outcome,) = run_json(*search)["outcomes"]
    assert (outcome["result"], len(outcome["line"])) == ("proven", 29)


def test_a_match_is_adjudicated_by_the_tables():
    match = ("match", "random", "random", *rules("tiny"), "--games", 6, "--tables", "--out", "run")
    assert "finds no table" in refused(*match)
    solve("tiny", "--ending", "KRvKR")
    assert "Endgame tables ended" in run(*match).stdout
    game = next(each for each in journal("run") if each["reason"] == "tablebase")
    reached = solve("tiny", "--fen", f"{game['start']} moves {' '.join(game['moves'])}")
    assert reached["value"] == (game["winner"] or "draw")
    run("replay", "run")
    assert "adjudication" in run("export", "run").stdout


@pytest.mark.slow
def test_the_learned_player_stops_at_a_table():
    def scores():
        found = run_json("analyse", position, "--player", "learned:100", "--budget", 0)["moves"]
        return {each["move"]: each["score"] for each in found}

    position = run_json("solve", "--ending", "PvA")["endings"][0]["longest_red_win"]["fen"]
    exact, known = run_json("solve", "--fen", position)["moves"], scores()
    for each in exact:
        unit, number = known[each["move"]].split()
        assert unit == "cp" if each["value"] == "draw" else abs(2 * abs(int(number)) - each["plies"]) <= 2
    shutil.rmtree("runs/tables")
    assert scores() != known


@pytest.mark.parametrize(
    ("name", "fen", "move"),
    [
        ("crazyhouse", "6rk/6pp/8/8/8/8/8/K7[N] w", "N@f7"),
        ("minishogi", "k4/5/1G3/5/4K[GP] w", "G@"),
        ("xiangqi", "3k5/9/9/9/9/9/9/9/R8/4K4 w", None),
        ("makruk", "k7/8/1K6/8/8/8/8/7R w - 32 20 30", None),
    ],
)
def test_the_prover_takes_drops_and_rules_that_turn_on_the_history(name, fen, move):
    (outcome,) = run_json("prove", "--variant", name, "--fen", fen, "--jobs", 1, "--out", "run")["outcomes"]
    assert (outcome["value"], outcome["basis"]) == ("red", "proof")
    assert move is None or outcome["move"].startswith(move)


@pytest.mark.slow
def test_a_net_learns_a_game_with_drops():
    run("train", "--variant", "dobutsu", "--games", 300, "--jobs", 1, "--out", "net")
    result = run_json("match", "learned:2k:net", "random", "--variant", "dobutsu", "--games", 10, "--jobs", 1)
    assert result["wins"] >= 9
