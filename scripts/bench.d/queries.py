"""How long a real Prometheus takes over the rule pack and each dashboard query."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from exporter import ROOT, Exporter, Json, free_port, get, running, table, wait_for

# Scrapes come this often, so that 20 minutes hold as many samples as ten hours of a scrape a minute.
STEP = 2
ONE_SUBJECT = {"platform": "capi", "subject": "kube-0019"}


@contextmanager
def prometheus(scratch: Path, exporter: Exporter) -> Iterator[str]:
    config, address = scratch / "prometheus.json", f"127.0.0.1:{free_port()}"
    job = {"job_name": "stagewatch", "static_configs": [{"targets": [exporter.address]}]}
    rules = str(ROOT / "alerts" / "stagewatch.rules.yaml")
    settings = {"global": {"scrape_interval": f"{STEP}s"}, "rule_files": [rules], "scrape_configs": [job]}
    config.write_text(json.dumps(settings))
    flags = [
        f"--config.file={config}",
        f"--storage.tsdb.path={scratch}/tsdb",
        f"--web.listen-address={address}",
    ]
    with running(["prometheus", *flags], scratch / "prometheus.log"):
        wait_for("Prometheus", lambda: get(f"http://{address}/-/ready"))
        yield f"http://{address}/api/v1"


def filled(expression: str, dashboard: Json, start: int, end: int, step: int) -> str:
    """With every variable at All where it can be, which selects the most."""
    values = {"__from": str(1000 * start), "__range": f"{end - start}s", "__rate_interval": f"{4 * step}s"}
    values["__interval"] = f"{step}s"
    for variable in dashboard["templating"]["list"]:
        values[variable["name"]] = variable.get("allValue") or ONE_SUBJECT.get(variable["name"], "")
    return re.sub(r"\$\{?([a-z_]+)(?::[a-z]+)?\}?", lambda found: values[found[1]], expression)


def timings(url: str, dashboard: Json, start: int, end: int) -> Iterator[tuple[float, str]]:
    for panel in dashboard["panels"]:
        # As Grafana chooses it.
        step = max(STEP, (end - start) // panel.get("maxDataPoints", 1000))
        for target in panel.get("targets", []):
            query = {"query": filled(target["expr"], dashboard, start, end, step)}
            if target.get("instant"):
                path = f"query?{urlencode({**query, 'time': end})}"
            else:
                path = f"query_range?{urlencode({**query, 'start': start, 'end': end, 'step': step})}"
            began = time.monotonic()
            get(f"{url}/{path}")
            yield time.monotonic() - began, panel["title"]


def measure(url: str, start: float) -> None:
    # An evaluation that had the machine to itself.
    time.sleep(35)
    groups = json.loads(get(f"{url}/rules"))["data"]["groups"]
    rules = [rule for group in groups for rule in group["rules"]]
    if broken := [rule["name"] for rule in rules if rule["health"] != "ok"]:
        raise SystemExit(f"these rules failed: {broken}")
    alerts = sum(len(rule.get("alerts", [])) for rule in rules)
    seconds = sum(group["evaluationTime"] for group in groups)
    rows = [["the rule pack", seconds, f"{len(rules)} rules, with {alerts} alerts"]]
    for path in sorted((ROOT / "dashboards").glob("*.json")):
        slowest, title = max(timings(url, json.loads(path.read_text()), int(start), int(time.time())))
        rows.append([path.stem, slowest, f"its slowest query: {title}"])
    table("Prometheus", ["", "seconds", ""], rows)
