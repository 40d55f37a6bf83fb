"""What a page says of its rules, its self-play, its pieces and its turns."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness import Game, load_variant
from harness.notation.moves import read_move, written
from harness.rules.brief import in_brief
from tests.cli import run, write
from tests.report.conftest import copy_run

SHOGI = [
    "c3c4",
    "g7g6",
    "b2h8+",
    "g9h8",
    "h2b2",
    "B@e5",
    "c4c5",
    "e5b2+",
    "c5c6",
    "b2a1",
    "c6c7+",
    "a1b1",
    "c7b8",
]
STANZAS = "[short:antixiangqi]\nnMoveRule = 10\n[dry:crazyhouse]\npieceDrops = false\nmustCapture = true\n"
STANZAS += "[camels:gardner]\nknight = -\ncustomPiece1 = n:C\n[twins:shogi]\ndropNoDoubled = -\n"


@pytest.mark.parametrize(
    ("name", "stall", "parent", "first"),
    [
        ("antixiangqi", "draw", "xiangqi", "Captures are compulsory."),
        ("antixiangqi", "fewer-pieces", "antixiangqi", "A stalled game goes to the side with fewer pieces"),
        ("codrusxiangqi", "draw", "antixiangqi", "A side wins when it has no general left."),
        ("shogi", "draw", "chess", "A piece in hand may be dropped"),
        ("atomic", "draw", "chess", "A capture also removes"),
        ("short", "draw", "antixiangqi", "The game is drawn after 20 plies"),
        ("camels", "draw", "gardner", "The piece N leaps like a camel"),
        ("dry", "draw", "crazyhouse", "Captures are compulsory"),
        ("twins", "draw", "shogi", "Left out: “No shogi pawn may be dropped"),
    ],
)
def test_the_brief_rules_begin_with_what_differs_from_the_parent(name, stall, parent, first):
    brief = in_brief(load_variant(name, write("mine.ini", STANZAS), stall))
    assert brief.heading == f"Unlike {parent}"
    assert brief.differences[0].startswith(first)


def test_the_brief_rules_keep_what_defines_the_parent_and_name_a_lost_mechanism():
    assert "may go anywhere" in " ".join(in_brief(load_variant("freexiangqi", stall="fewer-pieces")).others)
    assert "may be dropped" in in_brief(load_variant("minishogi")).others[0]
    assert (
        "Left out: “A piece in hand" in in_brief(load_variant("dry", write("a.ini", STANZAS))).differences[1]
    )


@pytest.mark.parametrize(
    ("variant", "fen", "moves"),
    [("shogi", None, SHOGI), ("kyotoshogi", "k4/5/5/5/4K[P] w", ["+P@c2", "a5b5", "c2c3-"])],
)
def test_a_move_as_the_page_writes_it_can_be_typed(variant, fen, moves):
    game, again = Game(variant, fen), Game(variant, fen)
    for move in moves:
        game.push(move)
    for text in (texts := written(game, as_on_board=True)):
        again.push(read_move(again, text))
    assert again.moves == game.moves
    assert texts[-1].startswith("+P")


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """Reports of three games of self-play, of two flip rules, and of shogi."""
    folder = tmp_path_factory.mktemp("pages")
    copy_run("selfplay", folder / "selfplay", "games.jsonl", range(3))
    for rule in ("place", "strike"):
        options = [
            "--variant",
            "flipxiangqi",
            "--flip-rule",
            rule,
            "--turn-limit",
            6,
            "--games",
            2,
            "--jobs",
            1,
        ]
        for a, b in (("random", "random"), ("easy", "random"), ("easy", "easy")):
            run("match", a, b, *options, "--out", folder / f"flip/{rule}-{a}-{b}")
    write(folder / "shogi/game.pgn", f'[Variant "shogi"]\n\n{" ".join(SHOGI)} *\n')
    for name in ("selfplay", "flip", "shogi"):
        run("report", folder / name)
    return folder


@pytest.mark.slow
def test_shogi_has_its_drops_first_its_start_drawn_and_one_name_for_a_piece(visit, pages, screen):
    page = visit(pages / "shogi", **screen)
    expect(page.locator(".game p").first).to_contain_text("Unlike chess: A piece in hand may be dropped")
    expect(page.locator("h1")).to_be_in_viewport(ratio=1)
    expect(page.locator(".start .board")).to_have_attribute("data-grid", re.compile("^lnsgkgsnl.r"))
    expect(page.locator(".start .board")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("lnsgkgsnl/")
    expect(page.locator("details")).to_contain_text("The dragon horse (+B)")
    page.locator("#games tbody a").click()
    expect(page.locator("dialog .moves button").nth(-3)).to_have_text("Pxc7=+P")
    page.keyboard.press("End")
    expect(page.locator("dialog .moves button").nth(-2)).to_have_text("+Bxb1")
    expect(page.locator("dialog .board > svg .disc text.long")).to_have_text(["+P", "+B"])
    expect(page.locator("dialog .plot b")).to_contain_text("Sente")


@pytest.mark.slow
def test_self_play_is_there_once_and_the_headline_counts_it_all(visit, pages, screen):
    page = visit(pages / "selfplay", **screen)
    expect(page.locator("h1")).to_have_text("3 games of self-play: 3 drawn")
    expect(page.get_by_role("heading", level=2, name="Self-play")).to_have_count(1)
    expect(page.locator("section:not(#games) a[href^='#game=']")).to_have_count(3)


def test_a_headline_counts_the_games_that_it_does_not_add_up():
    copy_run("selfplay", Path("runs/selfplay"), "games.jsonl", range(3))
    copy_run("random", Path("runs/random"), "games.jsonl", range(4))
    assert re.match(r"antixiangqi: 4 games of random: .* \(7 games in all\)", run("report", "runs").stdout)


@pytest.mark.slow
def test_flip_rules_are_kept_apart_and_turns_are_counted_alike_everywhere(visit, pages, screen):
    page = visit(pages / "flip", **screen)
    expect(page.locator(".game b")).to_have_text(["Under the place rule:", "Under the strike rule:"])
    expect(page.locator(".pairings + .note").first).to_contain_text("take in both players'")
    expect(page.locator(".pager")).to_contain_text(
        "6 of flipxiangqi (place, 6 turns), 6 of flipxiangqi (strike"
    )
    row = page.locator("#games tbody tr", has_text="strike, 6 turns").first
    turns = row.locator("td").nth(4).inner_text()
    row.locator("a").click()
    expect(page.locator("dialog .moves li > span").last).to_have_text(f"{turns}.")
    page.keyboard.press("End")
    expect(page.locator("dialog .status a")).to_have_text(f"Turn {turns} of {turns}")
