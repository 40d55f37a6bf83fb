"""Every view is in the address, and Back undoes one step."""

import re
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

#: All that a reader can choose, as the page shows it.
VIEW = """() => {
    const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
    return JSON.stringify([
        all("#games select", (select) => select.value),
        all(".pager span, dialog[open] h2, dialog[open] .status", (each) => each.textContent),
        all("main .board, dialog[open] .board", (board) => board.innerHTML.length + board.dataset.grid),
        all("main .board text", (text) => text.getAttribute("x")),
        all("details, .only-differing", (each) => each.open ?? each.checked),
    ]);
}"""


def comes_to(page, view):
    page.wait_for_function(f"(view) => ({VIEW})() === view", arg=view, timeout=10_000)


def retraces(page, steps):
    """Takes the steps, each of which must change the view. Then goes all the way back, and forward again."""
    views = [page.evaluate(VIEW)]
    for step in steps:
        step()
        page.wait_for_function(f"(view) => ({VIEW})() !== view", arg=views[-1], timeout=10_000)
        views.append(page.evaluate(VIEW))
    for move, expected in (("back", views[-2::-1]), ("forward", views[1:])):
        for view in expected:
            page.evaluate(f"history.{move}()")
            comes_to(page, view)
    return views[-1]


def test_back_undoes_a_filter_a_game_and_another_filter(visit, study, screen):
    page = visit(study, **screen)
    retraces(
        page,
        [
            lambda: page.get_by_label("Run", exact=True).select_option("sweep"),
            page.locator("#games tbody a").first.click,
            page.get_by_role("button", name="Close").click,
            lambda: page.get_by_label("Result", exact=True).select_option("Black"),
        ],
    )


def test_every_choice_is_a_step_and_the_address_holds_them_all(visit, study):
    page = visit(study)
    chain = page.locator(".chain")
    last = retraces(
        page,
        [
            page.get_by_role("button", name="Next").click,
            page.locator("summary").first.click,
            chain.locator("tr.choice").first.click,
            chain.get_by_role("button", name="Western").click,
            chain.get_by_role("button", name="Flip").click,
            page.locator(".tiles a.solid").first.click,
            page.locator(".defence").first.click,
            lambda: page.keyboard.press("Home"),
            lambda: page.keyboard.press("ArrowLeft"),
        ],
    )
    comes_to(visit(study, f"#{urlparse(page.url).fragment}"), last)


def test_the_plies_of_a_game_are_one_step_and_a_phones_back_undoes_it(visit, study):
    page = visit(study, "#Run=sweep")
    page.get_by_role("link", name="Runs").click()
    expect(page).to_have_url(re.compile("#runs&Run=sweep$"))
    page.locator("#games tbody a").first.click()
    expect(page.locator("dialog")).to_be_visible()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Escape")
    page.go_back()
    expect(page.locator("dialog .status")).to_contain_text("Ply 3 of")
    page.locator("dialog").dispatch_event("cancel")
    expect(page).to_have_url(re.compile("#runs&Run=sweep$"))
    expect(page.locator("dialog")).to_be_hidden()


def test_a_link_lists_exactly_its_games(visit, study, screen):
    page = visit(study, "#games=&Run=random&ids=1,2,5-7,19-999999999,x", **screen)
    expect(page.locator("#games tbody a")).to_have_text([f"Game {id_}" for id_ in (1, 2, 5, 6, 7, 19)])
    expect(page.locator(".selection span")).to_have_text("The link chose 6 of the 20 games of random.")
    expect(page.locator(".selection")).to_be_in_viewport(ratio=1)
    retraces(page, [page.get_by_role("button", name="Show all 20 games").click])
    expect(page.locator(".pager")).to_contain_text("of 20 games")
    expect(page.locator(".selection")).to_be_hidden()
