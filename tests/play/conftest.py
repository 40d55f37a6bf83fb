import pytest

from tests.play.serving import Server


@pytest.fixture
def serve(caplog):
    """Starts a server. A test fails if anything in it crashes."""
    servers = []

    def start(*arguments, **options):
        servers.append(Server(*arguments, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
    assert [record.exc_info for record in caplog.get_records("call") if record.exc_info] == []


@pytest.fixture
def server(serve):
    return serve()
