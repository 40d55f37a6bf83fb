"""The page itself, opened as a file in Chromium."""

import json
import re
import webbrowser
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from harness import Game, load_variant
from harness.drawing.boards import board_kind
from harness.notation.moves import write_move
from harness.proof.native import read_certificate
from harness.report import payload
from harness.store.folders import stored_games
from harness.store.header import read_spec
from harness.store.replay import replay
from tests.cli import run, write
from tests.report.conftest import copy_run
from tests.small_games import rules

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)> \"'&amp; [a](b) | *c*"
EVERY_GRID = """plies => Array.from({length: plies + 1}, () => {
    const grid = document.querySelector("dialog .board").dataset.grid;
    document.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
    return grid;
})"""


@pytest.fixture
def visit_opened(visit, monkeypatch, tmp_path):
    """Visits the page that a command has asked the user's browser to open."""
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda url: opened.append(url) or True)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return lambda: visit(Path(url2pathname(urlparse(opened[0]).path)).parent)


def grid(game, ply=-1):
    return board_kind(game.variant).grid(game.referee.fen(game.states[ply]))


def shows(place, game, ply=-1):
    expect(place.locator(".board")).to_have_attribute("data-grid", grid(game, ply))


def stored(folder, index):
    return replay(stored_games(folder)[index], read_spec(folder).variant)


def test_stepping_a_game_from_a_link(visit, study):
    page, game = visit(study, "#game=1&run=sweep&ply=5"), stored(study / "sweep", 1)
    viewer = page.locator("dialog")
    shows(viewer, game, 5)
    for key, ply in (("ArrowRight", 6), ("End", -1), ("ArrowLeft", -2), ("Home", 0), ("ArrowLeft", 0)):
        page.keyboard.press(key)
        shows(viewer, game, ply)
    expect(viewer.locator(".arrow.capture")).to_have_count(2)
    played = list(zip(game.states, game.moves, strict=False))
    assert viewer.locator(".moves button").all_inner_texts() == [
        write_move(game.variant, game.referee, *each) for each in played
    ]
    forced = sum(len(game.referee.legal_moves(state)) == 1 for state, _ in played)
    expect(viewer.locator(".moves .forced")).to_have_count(forced)
    viewer.locator(".moves button").nth(8).click()
    shows(viewer, game, 9)
    expect(page).to_have_url(re.compile("#game=1&run=sweep&ply=9$"))
    expect(viewer.locator(".plot")).to_have_count(2)
    page.keyboard.press("Escape")
    expect(viewer).to_be_hidden()
    expect(page).to_have_url(re.compile(r"index\.html$"))


def test_the_dead_position_is_marked_and_the_board_turns(visit, study):
    games = (stored(study / "random", index) for index in range(20))
    index, game = next(
        pair for pair in enumerate(games) if pair[1].referee.endings.stalls.is_dead(pair[1].state)
    )
    dead = next(ply for ply, state in enumerate(game.states) if game.referee.endings.stalls.is_dead(state))
    viewer = visit(study, f"#game={index}&run=random").locator("dialog")
    viewer.locator(".moves .dead").click()
    shows(viewer, game, dead)
    expect(viewer.locator(".status")).to_contain_text("dead")
    general = viewer.locator(".red-piece").first
    before = general.bounding_box()["y"]
    viewer.get_by_role("button", name="Flip").click()
    assert general.bounding_box()["y"] < before
    viewer.get_by_role("button", name="Western").click()
    expect(general).to_have_class(re.compile("western"))


def test_walking_the_chain_into_a_game(visit, study):
    page, game = visit(study), stored(study / "sweep", 1)
    chain = page.locator(".chain")
    for ply, move in enumerate(stored_games(study / "sweep")[1].opening):
        row = chain.locator(
            "tr.choice",
            has_text=re.compile(rf" {write_move(game.variant, game.referee, game.states[ply], move)}\D"),
        )
        row.hover()
        expect(chain.locator(".arrow.move")).to_have_count(1)
        shows(chain, game, ply)
        row.click()
        shows(chain, game, ply + 1)
    expect(chain.locator("h3")).to_have_text("Endpoint 1")
    expect(chain.get_by_role("link", name="Explore the proof")).to_be_visible()
    chain.get_by_role("link", name="Game at 100k nodes").click()
    shows(page.locator("dialog"), game, ply + 1)


def test_a_move_is_picked_on_a_flipped_board(visit, study):
    chain, game = visit(study).locator(".chain"), Game()
    chain.get_by_role("button", name="Flip").click()
    for square in board_kind(game.variant).squares("b3b10"):
        chain.locator(".board .disc").nth(len(grid(game)[:square].replace(".", ""))).click(force=True)
    game.push("b3b10")
    shows(chain, game)


def test_any_defence_meets_the_certificates_answer(visit, study):
    proof = read_certificate(study / "proofs/certificates/1.json.gz")
    game, node = Game.from_line(proof.variant, proof.line), 0
    page = visit(study, "#proof=1&run=proofs")
    viewer = page.locator("dialog")
    while node is not None:
        links = proof.nodes[node]
        move, node = links[-1]
        if game.turn is not proof.attacker or game.line() == proof.line:
            shows(viewer, game)
            expect(viewer.locator(".defence")).to_have_count(len(links))
            label = write_move(game.variant, game.referee, game.state, move)
            viewer.locator(".defence b").get_by_text(label, exact=True).click()
        game.push(move)
    shows(viewer, game)
    expect(viewer.locator(".status")).to_contain_text("Red has won. Red has no ")
    shows(visit(study, "#" + address_after_settling(page)).locator("dialog"), game)


def test_every_move_meets_an_answer_that_holds_the_draw(visit):
    run("solve", *rules("tictactoe"), "--out", "runs/solved")
    run("report", "runs")
    page = visit(Path("runs"))
    page.locator("a.chip.draw.solid").first.click()
    viewer = page.locator("dialog")
    expect(viewer.locator("h2")).to_contain_text("White cannot win")
    for moves in (9, 7):
        expect(viewer.locator(".defence")).to_have_count(moves)
        viewer.locator(".defence").last.click()
    page.keyboard.press("End")
    expect(viewer.locator(".status")).to_contain_text("White has not won.")
    viewer.get_by_role("link", name="Black cannot win").click()
    expect(viewer.locator(".status")).to_have_text("White to move, and holds.")


def address_after_settling(page):
    plies = page.locator("dialog .moves button:not(.given)").count()
    expect(page).to_have_url(re.compile(rf"line=\d+(\.\d+){{{plies - 1}}}$"))
    return urlparse(page.url).fragment


def test_a_very_large_proof_lies_whole_beside_the_page(visit, monkeypatch):
    monkeypatch.setattr(payload, "MAX_BUNDLE", 10)
    folder = copy_run("proofs", Path("proofs"), "outcomes.jsonl", [1])
    run("report", folder)
    page = visit(folder, "#proof=1")
    page.keyboard.press("End")
    expect(page.locator("dialog .status")).to_contain_text("Red has won.")
    plies = page.locator("dialog .moves button:not(.given)").count()
    expect(page.locator("dialog .note")).to_contain_text(f"lasts {plies} plies")
    assert len(list(folder.glob("proof-data/*.js"))) == 1


def test_the_walk_the_filters_and_the_pieces_outlast_back_and_a_reload(visit, study):
    page = visit(study)
    chain = page.locator(".chain")
    chain.get_by_role("button", name="Western").click()
    page.get_by_label("Result", exact=True).select_option("Draw")
    chain.locator("tr.choice", has_text="mirror image").click()
    for move in ("Cxb1", "Cxf10", "Cxd1", "Kxd1", "Kxf10"):
        chain.locator("tr.choice", has_text=re.compile(rf" {move}\D")).click()
    here = chain.locator(".board").get_attribute("data-grid")

    def is_as_it_was(page):
        expect(page.locator(".chain .board")).to_have_attribute("data-grid", here)
        expect(page.locator(".chain .disc.chinese")).to_have_count(0)
        expect(page.get_by_label("Result", exact=True)).to_have_value("Draw")

    chain.get_by_role("link", name="Explore the proof").click()
    expect(page.locator("dialog .mirrored")).to_contain_text("left and right are exchanged")
    expect(page).to_have_url(re.compile("chain=.*proof=1"))
    is_as_it_was(visit(study, "#" + urlparse(page.url).fragment))
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    is_as_it_was(page)
    page.reload()
    is_as_it_was(page)


def test_the_first_screen_has_the_game_and_tab_passes_the_lists(visit, study):
    page = visit(study, viewport={"width": 320, "height": 640})
    expect(page.locator(".game")).to_contain_text("A side wins when it has no piece left")
    expect(page.locator("h1")).to_be_in_viewport(ratio=1)
    stops = "[...document.querySelectorAll('a[href], button')].filter((each) => each.tabIndex >= 0).length"
    assert page.evaluate(stops) < 35
    page.locator("#games tbody a").first.focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#games tbody a").nth(1)).to_be_focused()


@pytest.mark.parametrize(("width", "height"), [(320, 568), (360, 640), (667, 320), (844, 390), (1280, 720)])
def test_the_board_and_its_controls_fit_together(visit, study, width, height):
    page = visit(study, "#game=1&run=sweep", viewport={"width": width, "height": height})
    for part in (".board > svg", ".controls"):
        expect(page.locator(f"dialog {part}")).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Escape")
    page.add_style_tag(content="html { font-size: 200% }")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_file_of_mixed_variants_opens_at_its_first_game(visit_opened):
    write(
        "mixed.pgn",
        "".join(f'[Variant "{name}"]\n\n1. e3 *\n\n' for name in ("horde", "atomic", "atomic")).replace(
            "1. e3", "1. e5", 1
        ),
    )
    run("replay", "mixed.pgn", "--open")
    expect(visit_opened().locator("dialog h2")).to_contain_text("Game 1")


def test_filtering_games_on_a_phone(visit, study):
    page = visit(study, viewport={"width": 360, "height": 720}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator(".pager")).to_contain_text("of 23 games")
    page.get_by_label("Player or budget").select_option("engine:100k")
    expect(page.locator("#games tbody tr")).to_have_count(3)
    page.get_by_label("Result", exact=True).select_option("Black")
    page.get_by_label("Ending").select_option("extinction")
    page.locator("#games tbody a").click()
    expect(page.locator("dialog h2")).to_contain_text("Game 2")
    assert page.locator("dialog").evaluate("dialog => dialog.scrollWidth") <= 360


@pytest.mark.parametrize(
    "variant", ["crazyhouse", "atomicxiangqi", "flipxiangqi", "minishogi", "grand", "duck"]
)
def test_every_ply_shows_the_referees_board(visit, variant):
    run("match", "random", "random", "--games", 2, "--variant", variant, "--jobs", 1, "--out", "match")
    run("report", "match")
    game = stored(Path("match"), 1)
    shown = visit(Path("match"), "#game=1").evaluate(EVERY_GRID, len(game.moves))
    assert shown == [grid(game, ply) for ply in range(len(game.states))]


def test_pockets_and_checks_follow_the_game(visit_opened):
    write(
        "mine.ini",
        "[mine:crazyhouse]\ncheckCounting = true\nstartFen = 4k3/4p3/8/8/8/8/8/K3R3[P] w - - 3+3\n",
    )
    write("game.pgn", "1. Rxe7+ *")
    run("replay", "game.pgn", "--ini", "mine.ini", "--variant", "mine", "--open", "--ply", 1)
    viewer = visit_opened().locator("dialog")
    expect(viewer.locator(".pocket.near button")).to_have_attribute("aria-label", "White's pawn, 2 in hand")
    expect(viewer.locator(".checks")).to_have_text(["3 checks to give", "2 checks to give"])


def test_hostile_names_stay_text(visit):
    name = "<b>#a&run=%41"
    players = {"red": HOSTILE, "black": HOSTILE}
    copy_run("sweep-100k", Path("study", name), "games.jsonl", [1], name=HOSTILE, players=players)
    diff = Path("study/diff")
    header = json.loads(Path("study", name, "run.json").read_text())
    settings = dict.fromkeys(["positions", "referee", "against", "engine", "engine_stanza"])
    settings |= dict.fromkeys(["fuzz", "seed", "depth"], 0)
    write(diff / "run.json", json.dumps(header | {"command": "diff", "settings": settings}))
    case = {
        "group": HOSTILE,
        "fen": Game().fen(),
        "detail": HOSTILE,
        "only_referee": ["a1a2"],
        "only_engine": [],
    }
    result = {"positions": 1, "complete": True, "referee": "r", "engine": "e", "disagreements": [case]}
    write(diff / "diff.json", json.dumps(result))
    run("report", "study")
    page = visit(Path("study"))
    expect(page.locator(".alarm")).to_contain_text("1 disagreement")
    expect(page.locator(".cases .arrow.referee")).to_have_count(1)
    expect(page.locator("#games td.line")).to_have_text(HOSTILE)
    page.locator(".sweep a.chip").click()
    expect(page.locator("dialog header p")).to_contain_text(HOSTILE)
    expect(page.locator("dialog header p")).to_contain_text(name)
    expect(page.locator("img")).to_have_count(0)
    markdown = Path("study/report.md").read_text().rpartition("<!-- Written by fairy-harness")[0]
    assert r"\<img src=x onerror=alert(1)\>" in markdown
    assert not re.search(r"(?<!\\)(<|\[a\]|\*c)", markdown)


def test_replay_opens_an_imported_game_at_a_ply(visit_opened):
    write("game.pgn", '[Event "<i>Cup</i>"]\n[Result "1-0"]\n\n1. C2=5 H8+7 2. H2+3 1-0\n')
    assert "Opened" in run("replay", "game.pgn", "--open", "--ply", 1).stderr
    viewer = visit_opened().locator("dialog")
    game = Game(load_variant("xiangqi"))
    game.push("h3e3")
    shows(viewer, game)
    expect(viewer).to_contain_text("Red wins (resignation)")
    expect(viewer).to_contain_text("<i>Cup</i>")
