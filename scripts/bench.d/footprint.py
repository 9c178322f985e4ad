"""The CPU and memory that an exporter takes to load a fleet, answer scrapes and follow updates."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from exporter import Exporter, running, wait_for
from fleet import Fleet

Figures = dict[str, float]
SCRAPES, CHURN_RATE, CHURN_SECONDS = 40, 50, 20


def measure(
    fleet: Fleet, command: Sequence[object], port: int, metric: str, series: int, **variables: str
) -> Figures:
    """Runs `command`, which serves on `port`. It has loaded the fleet when `metric` has that many series."""
    environment = {"KUBECONFIG": str(fleet.kubeconfig), **variables}
    with tempfile.NamedTemporaryFile() as log, running(command, Path(log.name), environment) as pid:
        exporter = Exporter(pid, f"127.0.0.1:{port}", Path(log.name))

        def has_loaded() -> bool:
            if exporter.has_exited():
                raise SystemExit(f"{command[0]} has exited:\n{exporter.log.read_text()[-2000:]}")
            return exporter.scrape().count(f"\n{metric}".encode()) >= series

        wait_for(f"{series} series of {metric}", has_loaded, pause=0.5)
        load_cpu = exporter.cpu_seconds()
        time.sleep(5)

        before = exporter.cpu_seconds()
        for _ in range(SCRAPES):
            scrape = exporter.scrape()
        scrapes_cpu = exporter.cpu_seconds() - before

        before = exporter.cpu_seconds()
        churn = fleet.command("churn", f"--rate={CHURN_RATE}", f"--seconds={CHURN_SECONDS}")
        subprocess.run(churn, check=True, stdout=subprocess.DEVNULL)
        time.sleep(2)
        exporter.scrape()
        churn_cpu = exporter.cpu_seconds() - before

        return {
            "load_cpu_seconds": load_cpu,
            "scrape_cpu_ms": 1000 * scrapes_cpu / SCRAPES,
            "series": sum(not line.startswith(b"#") for line in scrape.splitlines()),
            "update_cpu_ms": 1000 * churn_cpu / (CHURN_RATE * CHURN_SECONDS),
            "peak_megabytes": exporter.megabytes("VmHWM"),
        }
