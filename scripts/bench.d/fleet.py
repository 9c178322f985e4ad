"""A real API server that holds the lab's fleet."""

import http.client
import json
import ssl
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from exporter import ROOT, Json, free_port

LAB = ROOT / "scripts" / "lab"
CORE, INFRASTRUCTURE = "cluster.x-k8s.io/v1beta2", "infrastructure.cluster.x-k8s.io/v1beta1"
LISTS = [
    f"/apis/{CORE}/clusters",
    f"/apis/{CORE}/machinedeployments",
    f"/apis/{CORE}/machines",
    f"/apis/controlplane.{CORE}/kubeadmcontrolplanes",
    f"/apis/{INFRASTRUCTURE}/openstackclusters",
    f"/apis/{INFRASTRUCTURE}/openstackmachines",
]


class Fleet:
    def __init__(self, kubeconfig: Path) -> None:
        self.kubeconfig, self.connections = kubeconfig, threading.local()
        config = yaml.safe_load(kubeconfig.read_text())
        self.cluster, self.token = config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]
        self.tls = ssl.create_default_context(cafile=self.cluster["certificate-authority"])

    @staticmethod
    @contextmanager
    def start(folder: Path, clusters: int, upstream_crds: Path | None) -> Iterator["Fleet"]:
        script = LAB / "kube"
        crds = ["crds", "--upstream", str(upstream_crds)] if upstream_crds else ["crds"]
        try:
            subprocess.run([script, "up", folder, str(free_port())], check=True, stdout=sys.stderr)
            fleet = Fleet(folder / "kubeconfig")
            for words in (crds, ["load", str(clusters)]):
                subprocess.run(fleet.command(*words), check=True, stdout=sys.stderr)
            yield fleet
        finally:
            subprocess.run([script, "down", folder], check=False)

    def command(self, *words: str) -> list[str]:
        return [str(LAB / "fleet"), str(self.kubeconfig), *words]

    def call(self, method: str, path: str, body: Json | None = None, media: str = "json") -> bytes:
        """An object that exists already, or is gone already, is no error."""
        if not hasattr(self.connections, "own"):
            host = self.cluster["server"].removeprefix("https://")
            self.connections.own = http.client.HTTPSConnection(host, context=self.tls, timeout=300)
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": f"application/{media}"}
        try:
            self.connections.own.request(method, path, body and json.dumps(body).encode(), headers)
            reply = self.connections.own.getresponse()
        except (ConnectionError, ssl.SSLError):
            # The server closes a connection that has been idle.
            self.connections.own.close()
            self.connections.own.request(method, path, body and json.dumps(body).encode(), headers)
            reply = self.connections.own.getresponse()
        data = bytes(reply.read())
        if reply.status >= 300 and (method, reply.status) not in (("POST", 409), ("DELETE", 404)):
            raise SystemExit(f"{method} {path}: {reply.status} {data[:500]!r}")
        return data

    def patch(self, path: str, body: Json) -> None:
        self.call("PATCH", path, body, "merge-patch+json")
