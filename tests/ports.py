"""Ports for the servers that tests start."""

import os
import socket
from contextlib import suppress
from itertools import cycle

# Below the ephemeral range, where any connection could take a port before its server is up.
# Each pytest worker has its own thousand.
_FIRST = 12_000 + 1000 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 20)
_candidates = cycle(range(_FIRST, _FIRST + 1000, 2))


def free_port():
    """The port after it is free too."""
    while True:
        port = next(_candidates)
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", port)),
            socket.create_server(("127.0.0.1", port + 1)),
        ):
            return port
