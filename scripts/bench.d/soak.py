"""Memory under churn, a loud log, a flood of Events and a relist, while a real Prometheus scrapes."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, takewhile
from pathlib import Path

import queries
from exporter import Exporter, running, table, wait_for
from fleet import INFRASTRUCTURE, Fleet
from kubelet import Kubelet

EVENTS, RBAC = 100_000, "/apis/rbac.authorization.k8s.io/v1"


def grant(fleet: Fleet) -> None:
    rule = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list", "watch"]}
    fleet.call("POST", f"{RBAC}/clusterroles", {"metadata": {"name": "soak"}, "rules": [rule]})
    binding = {
        "metadata": {"name": "soak"},
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "soak"},
        "subjects": [{"kind": "ServiceAccount", "namespace": "default", "name": "soak"}],
    }
    fleet.call("POST", f"{RBAC}/clusterrolebindings", binding)


def account(fleet: Fleet, scratch: Path) -> Path:
    """A kubeconfig whose rights can be withdrawn, which makes its user list everything again."""
    accounts, path = "/api/v1/namespaces/default/serviceaccounts", scratch / "soak.kubeconfig"
    fleet.call("POST", accounts, {"metadata": {"name": "soak"}})
    reply = json.loads(fleet.call("POST", f"{accounts}/soak/token", {"spec": {"expirationSeconds": 86_400}}))
    grant(fleet)
    config = {
        "current-context": "lab",
        "clusters": [{"name": "lab", "cluster": fleet.cluster}],
        "users": [{"name": "lab", "user": {"token": reply["status"]["token"]}}],
        "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
    }
    path.write_text(json.dumps(config))
    return path


def flood(fleet: Fleet, seconds: float) -> None:
    """Half are about the fleet's own objects, and half about objects that never existed."""
    began = time.monotonic()

    def post(number: int) -> None:
        time.sleep(max(0, began + seconds * number / EVENTS - time.monotonic()))
        cluster = number // 2 % 1000
        namespace, name = f"tenant-{cluster // 10:03}", f"kube-{cluster:04}"
        about = {"kind": "OpenStackCluster", "name": name}
        if number % 2:
            about = {"kind": "OpenStackMachine", "name": f"{name}-{number}"}
        event = {
            "metadata": {"generateName": f"{name}-{number}."},
            "involvedObject": {**about, "apiVersion": INFRASTRUCTURE, "namespace": namespace},
            "type": "Warning",
            "reason": "Failedcreateport",
            "message": f"Quota exceeded for resources: ['port'], attempt {number}",
        }
        fleet.call("POST", f"/api/v1/namespaces/{namespace}/events", event)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(post, range(EVENTS)))


def relist(fleet: Fleet, exporter: Exporter) -> None:
    fleet.call("DELETE", f"{RBAC}/clusterrolebindings/soak")
    # Every watch ends within 45 seconds, and is then refused.
    time.sleep(55)
    source = b'stagewatch_source_up{source="kubernetes"} %d'
    wait_for("the source to be down", lambda: source % 0 in exporter.scrape(), pause=1)
    grant(fleet)
    wait_for("the source to be up", lambda: source % 1 in exporter.scrape(), pause=1)


def measure(fleet: Fleet, scratch: Path, minutes: int) -> None:
    kubelet, churn_log, rows = Kubelet(fleet, scratch), scratch / "churn.log", []
    # Short, so that the stuck clusters raise their alerts.
    budgets = dict.fromkeys(["network", "first_control_plane", "remaining_nodes"], "1m")
    config = {"budgets": {"capi": budgets}, "state_file": "state.json"}
    with Exporter.start(scratch, config, KUBECONFIG=str(account(fleet, scratch))) as exporter:
        wait_for("the first scrape", exporter.scrape)
        churn = fleet.command("churn", "--rate=50", f"--seconds={60 * minutes}")
        with queries.prometheus(scratch, exporter) as url:
            with running(churn, churn_log), ThreadPoolExecutor(1) as pool:

                def trials() -> None:
                    time.sleep(6 * minutes)
                    flood(fleet, 30 * minutes)
                    doing.append("a relist")
                    relist(fleet, exporter)
                    doing.append("churn and the log")

                began, doing, cpu = time.time(), ["Events too"], exporter.cpu_seconds()
                work = pool.submit(trials)
                # A slow API server needs longer for the Events.
                for tenth in takewhile(lambda tenth: tenth <= 10 or not work.done(), count(1)):
                    samples = []
                    while time.time() < began + 6 * minutes * tenth:
                        samples.append(exporter.megabytes())
                        time.sleep(1)
                    cpu, used = exporter.cpu_seconds(), exporter.cpu_seconds() - cpu
                    what = doing[-1] if tenth > 1 else "churn and the log"
                    rows.append(
                        [minutes * tenth / 10, what, min(samples), max(samples), used / minutes / 0.06]
                    )
                work.result()
                wait_for("the churn to end", lambda: "updates" in churn_log.read_text())
            kubelet.leave(fleet)
            table("Soak", ["to minute", "at its end", "least MiB", "most MiB", "% of a core"], rows)
            print(
                f"\n{churn_log.read_text().strip()}; {kubelet.lines:,} log lines; {EVENTS:,} Events;", end=" "
            )
            print(f"{exporter.megabytes('VmHWM'):.0f} MiB at the peak.")
            queries.measure(url, began)
    kubelet.shutdown()
