"""compare, and scoring stored games under the other stall rule."""

import json
from pathlib import Path

import pytest

from tests.cli import REPORTS, journal, outside_file, refused, run, run_json, write

RANDOM = ("match", "random", "random", "--jobs", 1)
SWEEP = REPORTS / "antixiangqi/sweep-100k"
PROOFS = REPORTS / "antixiangqi/proofs"
#: Our sweep has a draw at endpoint 0, and a win for Red at 82.
TABLE = "leaf,opening,winner,plies\n0,b3b10 h8h1 i1h1 a10b10,,163\n82,b3b10 a10b10 h3h10 i10h10,black,86\n"


@pytest.mark.slow
def test_stored_games_are_scored_again_as_if_played_under_the_other_rule():
    run(*RANDOM, "--games", 60, "--out", "draw")
    run(*RANDOM, "--games", 60, "--out", "fewer", "--stall", "fewer-pieces")
    again = run_json("replay", "draw", "--stall", "fewer-pieces")
    assert again["games"] == run_json("replay", "fewer")["games"]
    assert again["rescored"] >= len(run_json("compare", "draw", "fewer")["changed"]) > 5
    assert run_json("compare", "draw", "fewer", "--stall", "fewer-pieces")["changed"] == []
    back = run_json("replay", "fewer", "--stall", "draw")["games"]
    assert "unfinished" in {game["reason"] for game in back}


def test_a_wrong_result_is_not_mended_by_scoring_again():
    run(*RANDOM, "--games", 2, "--out", "run")
    first, _ = journal("run")
    write("run/games.jsonl", json.dumps({**first, "reason": "checkmate"}))
    run("replay", "run", "--stall", "fewer-pieces", code=1)


@pytest.mark.slow
def test_compare_lists_what_changed_between_games_and_proofs():
    run("sweep", "--nodes", 1, "--only", "2,3", "--jobs", 1, "--out", "weak")
    result = run_json("compare", "weak", SWEEP)
    lost = [game["id"] for game in journal("weak") if game["winner"] != journal(SWEEP)[game["id"]]["winner"]]
    assert (result["compared"], result["only_b"], [row["id"] for row in result["changed"]]) == (2, 81, lost)
    assert lost
    assert {
        row["b"]["reason"] for row in run_json("compare", "weak", SWEEP.parent / "proofs")["changed"]
    } == {"proof"}
    assert "several runs" in refused("compare", "weak", REPORTS)


def test_compare_reads_the_published_sweep():
    result = run_json("compare", SWEEP, outside_file("reference/sample-exits.json"))
    assert result["compared"] > 1
    assert result["changed"] == []


def test_compare_checks_the_published_proofs():
    result = run_json("compare", SWEEP, outside_file("reference/sample-proofs.json"))
    assert (result["compared"] > 1, result["changed"], result["checked"]) == (
        True,
        [],
        {"a": True, "b": True},
    )


def test_compare_checks_a_file_of_proofs():
    run("prove", "--only", 3, "--jobs", 1, "--export", "proofs.json")
    table = write("t.csv", f"opening,winner\n{' '.join(journal(SWEEP)[3]['opening'])},draw")
    [change] = run_json("compare", "proofs.json", table)["changed"]
    assert (change["id"], change["a"]["winner"], change["a"]["reason"]) == (3, "red", "proof")
    assert run_json("compare", PROOFS / "certificates/3.json.gz", SWEEP)["compared"] == 1
    forged = write("forged.json", Path("proofs.json").read_text().replace('"red"', '"black"'))
    assert "leaf 3" in run("compare", forged, table, code=1).stderr


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--stall=fewer-pieces", "cannot be scored again"), ("--variant=freexiangqi", "for other rules")],
)
def test_proofs_under_other_rules_are_bad_input_and_no_invalid_certificates(option, cause):
    assert cause in refused("compare", PROOFS, SWEEP, option)


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "\ufeffsep=;\nMy sweep;;;\n\n" + TABLE.replace(",", ";").replace("86", "86,0") + ";;;\n",
        TABLE.title()
        .replace(",,", ", Draw ,")
        .replace("Opening", '"Opening"')
        .replace("86", "8.6E+01")
        .rstrip(),
    ],
    ids=["plain", "unicode-text", "european-excel", "typed"],
)
def test_a_table_of_results_is_compared_as_it_stands(content):
    result = run_json("compare", SWEEP, write("table.csv", content))
    assert (result["compared"], result["checked"]) == (2, {"a": True, "b": False})
    assert [row["b"] for row in result["changed"]] == [
        {"id": 82, "winner": "black", "reason": "stated", "plies": 86}
    ]
    assert "no game was refereed" in run("compare", "table.csv", SWEEP).stdout.split("\n")[0]


def test_an_exported_table_equals_its_run():
    run(*RANDOM, "--games", 6, "--opening-plies", 5, "--variant", "freexiangqi", "--out", "run")
    run("export", "run", "--out", "run.csv")
    result = run_json("compare", "run.csv", "run")
    assert (result["compared"], result["changed"]) == (6, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("leaf,result\n1,proven", "needs a row of headings"),
        ("opening,winner", "no opening with a verdict in both"),
        (TABLE.replace("black", "blue"), "line 3: the winner is 'blue'"),
        (TABLE.replace("86", "1.000"), "line 3: `plies` is '1.000'"),
        (TABLE.replace("h8h1", "h8h7"), "line 2: "),
        (TABLE.replace(",black,86", ""), "line 3: it has 2 cells, not 4"),
        (TABLE.replace(",black", ',"black'), "not valid CSV"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_table_is_refused(content, cause):
    assert cause in refused("compare", SWEEP, write("table.csv", content))


def test_the_chain_is_backed_up_under_the_other_stall_rule_from_games_alone():
    games = run_json("replay", SWEEP, "--stall", "fewer-pieces")["games"]
    rows = run_json("table", SWEEP, PROOFS, "--stall", "fewer-pieces")["positions"]
    values = {row["endpoint"]: (row["value"], row["proven"]) for row in rows if row["endpoint"] is not None}
    assert values == {game["id"]: (game["winner"] or "draw", False) for game in games}
    changed = [
        game["id"]
        for game, stored in zip(games, journal(SWEEP), strict=True)
        if (game["winner"], game["reason"]) != (stored["winner"], stored["reason"])
    ]
    words = " ".join(run("replay", SWEEP, "--stall", "fewer-pieces").stdout.split())
    assert f"10 changed: {', '.join(map(str, changed))}." in words
