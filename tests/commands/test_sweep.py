"""sweep and selfplay, with the real engine and with scripted ones."""

import json
from pathlib import Path

import pytest

from harness.engine.spec import EngineSpec
from tests.cli import journal, refused, run, run_json, write
from tests.scripting import all_gone, old_engine, scripted_engine
from tests.short_games import ENDGAMES, NODES, full_searches, short_openings

SWEEP = ("sweep", "--nodes", NODES, "--jobs", 1)
TWO_GAMES = (*SWEEP, "--openings", "short.txt")


@pytest.fixture(autouse=True)
def openings(scratch_folder):
    short_openings(count=2)


@pytest.fixture(scope="module")
def two_games(tmp_path_factory):
    """As an engine that never fails plays them."""
    folder = tmp_path_factory.mktemp("untroubled")
    run(*SWEEP, "--openings", short_openings(folder / "short.txt", 2), "--out", folder / "run")
    return journal(folder / "run")


@pytest.mark.slow
def test_two_published_games_come_out_exactly():
    """Winners and lengths from brianhliou/anti-xiangqi, CC BY 4.0."""
    games = run_json("sweep", "--nodes", "100k", "--only", "2,3", "--jobs", 1)["games"]
    assert [(game["winner"], game["plies"]) for game in games] == [("black", 31), ("red", 32)]


def test_a_whole_sweep_has_a_value_and_does_not_depend_on_jobs():
    ini = write("my.ini", "[brief:codrusxiangqi]\nnMoveRule = 1\n")
    command = ("sweep", "--ini", ini, "--variant", "brief", "--nodes", 50)
    result = run_json(*command, "--jobs", 1, "--out", "one")
    text = run(*command, "--jobs", 2, "--out", "two").stdout
    assert Path("one/games.jsonl").read_bytes() == Path("two/games.jsonl").read_bytes()
    assert [result[key] for key in ("red", "black", "draws", "value")] == [11, 8, 9, "draw"]
    for part in ("Endpoint ply", "1... Cxh1", "Survives best play", "evidence and no proof"):
        assert part in " ".join(text.split())
    assert str(Path.cwd()) not in Path("one/run.json").read_text()


@pytest.mark.slow
def test_openings_as_people_save_them_are_the_same_run():
    clean = write("clean.txt", "b3b10 h8h1\n3k5/9/9/9/4p4/9/9/9/1N7/4K1B2 w - - 0 1\n")
    brief = ("--ini", write("my.ini", "[antixiangqi:antixiangqi]\nnMoveRule = 2\n"))
    saved = write("saved.txt", "\ufeff# mine\r\n\r\nB3B10  H8H1 \r\n3k5/9/9/9/4p4/9/9/9/1H7/4K1E2 r")
    first, second = (run_json(*SWEEP, *brief, "--openings", path) for path in (clean, saved))
    assert first == second
    assert (len(first["games"]), first["value"]) == (2, None)


@pytest.mark.slow
def test_forced_moves_are_not_searched_unless_the_hash_is_kept(tmp_path):
    ini = write("my.ini", f"[antixiangqi:antixiangqi]\nstartFen = {ENDGAMES[0]}\n")
    engine = scripted_engine(tmp_path, "honest")
    command = ("selfplay", "--ini", ini, "--nodes", NODES, "--jobs", 1, "--engine", engine.path)
    for flags in ([], ["--keep-hash"]):
        earlier = len(engine.commands())
        [game] = journal(run_json(*command, *flags)["folder"])
        plies = len(game["moves"])
        searches = plies if flags else full_searches(game)
        commands = engine.commands()
        commands = commands[commands.index(f"go nodes {NODES}", earlier) :]
        budgets = [int(command.split()[2]) for command in commands if command.startswith("go nodes")]
        assert budgets == [NODES] * searches and len(game["searches"]) == searches
        assert commands.count("ucinewgame") == (0 if flags else searches - 1)
        assert commands.count("go perft 1") == plies > full_searches(game)


def test_the_fewer_pieces_rule_is_flagged_as_unknown_to_the_engine():
    dead = write("dead.txt", "3k5/4a4/9/9/9/9/9/9/9/4K4 w\n")
    command = (*SWEEP, "--openings", dead, "--stall", "fewer-pieces")
    [game] = run_json(*command)["games"]
    assert (game["winner"], game["reason"]) == ("red", "dead-position")
    assert "does not know the fewer-pieces rule" in run(*command).stdout


@pytest.mark.slow
@pytest.mark.parametrize("behaviour", ["cheat", "resign", "extra-move", "missing-move", "drop-move"])
def test_a_disagreement_aborts_the_run_and_keeps_finished_games(tmp_path, two_games, behaviour):
    searches = full_searches(two_games[0])
    engine = scripted_engine(tmp_path, behaviour, after=searches + 1, nodes=NODES)
    message = run(*TWO_GAMES, "--engine", engine.path, "--out", "run", code=1).stderr
    for part in ("a b c d e f g h i", "FEN:", "History:", two_games[1]["moves"][0], "To reproduce it:"):
        assert part in message
    assert journal("run") == two_games[:1]
    assert all_gone(engine.pids())


@pytest.mark.slow
def test_a_disagreement_in_a_worker_stops_every_worker(tmp_path):
    engine = scripted_engine(tmp_path, "cheat", after=3, times=1, nodes=NODES)
    result = run_json("sweep", "--nodes", NODES, "--jobs", 2, "--engine", engine.path, "--out", "run", code=1)
    assert result["disagreements"][0]["check"] == "illegal-move"
    assert len(journal("run")) < 10
    assert all_gone(engine.pids())


@pytest.mark.slow
@pytest.mark.parametrize(("behaviour", "times"), [("crash", 1), ("stall", 1), ("noise", None)])
def test_one_failure_or_any_noise_changes_nothing(tmp_path, monkeypatch, two_games, behaviour, times):
    engine = scripted_engine(tmp_path, behaviour, after=2, times=times, nodes=NODES)
    # Only the search that hangs gets a short deadline, so a busy machine cannot fail the others.
    deadlines = iter([60, 60, 1] if behaviour == "stall" else [])
    monkeypatch.setattr(
        EngineSpec, "search_seconds", lambda _, nodes: next(deadlines, 60) if nodes == NODES else 60
    )
    run(*TWO_GAMES, "--engine", engine.path, "--out", "run")
    assert journal("run") == two_games


@pytest.mark.slow
@pytest.mark.parametrize(
    ("behaviour", "code", "cause"),
    [
        ("crash", 3, "after a restart"),
        ("ignore-variant", 3, "did not take"),
        ("opposite-goal", 1, "who wins"),
    ],
)
def test_a_hopeless_engine_plays_no_game(tmp_path, behaviour, code, cause):
    engine = scripted_engine(tmp_path, behaviour)
    assert cause in run(*TWO_GAMES, "--engine", engine.path, "--out", "run", code=code).stderr
    assert journal("run") == []


def test_the_environment_can_name_the_engine(monkeypatch):
    monkeypatch.setenv("HARNESS_ENGINE", old_engine())
    run(*SWEEP, "--only", 2, "--out", "run")
    assert "11.1" in json.loads(Path("run/run.json").read_text())["engines"][0]["name"]


@pytest.mark.slow
def test_a_folder_made_otherwise_is_refused_by_name(tmp_path):
    command = ("sweep", "--openings", "short.txt", "--only", 0, "--jobs", 1, "--out", "run", "--nodes")
    run(*command, 100)
    before = Path("run/games.jsonl").read_bytes()
    ini = write("my.ini", "[antixiangqi:antixiangqi]\nnMoveRule = 20\n")
    assert "nodes is '100' there and '200' here" in refused(*command, 200)
    assert "nMoveRule is '30' there and '20' here" in refused(*command, 100, "--ini", ini)
    assert "stall is" in refused(*command, 100, "--stall", "fewer-pieces")
    assert "engine searches differently" in refused(
        *command, 100, "--engine", scripted_engine(tmp_path, "shallow").path
    )
    assert Path("run/games.jsonl").read_bytes() == before


def test_a_stray_game_in_a_selfplay_folder_is_refused():
    ini = write("my.ini", f"[antixiangqi:antixiangqi]\nstartFen = {ENDGAMES[0]}\n")
    command = ("selfplay", "--ini", ini, "--nodes", NODES, "--jobs", 1, "--out", "run")
    run(*command)
    write("run/games.jsonl", "".join(json.dumps({**journal("run")[0], "id": id_}) + "\n" for id_ in (0, 1)))
    assert "holds games of another run" in refused(*command)


def test_a_folder_of_other_files_is_left_alone():
    write("mine/summary.txt", "precious")
    assert "not a run folder" in refused(*TWO_GAMES, "--out", "mine")
    assert [path.name for path in Path("mine").iterdir()] == ["summary.txt"]


@pytest.mark.slow
def test_the_same_command_resumes_and_an_edited_stanza_starts_afresh():
    ini = write("my.ini", "[mine:antixiangqi]\nnMoveRule = 2\n")
    command = (*SWEEP, "--ini", ini, "--variant", "mine", "--only")
    first = run_json(*command, 2)
    wider = run_json(*command, "2,3")
    write(ini, "[mine:antixiangqi]\nnMoveRule = 3\n")
    edited = run_json(*command, 3)
    assert first["folder"] == wider["folder"] != edited["folder"]
    assert [len(result["games"]) for result in (first, wider, edited)] == [1, 2, 1]
