"""Keeps a process from binding, calling or looking up anything but loopback, whatever its defaults say."""

import sys
from typing import Any


def confine() -> None:
    sys.addaudithook(_check)


def _check(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        address = arguments[1]
        host = address[0] if isinstance(address, tuple) else address
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in ("127.0.0.1", "::1", "localhost"):
        print(f"lab: refused {event} to {host}", file=sys.stderr)
        raise PermissionError(f"{host} is not loopback")
