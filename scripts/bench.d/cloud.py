"""A quota round over 1,000 projects, against a stand-in cloud that takes 200 ms for each request."""

import json
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from exporter import Exporter, Json, table, wait_for

PROJECTS, DELAY = 1000, 0.2
# Each with its type in the catalog, the end of its address, and a part of the path that begins a project.
SERVICES = {
    "keystone": ("identity", "/v3", None),
    "nova": ("compute", "/v2.1", "/os-quota-sets/"),
    "cinder": ("volumev3", "/v3/p0000", "/os-quota-sets/"),
    "neutron": ("network", "", "/quotas/"),
    "octavia": ("load-balancer", "", "/quotas/"),
    "magnum": ("container-infra", "/v1", "/quotas/"),
}
RESOURCES = {
    "nova": "cores instances ram key_pairs metadata_items server_groups server_group_members",
    "cinder": "volumes gigabytes snapshots backups backup_gigabytes groups volumes_ssd gigabytes_ssd",
    "neutron": "network subnet port router floatingip security_group security_group_rule rbac_policy",
    "octavia": "load_balancer listener pool member health_monitor l7policy l7rule",
}


def token(base: str) -> Json:
    def entry(name: str) -> Json:
        endpoint = {"id": name, "interface": "public", "region": "One", "region_id": "One"}
        url = f"{base}/{name}{SERVICES[name][1]}"
        return {"id": name, "name": name, "type": SERVICES[name][0], "endpoints": [{**endpoint, "url": url}]}

    domain = {"id": "default", "name": "Default"}
    return {
        "methods": ["password"],
        "issued_at": "2000-01-01T00:00:00.000000Z",
        "expires_at": "2100-01-01T00:00:00.000000Z",
        "user": {"id": "admin", "name": "admin", "domain": domain},
        "project": {"id": "p0000", "name": "admin", "domain": domain},
        "roles": [{"id": "admin", "name": "admin"}],
        "catalog": [entry(name) for name in SERVICES],
    }


def answer(base: str, service: str, path: str) -> Json:
    """Every project has a load balancer, which is the dearest case: Octavia's usage must be counted."""
    last, resources = path.rstrip("/").rpartition("/")[2], RESOURCES.get(service, "").split()
    if service == "keystone":
        projects = [{"id": f"p{number:04}", "name": f"project-{number}"} for number in range(PROJECTS)]
        version = {"id": "v3.14", "status": "stable", "links": [{"rel": "self", "href": base + path}]}
        answers: dict[str, Json] = {"tokens": {"token": token(base)}, "projects": {"projects": projects}}
        return answers.get(last, {"version": version})
    if service == "magnum":
        return {"clusters": [] if last == "detail" else 1, "hard_limit": 20}
    if "quota" not in path:
        return {"flavors": [], "networks": [], last: [{"id": "one"}] if service == "octavia" else []}
    if service == "octavia":
        return {"quota": dict.fromkeys(resources, 10)}
    key, used = ("quota", "used") if service == "neutron" else ("quota_set", "in_use")
    return {key: dict.fromkeys(resources, {"limit": 100, used: 10, "reserved": 0})}


class Cloud(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.base, self.lock = f"http://127.0.0.1:{self.server_port}", threading.Lock()
        self.open: Counter[str] = Counter()
        self.most_open: Counter[str] = Counter()
        self.starts: dict[str, list[float]] = {name: [] for name in SERVICES}

    def handle_error(self, request: object, client_address: object) -> None:
        """The exporter is killed with requests under way."""


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True
    server: Cloud

    def do_GET(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        cloud, path = self.server, self.path.partition("?")[0]
        service = path.split("/")[1]
        with cloud.lock:
            cloud.open[service] += 1
            cloud.most_open[service] = max(cloud.most_open[service], cloud.open[service])
            if (mark := SERVICES[service][2]) and mark in path:
                cloud.starts[service].append(time.monotonic())
        time.sleep(DELAY)
        with cloud.lock:
            cloud.open[service] -= 1
        body = json.dumps(answer(cloud.base, service, path)).encode()
        self.send_response(201 if self.command == "POST" else 200)
        self.send_header("X-Subject-Token", "token")
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, format: str, *args: object) -> None:
        """Quiet."""


def measure(scratch: Path) -> None:
    cloud, waits = Cloud(), []
    threading.Thread(target=cloud.serve_forever, daemon=True).start()
    config = {"kubernetes": {"enabled": False}, "openstack": {"projects": "all"}}
    login = {"OS_AUTH_URL": f"{cloud.base}/keystone/v3", "OS_USERNAME": "admin", "OS_PASSWORD": "unused"}
    with Exporter.start(scratch, config, OS_PROJECT_ID="p0000", OS_USER_DOMAIN_ID="default", **login) as it:
        ready = wait_for("the first scrape", it.scrape)

        def is_done() -> bool:
            began, scrape = time.monotonic(), it.scrape()
            waits.append(time.monotonic() - began)
            if b"source_up" in scrape and any(
                line.startswith(b"stagewatch_source_up") and line.endswith(b" 0")
                for line in scrape.splitlines()
            ):
                raise SystemExit(f"a source is down:\n{it.log.read_text()}")
            return all(len(cloud.starts[name]) > PROJECTS for name in SERVICES if SERVICES[name][2])

        wait_for("a round of each service", is_done, pause=1)
        series, peak, log = (
            it.scrape().count(b"\nstagewatch_quota_"),
            it.megabytes("VmHWM"),
            it.log.read_text(),
        )
    cloud.shutdown()
    warned = [line for line in log.splitlines() if "longer than openstack.interval" in line]
    rows = [
        [name, starts[PROJECTS - 1] - starts[0] + DELAY, cloud.most_open[name]]
        + ["yes" if any(name in line for line in warned) else "no"]
        for name, starts in cloud.starts.items()
        if starts
    ]
    table("Quotas of 1,000 projects", ["service", "a round, s", "requests at once", "warned"], rows)
    print(f"\nReady after {ready:.0f} s; {series:,} series; {peak:.0f} MiB at the peak;", end=" ")
    print(f"the slowest scrape took {max(waits) * 1000:.0f} ms.", flush=True)
