"""The server's limit on open files, and a proxy in front of it."""

import asyncio
import json
import resource

import pytest

from harness.play import warm_up
from harness.play.limits import Rate
from tests.cli import refused, spawn
from tests.play.serving import Server
from tests.scripting import eventually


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


def test_players_are_compiled_from_the_start_and_that_never_holds_up_a_stop(monkeypatch):
    spawn_process, compilers = asyncio.create_subprocess_exec, {}

    async def endless(*command, **options):
        process = await spawn_process(command[0], "-c", "import time; time.sleep(1000)", **options)
        compilers[command[-1].split()[-1]] = process
        return process

    monkeypatch.setattr(warm_up, "_ready", set())
    monkeypatch.setattr(asyncio, "create_subprocess_exec", endless)
    server = Server()
    try:
        assert eventually(lambda: set(compilers) == {"compile_learned()", "compile_bots()"})
        assert server.open("flipxiangqi", "friend").state["face_down"] == 32
    finally:
        server.stop()
    assert all(process.returncode for process in compilers.values())
