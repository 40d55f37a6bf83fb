"""The size of the anti-xiangqi page, and the time to draw it, beside the page in a checkout of 49c4b11.

python -m benchmarks.page CHECKOUT

Both are the committed pages, which `harness report reports/antixiangqi` writes. They are opened in turn in
Chromium, and the best time of each counts. A page is drawn once it has built all its boards and lists, and
has painted those in view.
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.common import report

PAGE = "reports/antixiangqi/index.html"
REPEATS = 15
VIEWS = {"the top of the page": "", "a game": "#game=1&run=sweep-100k", "a proof": "#proof=1&run=proofs"}
#: Gives the milliseconds from the start of navigation to the end of the first frame of the finished page.
WATCH = """window.drawn = new Promise((resolve) => {
    const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    new MutationObserver(painted).observe(document, { subtree: true, attributeFilter: ["data-ready"] });
});"""


def milliseconds(browser: Browser, url: str) -> float:
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.add_init_script(WATCH)
    page.goto(url)
    drawn = float(page.evaluate("window.drawn"))
    page.close()
    return drawn


def compare(browser: Browser, pages: list[Path], view: str) -> bool:
    times = [[milliseconds(browser, page.as_uri() + VIEWS[view]) for page in pages] for _ in range(REPEATS)]
    now, then = map(min, zip(*times, strict=True))
    return report(f"Drawing {view}, {now:.0f} ms against {then:.0f} ms", now / then, at_most=1)


if __name__ == "__main__":
    pages = [Path(checkout, PAGE).resolve() for checkout in (".", sys.argv[1])]
    size, earlier_size = (page.stat().st_size / 1e6 for page in pages)
    met = [report(f"Megabytes, against {earlier_size:.2f}", size, at_most=5)]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        met += [compare(browser, pages, view) for view in VIEWS]
    sys.exit(not all(met))
