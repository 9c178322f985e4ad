"""Runs programs, scrapes stagewatch and prints tables."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
ROOT = Path(__file__).resolve().parent.parent.parent
RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "release"
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def get(url: str, headers: dict[str, str] | None = None) -> bytes:
    with OPENER.open(urllib.request.Request(url, headers=headers or {}), timeout=120) as reply:
        return bytes(reply.read())


def wait_for(what: str, is_there: Callable[[], object], pause: float = 0.05) -> float:
    """Returns the seconds that it took."""
    began = time.monotonic()
    while time.monotonic() < began + 600:
        try:
            if is_there():
                return time.monotonic() - began
        except OSError:
            pass
        time.sleep(pause)
    raise SystemExit(f"gave up waiting for {what}")


def table(title: str, headings: Sequence[object], rows: Sequence[Sequence[object]]) -> None:
    def cell(value: object) -> str:
        if isinstance(value, int | float):
            return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return str(value)

    lines = ["| " + " | ".join(map(cell, row)) + " |" for row in [headings, ["---"] * len(headings), *rows]]
    print(f"\n{title}\n", *lines, sep="\n", flush=True)


@contextmanager
def running(command: Sequence[object], log: Path, env: dict[str, str] | None = None) -> Iterator[int]:
    with log.open("wb") as out:
        process = subprocess.Popen([str(word) for word in command], env=env, stdout=out, stderr=out)
    try:
        yield process.pid
    finally:
        process.kill()
        process.wait()


@dataclass
class Exporter:
    pid: int
    address: str
    log: Path

    @staticmethod
    @contextmanager
    def start(scratch: Path, config: Json, **variables: str) -> Iterator["Exporter"]:
        """With no variables but those given, so that it finds nobody's credentials."""
        address, path, log = f"127.0.0.1:{free_port()}", scratch / "config.yaml", scratch / "stagewatch.log"
        path.write_text(json.dumps(config))
        command = [RELEASE / "stagewatch", "serve", "--config", path, "--web.listen-address", address]
        with running(command, log, {"HOME": str(scratch), **variables}) as pid:
            yield Exporter(pid, address, log)

    def scrape(self, encoding: str = "identity") -> bytes:
        return get(f"http://{self.address}/metrics", {"Accept-Encoding": encoding})

    def has_exited(self) -> bool:
        # WNOWAIT leaves the process for `running` to reap.
        return os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, key: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition(f"{key}:")[2].split()[0]) / 1024
