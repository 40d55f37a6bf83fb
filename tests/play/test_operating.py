"""The server's limit on open files, and a proxy in front of it."""

import json
import resource

import pytest

from harness.play.limits import Rate
from tests.cli import refused, spawn


@pytest.mark.parametrize(("proxies", "second"), [((), 429), (("127.0.0.0/8",), 200), (("10.0.0.1",), 429)])
def test_visitors_are_told_apart_only_behind_a_trusted_proxy(serve, proxies, second):
    server = serve(proxies=proxies, new_rooms=Rate(0, 1))
    wish = json.dumps({"player": server.newcomer(), "variant": "chess", "opponent": "friend"})
    visitors = ({"X-Forwarded-For": f"192.0.2.{number}"} for number in (1, 2, 1))
    answers = [server.http.post("/api/rooms", content=wish, headers=each).status_code for each in visitors]
    assert answers == [200, second, 429]
    assert "not an IP address" in refused("play", "--trusted-proxy", "*")


@pytest.mark.parametrize("hard", [1024, 4400])
def test_the_limit_on_files_is_raised_or_the_lower_figure_is_said(hard):
    if hard > resource.getrlimit(resource.RLIMIT_NOFILE)[1] > 0:
        pytest.skip(f"this machine allows fewer than {hard} open files")
    with spawn(
        "play", "--port", 0, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, hard))
    ) as server:
        server.stdout.readline()
        soft = resource.prlimit(server.pid, resource.RLIMIT_NOFILE)[0]
        server.kill()
        assert (soft, "takes only 624 connections" in server.stderr.read()) == (hard, hard == 1024)
