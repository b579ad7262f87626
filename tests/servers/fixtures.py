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
