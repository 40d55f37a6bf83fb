"""puzzles, against a plain search by the referee that shares no code with the solver."""

import io
import json
from pathlib import Path

import chess
import chess.pgn
import pytest

from harness import Game, api
from harness.proof.puzzles import stored_puzzles
from harness.store.linefile import read_lines
from tests.cli import journal, refused, run, run_json, write

#: Morphy's problem: 1. Ra6 bxa6 2. b7#, and 1... Bc7 2. Rxa7#.
MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w - - {} 1"
FOOLS_MATE, SCHOLARS_MATE = "1. f3 e5 2. g4 Qh4# 0-1", "1. e4 e5 2. Bc4 Bc5 3. Qh5 Nf6 4. Qxf7# 1-0"


def pgn(*games, name="games.pgn"):
    """Each game is its moves, or a FEN and moves."""
    pairs = (game if isinstance(game, tuple) else (None, game) for game in games)
    tagged = ('[Event "?"]\n' + (f'[FEN "{fen}"]\n' if fen else "") + f"\n{moves}\n" for fen, moves in pairs)
    return write(name, "\n".join(tagged))


def puzzles(*arguments, code=0):
    return run_json("puzzles", *arguments, "--jobs", 1, code=code)


def best_moves(*arguments):
    return [each["san"] for each in puzzles(*arguments)["puzzles"]]


def wins(referee, state, winner, plies):
    if outcome := referee.outcome(state):
        return outcome.winner is winner
    if plies == 0:
        return False
    results = (
        wins(referee, referee.play(state, move), winner, plies - 1) for move in referee.legal_moves(state)
    )
    return any(results) if state.turn is winner else all(results)


def winning_moves(game, plies):
    referee, state = game.referee, game.state
    return [
        move for move in game.legal_moves() if wins(referee, referee.play(state, move), state.turn, plies - 1)
    ]


def check_turn(game, turns, number, plies, allowed):
    """Just these moves win, each reply is the longest defence, and each refutation holds."""
    referee, winner, turn = game.referee, game.turn, turns[number]
    assert [answer.move for answer in turn.wins] == winning_moves(game, allowed)
    assert not wins(referee, game.state, winner, plies - 1)
    for answer in (each for each in turn.answers if each.reply):
        game.push(answer.move)
        game.push(answer.reply)
        assert answer.wins or not wins(referee, game.state, winner, allowed - 2)
        if answer.turn:
            check_turn(game, turns, answer.turn, plies - 2, plies - 2)
        game.pop()
        game.pop()


@pytest.mark.parametrize(
    ("variant", "depth", "games"),
    [("chess", 3, 2), ("antixiangqi", 6, 6), ("minishogi", 3, 4)],
)
def test_each_claim_holds_by_brute_force(variant, depth, games):
    run("match", "random", "random", "--variant", variant, "--games", games, "--jobs", 1, "--out", "run")
    result = puzzles("run", "--depth", depth, "--count", 5)
    assert max(each["plies"] for each in result["puzzles"]) > 2
    for shown, stored in zip(result["puzzles"], stored_puzzles(Path(result["folder"])), strict=True):
        game = Game(variant, shown["fen"])
        assert winning_moves(game, depth) == [shown["move"]]
        assert len(game.legal_moves()) == shown["refuted"] + 1 > 1
        check_turn(game, stored.turns, 0, shown["plies"], depth)
        assert (
            run_json("replay", "run", "--game", shown["game"], "--ply", shown["ply"])["fen"] == shown["fen"]
        )
    assert run_json("verify", "run")["valid"] == len(result["puzzles"])
    listed = read_lines(Path(result["files"][0]), game.variant)
    assert [line.fen for line in listed] == [each["fen"] for each in result["puzzles"]]


def test_epd_and_pgn_are_read_by_us_and_by_python_chess():
    games = pgn((MORPHY.format(7), "1. Ra6 bxa6 2. b7# 1-0"), FOOLS_MATE)
    result = run("puzzles", games, "--out", "found.epd", "--jobs", 1)
    run("puzzles", games, "--out", "found.pgn", "--jobs", 1)
    (morphy, first), (_, second) = map(chess.Board.from_epd, Path("found.epd").read_text().splitlines())
    assert (morphy.fen(), first["bm"], first["dm"]) == (MORPHY.format(7), [chess.Move.from_uci("a1a6")], 2)
    assert (len(first["pv"]), first["acd"], second["bm"]) == (3, 5, [chess.Move.from_uci("d8h4")])
    game = chess.pgn.read_game(io.StringIO(Path("found.pgn").read_text()))
    assert (game.errors, game.board(), game.end().board().is_checkmate()) == ([], morphy, True)
    for text in (result.stdout, first["c0"], str(game)):
        assert "no other move wins within 5 plies" in " ".join(text.split())
    assert [each["winner"] for each in run_json("replay", "found.pgn")["games"]] == ["red", "black"]
    proofs = run_json("prove", "--variant", "chess", "--openings", "found.epd", "--jobs", 1, "--budget", "9k")
    assert proofs["outcomes"][0]["start"] == MORPHY.format(7)


def test_a_position_counts_once_and_a_continuation_not_at_all():
    whole = (MORPHY.format(0), "1. Ra6 Bc7 2. Rxa7# 1-0")
    [line] = [each["line"] for each in puzzles(pgn(whole))["puzzles"]]
    (game := Game("chess", whole[0])).push(line[0])
    game.push(line[1])
    ending = (game.fen(), "*")
    assert len(best_moves(pgn(ending))) == 1
    assert best_moves(pgn(ending, whole, (MORPHY.format(4), "*"), ending)) == ["Ra6"]


def test_what_is_no_puzzle():
    def passed_over(fen, *options):
        result = puzzles(pgn((fen, "*")), *options)
        assert result["puzzles"] == result["files"] == []
        return [name for name, count in result["runs"][0]["positions"].items() if count]

    assert passed_over("6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1") == ["several_wins"]
    assert passed_over("1r5K/5k2/7p/8/8/8/8/1B6 w - - 0 1") == ["one_move"]
    assert passed_over(MORPHY.format(0), "--depth", 2) == ["no_win"]
    assert passed_over(MORPHY.format(0), "--min-plies", 4) == ["too_short"]
    # Only the clock would make the mate in one the only win.
    assert passed_over("k7/8/1K6/8/8/8/8/2R5 w - - 99 90") == ["near_limit"]
    assert passed_over(
        "rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2", "--budget", "20k"
    ) == ["undecided"]


def test_a_count_that_is_far_off_spoils_no_puzzle():
    fen = "k7/8/1K6/pppp4/8/PPPP4/8/7R w - - 0 1"
    games = write("games.pgn", f'[Variant "makruk"]\n[FEN "{fen}"]\n\n*\n')
    assert best_moves(games, "--depth", 1) == ["Rh8#"]


def test_it_resumes_and_a_larger_count_goes_on(monkeypatch):
    games = pgn(FOOLS_MATE, (MORPHY.format(0), "*"), SCHOLARS_MATE)
    options = games, "--depth", 3
    assert best_moves(*options, "--count", 1) == ["Qh4#"]
    folder = Path((whole := puzzles(*options))["folder"])
    assert [each["san"] for each in whole["puzzles"]] == ["Qh4#", "Ra6", "Qxf7#"]
    Path(whole["puzzles"][1]["certificate"]).unlink()
    assert run_json("verify", folder, code=1)["invalid"] == 1
    assert puzzles(*options) == whole
    monkeypatch.setattr("harness.experiments.puzzles.search_game", lambda *_: pytest.fail("searched again"))
    assert best_moves(*options, "--count", 1) == ["Qh4#"]
    assert puzzles(*options) == whole


@pytest.mark.slow
def test_the_result_does_not_depend_on_jobs():
    games = pgn(FOOLS_MATE, (MORPHY.format(0), "*"), SCHOLARS_MATE)
    for jobs in (1, 2):
        api.puzzles(games, depth=3, count=2, jobs=jobs, folder=jobs, out=f"{jobs}.epd")
    assert Path("1.epd").read_text() == Path("2.epd").read_text()


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda puzzle: puzzle.update(fen=MORPHY.format(2)), "another position"),
        (lambda puzzle: puzzle.update(plies=5), "not won in its plies"),
        (lambda puzzle: puzzle["turns"][0][1].pop(0), "does not list the legal moves"),
        (lambda puzzle: puzzle["turns"][0][1][0].__setitem__(1, True), "not won in its plies"),
        (lambda puzzle: puzzle["turns"][0][1][0].__setitem__(2, "a8a1"), "bad reply"),
        (lambda puzzle: puzzle["turns"].pop(), "no such turn"),
    ],
)
def test_a_puzzle_that_has_been_changed_is_invalid(change, fault):
    folder = puzzles(pgn((MORPHY.format(0), "*")), "--depth", 3)["folder"]
    [puzzle] = journal(folder, "puzzles.jsonl")
    change(puzzle)
    write(f"{folder}/puzzles.jsonl", json.dumps(puzzle) + "\n")
    assert fault in run_json("verify", folder, code=1)["results"][0]["detail"]
    assert fault in run("report", folder, code=1).stderr


def test_puzzles_join_the_report_of_their_run_and_leave_its_verdict():
    run("match", "random", "random", "--variant", "atomic", "--games", 2, "--jobs", 1, "--out", "run")
    verdicts = run_json("report", "run")["verdicts"]
    puzzles("run", "--depth", 1, "--count", 1)
    result = puzzles("run", "--depth", 1, "--count", 1, "--fresh")
    assert run_json("report", "run")["verdicts"] == verdicts
    assert Path("run/report.md").read_text().count("### Puzzles") == 1
    assert run("export", result["folder"], "--format", "epd").stdout == f"{result['puzzles'][0]['fen']}\n"


def test_the_users_files_are_safe():
    games, book = pgn(FOOLS_MATE), write("book.epd", f"{MORPHY.format(0)}\n")
    assert "is the file being read" in refused("puzzles", games, "--out", games)
    assert "would be lost" in refused("puzzles", games, "--out", book)
    assert "must end in .epd or .pgn" in refused("puzzles", games, "--out", "found.txt")
    assert not Path("runs").exists()
    for _ in range(2):
        puzzles(games, "--depth", 1, "--out", "found.epd")
    both = write("found.epd", Path("found.epd").read_text() + book.read_text()).read_text()
    assert "would be lost" in refused("puzzles", games, "--depth", 1, "--out", "found.epd")
    assert Path("found.epd").read_text() == both


def test_several_rule_sets_and_a_bad_game():
    gating = write("games/gating.pgn", '[Variant "seirawan"]\n\n1. e4 *\n')
    assert "puzzles need a proof, but the solver cannot take seirawan" in refused("puzzles", gating)
    pgn(FOOLS_MATE, "1. e4 e5 2. Ke3 *", name="games/chess.pgn")
    write("games/house.pgn", f'[Variant "crazyhouse"]\n\n{FOOLS_MATE}\n')
    assert "EPD cannot tell apart" in refused("puzzles", "games", "--out", "found.epd")
    result = run("puzzles", "games", "--depth", 1, "--out", "found.pgn", "--jobs", 1, "--json", code=1)
    found = json.loads(result.stdout)
    assert [(each["variant"], each["source"]) for each in found["puzzles"]] == [
        ("chess", "chess.pgn"),
        ("crazyhouse", "house.pgn"),
    ]
    assert (len(found["errors"]), len(run_json("replay", "found.pgn")["games"])) == (1, 2)


def test_as_a_step_of_a_plan():
    steps = "steps:\n  - random_play: {games: 2}\n  - puzzles: {depth: 1, count: 1}\n  - report\n"
    plan = write("plan.yaml", f"variant: atomic\n{steps}")
    result = run_json("study", plan, "--jobs", 1, "--out", "study")
    assert [len(step["puzzles"]) for step in result["steps"] if step["step"] == "puzzles"] == [1]
    skipped = run_json("study", plan, "--dry-run", "--variant", "seirawan")["steps"][-2]["skipped"]
    assert "cannot take seirawan" in skipped
