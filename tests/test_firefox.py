"""The main path of both pages in a stock Firefox, driven over WebDriver BiDi."""

import json
import re
import shutil
import subprocess
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.cli import child
from tests.play.conftest import serve  # noqa: F401
from tests.play.serving import PATIENCE
from tests.play.test_browser import PICTURE
from tests.report.conftest import study  # noqa: F401
from tests.scripting import eventually

pytestmark = pytest.mark.slow

# ruff: noqa: F811  The fixtures come by import.

#: The browser looks up no name, so it reaches nothing but the test's own server.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0}
#: WebDriver's codes for these keys.
ESCAPE, END = "\ue00c", "\ue010"


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers, self.errors = socket, count(), []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._context = self._ask("browsingContext.create", type="tab")["context"]

    def _ask(self, method, **params):
        self._socket.send(
            json.dumps({"id": (number := next(self._numbers)), "method": method, "params": params})
        )
        while (message := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            if message["params"].get("level") == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success" or method == "script.evaluate", message
        return message.get("result", {})

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def run(self, script):
        answer = self._ask(
            "script.evaluate", expression=script, target={"context": self._context}, awaitPromise=True
        )
        return answer.get("result", {}).get("value")

    def find(self, selector, then=""):
        element = f"document.querySelector({json.dumps(selector)})"
        assert eventually(lambda: self.run(f"!!{element}"), PATIENCE), (selector, self.errors)
        return self.run(element + then)

    def shows(self, selector, text):
        found = f"document.querySelector({json.dumps(selector)})?.textContent"
        assert eventually(lambda: text in (self.run(found) or ""), PATIENCE), (selector, self.run(found))

    def place(self, selector, across=0.5, down=0.5):
        """A point within the element, which is first scrolled into view."""
        self.find(selector, ".scrollIntoView({block: 'nearest', behavior: 'instant'})")
        box = json.loads(
            self.run(
                f"JSON.stringify(document.querySelector({json.dumps(selector)}).getBoundingClientRect())"
            )
        )
        return {"x": round(box["x"] + across * box["width"]), "y": round(box["y"] + down * box["height"])}

    def drag(self, *places):
        """With a real mouse. At one place, it is a click."""
        first, *others = ({"type": "pointerMove", **place} for place in places)
        steps = [first, {"type": "pointerDown", "button": 0}, *others, {"type": "pointerUp", "button": 0}]
        self._perform("pointer", steps)

    def click(self, selector):
        self.drag(self.place(selector))

    def press(self, key):
        self._perform("key", [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")])

    def _perform(self, kind, steps):
        actions = [{"type": kind, "id": kind, "actions": steps}]
        self._ask("input.performActions", context=self._context, actions=actions)


@pytest.fixture
def firefox(tmp_path):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("this test needs firefox-esr or firefox on PATH")
    (tmp_path / "user.js").write_text(
        "".join(f'user_pref("{key}", {json.dumps(value)});\n' for key, value in PREFERENCES.items())
    )
    command = [path, "--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with child(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
        with connect(f"{address}/session", proxy=None) as socket:
            yield Firefox(socket)


def test_both_pages(firefox, study, serve):
    """One test, since Firefox is slow to start."""
    read_a_report(firefox, study)
    play_the_computer(firefox, server := serve())
    mate_a_friend_and_review_the_game(firefox, server)
    assert firefox.errors == []


def read_a_report(firefox, study):
    firefox.open((study / "index.html").as_uri() + "#proof=2&run=proofs")
    firefox.click("dialog [aria-label=End]")
    firefox.shows("dialog .status", "has won")
    firefox.press(ESCAPE)
    firefox.shows(".pager span", "23 games")
    firefox.click("#games tbody a")
    start = firefox.find("dialog[open] .board", ".dataset.grid")
    firefox.press(END)
    assert eventually(lambda: firefox.find("dialog .board", ".dataset.grid") != start)
    firefox.run("history.back()")
    firefox.find("body:not(:has(dialog[open])) #games")


def play_the_computer(firefox, server):
    firefox.open(server.address)
    firefox.click("#begin")
    firefox.find(".legal button", ".click()")
    assert firefox.find("body[data-ply='2'][data-phase=move] .play .board", ".dataset.grid")


def mate_a_friend_and_review_the_game(firefox, server):
    def square(name):
        """For White, on a board of 800 units with a margin of 36."""
        file, row = ord(name[0]) - ord("a"), 8 - int(name[1])
        return firefox.place(PICTURE, (86 + 100 * file) / 872, (86 + 100 * row) / 872)

    white, black = server.friends("chess", fen="6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1")
    firefox.run(f"localStorage.player = '{white.player}'")
    firefox.open(f"{server.address}room/{white.room}")
    firefox.find("body[data-phase=move]")
    firefox.drag(square("e1"), square("c1"), square("a1"))
    black.move("g8h8")
    firefox.find("body[data-ply='2'][data-phase=move]")
    for name in ("d1", "d8"):
        firefox.drag(square(name))
    firefox.shows(".status", "heckmate")
    assert server.rooms.live(white.room).room.game.moves == ("e1c1", "g8h8", "d1d8")
    firefox.click("a[href^='/game/']")
    firefox.shows(".review .finding", "Kh8")
