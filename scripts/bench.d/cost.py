"""What a fleet costs: beside the peer, as it grows, and in waiting."""

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from exporter import RELEASE, Exporter, free_port, running, table, wait_for
from fleet import CORE, LISTS, Fleet
from footprint import Figures, measure

# Each with how many times less than the peer it is to be, by default and with all conditions.
ROWS = [
    ("peak memory, MiB", "peak_megabytes", 25, 10),
    ("CPU for a scrape, ms", "scrape_cpu_ms", 25, 4),
    ("series", "series", 15, None),
    ("CPU for the first load, s", "load_cpu_seconds", 8, 8),
    ("CPU for an update, ms", "update_cpu_ms", 4, 4),
]


def of_stagewatch(fleet: Fleet, clusters: int, conditions: str = "default") -> Figures:
    port = free_port()
    serve = [RELEASE / "stagewatch", "serve", "--web.listen-address", f"127.0.0.1:{port}"]
    with tempfile.TemporaryDirectory() as folder:
        variables = {
            "STAGEWATCH__METRICS__CONDITIONS": conditions,
            "STAGEWATCH__STATE_FILE": f"{folder}/state.json",
        }
        return measure(fleet, serve, port, "stagewatch_subject_info", clusters, **variables)


def of_peer(fleet: Fleet, binary: Path, config: Path) -> Figures:
    port = free_port()
    command: list[object] = [binary.resolve(), "--kubeconfig", fleet.kubeconfig]
    command += ["--host=127.0.0.1", f"--port={port}"]
    command += ["--telemetry-host=127.0.0.1", f"--telemetry-port={free_port()}"]
    command += ["--custom-resource-state-only", "--custom-resource-state-config-file", config]
    return measure(fleet, command, port, "capi_machine_info", 10_000)


def compare(fleet: Fleet, default: Figures, binary: Path | None, config: Path | None) -> None:
    everything = of_stagewatch(fleet, 1000, "all")
    peer = of_peer(fleet, binary, config) if binary and config else None

    def ratio(own: Figures, key: str, target: int | None) -> str:
        if not peer:
            return ""
        times = peer[key] / own[key]
        aim = f" (target 1/{target}{'' if times >= target else ', MISSED'})" if target else ""
        return f"1/{times:.1f}{aim}"

    rows = [
        [name, peer[key] if peer else "", default[key], ratio(default, key, first)]
        + [everything[key], ratio(everything, key, second)]
        for name, key, first, second in ROWS
    ]
    table("1,000 clusters", ["", "the peer", "default", "ratio", "`conditions: all`", "ratio"], rows)


def print_growth(title: str, sizes: dict[int, Figures]) -> None:
    rows = [[name, *(figures[key] for figures in sizes.values())] for name, key, *_ in ROWS]
    table(title, ["clusters", *sizes], rows)


def in_process(fleet: Fleet, scratch: Path) -> None:
    path = scratch / "objects.jsonl"
    objects = (item for listed in LISTS for item in json.loads(fleet.call("GET", listed))["items"])
    path.write_text("".join(json.dumps(item, separators=(",", ":")) + "\n" for item in objects))
    runs = [json.loads(subprocess.check_output([RELEASE / "scale", path, n])) for n in ("1", "10", "100")]
    print_growth("In process, beyond the memory of an idle engine", {run["clusters"]: run for run in runs})


def floor(fleet: Fleet, query: str = "") -> float:
    began = time.monotonic()
    for path in LISTS:
        fleet.call("GET", path + query)
    return time.monotonic() - began


def delays(fleet: Fleet, exporter: Exporter) -> list[float]:
    """From asking for a change to a scrape that shows it."""
    path = f"/apis/{CORE}/namespaces/tenant-099/clusters/kube-0990"
    series = b'stagewatch_subject_state{platform="capi",subject_namespace="tenant-099",subject="kube-0990",'

    def show(paused: bool) -> float:
        began, wanted = time.monotonic(), series + b'state="paused"} %d' % paused
        fleet.patch(path, {"spec": {"paused": paused}})
        wait_for("a change", lambda: wanted in exporter.scrape(), pause=0.02)
        seconds = time.monotonic() - began
        time.sleep(0.37)
        return seconds

    return [show(turn % 2 == 0) for turn in range(30)]


def responsiveness(fleet: Fleet, scratch: Path) -> None:
    bare, cached, loads = floor(fleet), [], []
    for _ in range(3):
        cached.append(floor(fleet, "?resourceVersion=0"))
        with Exporter.start(scratch, {}, KUBECONFIG=str(fleet.kubeconfig)) as exporter:
            loads.append(wait_for("the first scrape", exporter.scrape))
    first = statistics.median(loads)
    rows = [["the first complete scrape", f"{first:.1f} s"]] + [
        [f"six bare lists{how}", f"{seconds:.1f} s; the first scrape takes {first / seconds:.2f} times that"]
        for how, seconds in (("", bare), (", from the server's cache", statistics.median(cached)))
    ]
    with Exporter.start(scratch, {}, KUBECONFIG=str(fleet.kubeconfig)) as exporter:
        wait_for("the first scrape", exporter.scrape)
        for encoding in ("identity", "gzip"):
            before = exporter.cpu_seconds()
            size = max(len(exporter.scrape(encoding)) for _ in range(100)) / 2**20
            cpu = (exporter.cpu_seconds() - before) * 10
            rows.append([f"a scrape, {encoding}", f"{cpu:.1f} ms of CPU, {size:.2f} MiB"])
        with running(fleet.command("churn", "--rate=50", "--seconds=30"), scratch / "churn.log"):
            time.sleep(3)
            waits = delays(fleet, exporter)
            wait_for("the churn to end", lambda: "updates" in (scratch / "churn.log").read_text())
    typical = statistics.median(waits)
    rows.append(["a change shows, at 50 updates a second", f"{typical:.2f} s, at worst {max(waits):.2f} s"])
    table("Waiting", ["", "measured"], rows)
