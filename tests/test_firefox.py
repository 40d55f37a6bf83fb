"""A smoke test of both pages in a stock Firefox, driven over WebDriver BiDi."""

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
from tests.report.conftest import study  # noqa: F401
from tests.scripting import eventually

pytestmark = pytest.mark.slow

# ruff: noqa: F811  The fixtures come by import.

#: The browser looks up no name, so it reaches nothing but the test's own server.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0}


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
    firefox.open((study / "index.html").as_uri() + "#proof=2&run=proofs")
    firefox.find("dialog [aria-label=End]", ".click()")
    assert "has won" in firefox.find("dialog .status", ".textContent")
    assert "23 games" in firefox.find(".pager span", ".textContent")
    firefox.open(serve().address)
    firefox.find("#begin", ".click()")
    firefox.find(".legal button", ".click()")
    assert firefox.find("body[data-ply='2'][data-phase=move] .play .board", ".dataset.grid")
    assert firefox.errors == []
