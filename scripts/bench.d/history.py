"""What a year of history costs, beside 1,000 clusters."""

import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from exporter import RELEASE, Exporter, get, table, wait_for
from fleet import Fleet
from worst_day import row

FAMILIES = (b"operation", b"finished_stage", b"incident", b"objective", b"journal")


def seconds(work: Callable[[], object]) -> float:
    """The median of five runs."""

    def once() -> float:
        began = time.monotonic()
        work()
        return time.monotonic() - began

    return statistics.median(once() for _ in range(5))


def measure(fleet: Fleet, scratch: Path) -> None:
    state_file = scratch / "year" / "state.json"
    subprocess.run([RELEASE / "scale", "year", state_file], check=True)
    size = state_file.with_suffix(".json.history").stat().st_size / 2**20
    config = {"state_file": str(state_file), "history": {"retention": "400d"}}
    with Exporter.start(scratch, config, KUBECONFIG=str(fleet.kubeconfig)) as exporter:
        wait_for("the first scrape", exporter.scrape)
        time.sleep(5)
        url, before = f"http://{exporter.address}", exporter.megabytes("VmHWM")

        def report(*source: object) -> float:
            command = [str(word) for word in (RELEASE / "stagewatch", "report", "--since=366d", *source)]
            return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))

        rows = [
            row("`report` of the year from the file, s", report("--config", scratch / "config.yaml"), 1),
            row("`report` of the year from the server, s", report("--server", url), 1),
            row("the history page of the year, s", seconds(lambda: get(f"{url}/history?since=366d")), 1),
        ]
        names = tuple(b"stagewatch_" + family for family in FAMILIES)
        series = [line for line in exporter.scrape().splitlines() if line.startswith(names)]
        rows += [
            row(
                f"of {len(series)} series, those of a subject", sum(b"subject=" in line for line in series), 0
            ),
            [f"peak memory, MiB; {exporter.megabytes('VmHWM'):.1f} after those reports", before, ""],
        ]
    table(f"A year of 100 operations a day, in a journal of {size:.0f} MiB", ["", "measured", "target"], rows)
