"""Two browsers play through a real TLS proxy, with the server and the proxy set up as the manual says."""

import os
import shlex
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.cli import child, spawn, write
from tests.manual import blocks
from tests.play.test_browser import click_square, download_and_replay, visit  # noqa: F401
from tests.report.conftest import browser  # noqa: F401
from tests.scripting import eventually

pytestmark = pytest.mark.slow

# ruff: noqa: F811  The fixtures come by import.

PAGE = "docs/hosting.md"
#: A browser takes any name below localhost for this machine, and Caddy signs its certificate itself.
NAME = "play.localhost"
CADDY_KEPT_LOCAL = """{
    admin off
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
    storage file_system caddy
}
"""
FOOLS_MATE = ["f2f3", "e7e5", "g2g4", "d8h4"]
NGINX_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def from_the_manual(language, backend):
    (text,) = blocks(PAGE, language)
    return text.replace("play.example.org", NAME).replace("8765", str(backend))


def caddy(backend, port):
    write("Caddyfile", CADDY_KEPT_LOCAL + from_the_manual("caddy", backend).replace(NAME, f"{NAME}:{port}"))
    return ["run", "--config", "Caddyfile"]


def nginx(backend, port):
    make_certificate = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem"
    subprocess.run([*make_certificate.split(), "-subj", f"/CN={NAME}"], check=True, capture_output=True)
    site = from_the_manual("nginx", backend).replace("443", f"127.0.0.1:{port}").replace("/etc/ssl/play/", "")
    folders = "".join(f"{name}_temp_path {name};" for name in NGINX_TEMPORARY)
    write("nginx.conf", f"daemon off; master_process off; pid pid; events {{}} http {{ {folders} {site} }}")
    return ["-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def hosted(proxy):
    if not (program := shutil.which(proxy.__name__, path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip(f"this test needs {proxy.__name__} on PATH")
    with spawn(*shlex.split(from_the_manual("sh", 0))[1:]) as server:
        backend = int(server.stdout.readline().strip("/\n").rpartition(":")[2])
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        with child([program, *proxy(backend, port)], env={"HOME": str(Path.cwd())}):
            assert eventually(lambda: listens(port))
            assert proxy is nginx or eventually(lambda: any(Path("caddy").rglob(f"{NAME}.json")))
            yield f"https://{NAME}:{port}/"


def is_to_move(page):
    return page.locator("body[data-phase=move]").count()


@pytest.mark.parametrize("proxy", [caddy, nginx])
def test_friends_play_a_game_through_it(proxy, visit):
    with hosted(proxy) as address:
        host = visit(address, ignore_https_errors=True)
        host.select_option("#variant", "chess")
        host.click("#opponent-friend")
        host.click("#begin")
        link = host.input_value("#link")
        assert link.startswith(f"{address}room/")
        players = [host, visit(link, ignore_https_errors=True)]
        assert eventually(lambda: any(map(is_to_move, players)))
        for mover, move in zip(sorted(players, key=is_to_move, reverse=True) * 2, FOOLS_MATE, strict=True):
            mover.wait_for_selector(f"body[data-phase=move][data-ply='{FOOLS_MATE.index(move)}']")
            click_square(mover, move[:2])
            click_square(mover, move[2:])
        host.wait_for_selector("body[data-phase=over]")
        game = download_and_replay(host)
    assert (game["moves"], game["reason"]) == (FOOLS_MATE, "checkmate")
