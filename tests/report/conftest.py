"""A small study with its report, and a browser that fails a test on any console message or request."""

import json
import shutil

import pytest

from tests.cli import REPORTS, journal, run

#: Endpoint 0 is a long draw. 1 has a proof of some thousand moves, and 2 a short one.
GAMES, PROOFS = (0, 1, 2), (1, 2)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 720}
SCREENS = {
    f"{name}-{scheme}": {"viewport": size, "color_scheme": scheme}
    for name, size in (("desktop", DESKTOP), ("phone", PHONE))
    for scheme in ("light", "dark")
}


def copy_run(name, target, file, ids, /, **changes):
    """A run of the committed study, cut down to these ids."""
    source = REPORTS / "antixiangqi" / name
    target.mkdir(parents=True)
    shutil.copy(source / "run.json", target)
    rows = [row | changes for row in journal(source, file) if row["id"] in ids]
    (target / file).write_text("".join(json.dumps(row) + "\n" for row in rows))
    for row in rows:
        if row.get("result") == "proven":
            (target / "certificates").mkdir(exist_ok=True)
            shutil.copy(source / f"certificates/{row['id']}.json.gz", target / "certificates")
    return target


def make_study(folder):
    copy_run("sweep-100k", folder / "sweep", "games.jsonl", GAMES)
    copy_run("proofs", folder / "proofs", "outcomes.jsonl", PROOFS)
    copy_run("random", folder / "random", "games.jsonl", range(20))
    return folder


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    folder = make_study(tmp_path_factory.mktemp("study"))
    run("report", folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("browser tests need chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture(params=SCREENS)
def screen(request):
    """Options for `visit`."""
    return SCREENS[request.param]


@pytest.fixture
def visit(browser):
    """Opens the index.html of a folder."""
    pages, trouble = [], []

    def open_page(folder, address="", **options):
        url = (folder / "index.html").absolute().as_uri()
        page = browser.new_page(**options)
        pages.append(page)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on(
            "request",
            lambda request: request.url.startswith(folder.absolute().as_uri()) or trouble.append(request.url),
        )
        page.goto(url + address)
        page.wait_for_selector("body[data-ready]", state="attached")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []
