"""The page of a survey of seven rule sets."""

import json
import shutil
from itertools import islice

import pytest
from playwright.sync_api import expect

from harness.store.header import read_spec
from harness.store.surveys import SurveyEntry, rules_hash, write_entries
from tests.cli import REPORTS, journal, run

pytestmark = pytest.mark.slow

NAMES = ["horses", "losersxiangqi", "antixiangqi", "freexiangqi", "chariots", "codrusxiangqi", "cannons"]
GAMES = 12
#: Whether an element is within the window's width, and no box around it scrolls sideways.
IS_IN_VIEW = """element => {
    const {left, right} = element.getBoundingClientRect();
    for (let box = element; box; box = box.parentElement) {
        if (box.scrollWidth > box.clientWidth + 8) return false;
    }
    return 0 <= left && left < right && right <= innerWidth;
}"""


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    """The first games of the committed one, with its rule sets in another order."""
    folder, entries = tmp_path_factory.mktemp("survey"), []
    for name in NAMES:
        for part in ("equal", "skill") if name == "chariots" else ("equal",):
            source = REPORTS / f"survey-anti/survey-{name}-{part}"
            (own := folder / source.name).mkdir()
            shutil.copy(source / "run.json", own)
            games = islice(sorted(journal(source), key=lambda game: game["id"]), GAMES)
            (own / "games.jsonl").write_text("".join(json.dumps(game) + "\n" for game in games))
        entries.append(SurveyEntry(rules_hash(read_spec(own).variant)))
    write_entries(folder, entries)
    run("report", folder)
    return folder


def test_the_verdict_comes_first_and_every_rule_set_is_in_view(visit, survey, screen):
    page = visit(survey, **screen)
    expect(page.locator("h1").first).to_contain_text("the best of 7 rule sets")
    expect(page.locator("h1").first).to_be_in_viewport()
    expect(page.locator(".conclusion li", has_text="horses")).to_contain_text("has few sound lines")
    for table in page.locator("table.figures").all():
        assert table.locator("tbody th > span:last-child").all_inner_texts() == NAMES
    cells = page.locator("table.figures tbody :is(th, td)")
    assert cells.evaluate_all(f"cells => cells.map({IS_IN_VIEW})") == [True] * 2 * 7 * 7


def test_a_figure_leads_to_exactly_its_games(visit, survey):
    page = visit(survey)

    def follow(name, label):
        """The figure, and the ids that the list then has."""
        row = page.locator("table.figures tr", has_text=name)
        link = row.locator(f'td[data-label="{label}"] a')
        link.click()
        expect(page.locator("#games .selection")).to_be_in_viewport()
        expect(page.locator("#games .selection")).to_contain_text(f"of survey-{name}-")
        ids = [int(each.split()[1]) for each in page.locator("#games tbody a").all_inner_texts()]
        page.go_back()
        expect(page.locator("#games .selection")).to_be_empty()
        return link.locator("b").inner_text(), ids

    games = {game["id"]: game for game in journal(survey / "survey-antixiangqi-equal")}
    count, counted = follow("antixiangqi", "Games")
    assert int(count) == len(counted) == len({tuple(games[id_]["moves"]) for id_ in counted}) < GAMES
    plies, ids = follow("antixiangqi", "Plies")
    assert ids == counted and plies == f"{sum(len(games[id_]['moves']) for id_ in ids) / len(ids):.0f}"
    draws, ids = follow("antixiangqi", "Draws")
    assert ids == [id_ for id_ in counted if not games[id_]["winner"]]
    assert draws == f"{len(ids) / len(counted):.0%}"
    _, ids = follow("chariots", "Elo for 10x nodes")
    assert ids[1::2] == [id_ + 1 for id_ in ids[::2]] and len(ids) < GAMES
