import os
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.servers.loopback import Server


@pytest.fixture
def serve():
    """`serve(routes)` starts a `Server` that lasts as long as the test."""
    servers = []

    def start(*arguments, **options):
        servers.append(Server(*arguments, **options))
        return servers[-1]

    yield start
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(Server.close, servers))


@pytest.fixture
def test_names(monkeypatch):
    """In this process every name under .test is this machine, and no other name is ever looked up."""
    look_up = socket.getaddrinfo

    def find(host, *arguments, **options):
        if host.endswith(".test") or host in ("localhost", "127.0.0.1"):
            return look_up("127.0.0.1", *arguments, **options)
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", find)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
