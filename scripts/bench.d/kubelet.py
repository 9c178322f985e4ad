"""A stand-in kubelet whose one pod, CAPO's, logs without pause. The real API server forwards to it."""

import ssl
import subprocess
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from exporter import Json
from fleet import Fleet

LINES_A_SECOND, NAMESPACE, NAME = 5000, "capo-system", "capo-controller-manager"


def line(number: int, now: datetime) -> str:
    """One in five is an error, and half of those are about servers that never existed."""
    cluster = number // 10 % 1000
    kind, name = (
        ("Cluster", f"kube-{cluster:04}") if number % 2 else ("Server", f"kube-{cluster:04}-{number}")
    )
    said = (
        f'"Reconciler error" err="Quota exceeded for cores: {number}"' if number % 5 == 0 else '"Reconciling"'
    )
    return (
        f"{now:%FT%T.%f}Z {'I' if number % 5 else 'E'}{now:%m%d %T.%f} 1 controller.go:353] {said} "
        f'controllerGroup="infrastructure.cluster.x-k8s.io" controllerKind="OpenStack{kind}" '
        f'namespace="tenant-{cluster // 10:03}" name="{name}" reconcileID="{number:032x}"\n'
    )


class Kubelet(ThreadingHTTPServer):
    def __init__(self, fleet: Fleet, scratch: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.lines, pem = 0, scratch / "kubelet.pem"
        request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=kubelet"]
        subprocess.run([*request, "-keyout", str(pem), "-out", str(pem)], check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(pem)
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, daemon=True).start()
        self.register(fleet)

    def register(self, fleet: Fleet) -> None:
        labels, containers = {"app": NAME}, [{"name": "manager", "image": "capo"}]
        metadata = {"name": NAME, "labels": labels}
        template = {"metadata": {"labels": labels}, "spec": {"nodeName": NAME, "containers": containers}}
        deployment = {
            "metadata": metadata,
            "spec": {"selector": {"matchLabels": labels}, "template": template},
        }
        running = {**containers[0], "imageID": "capo", "ready": True, "state": {"running": {}}}
        endpoint = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": self.server_port}},
        }
        fleet.call("POST", "/api/v1/namespaces", {"metadata": {"name": NAMESPACE}})
        objects: list[tuple[str, Json, Json]] = [
            ("/api/v1/nodes", {"metadata": metadata}, endpoint),
            (
                f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments",
                deployment,
                {"replicas": 1, "readyReplicas": 1, "availableReplicas": 1},
            ),
            (
                f"/api/v1/namespaces/{NAMESPACE}/pods",
                {**template, "metadata": metadata},
                {"phase": "Running", "containerStatuses": [running]},
            ),
        ]
        for path, body, status in objects:
            fleet.call("POST", path, body)
            fleet.patch(f"{path}/{NAME}/status", {"status": status})

    def leave(self, fleet: Fleet) -> None:
        fleet.call("DELETE", f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments/{NAME}")
        fleet.call("DELETE", f"/api/v1/namespaces/{NAMESPACE}/pods/{NAME}?gracePeriodSeconds=0")

    def handle_error(self, request: object, client_address: object) -> None:
        """A reader may go at any time."""


class Handler(BaseHTTPRequestHandler):
    server: Kubelet

    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()
        due, batch = time.monotonic(), LINES_A_SECOND // 10
        while "follow=true" in self.path:
            first, now = self.server.lines, datetime.now(UTC)
            self.wfile.write("".join(line(number, now) for number in range(first, first + batch)).encode())
            self.server.lines += batch
            due += 0.1
            time.sleep(max(0, due - time.monotonic()))

    def log_message(self, format: str, *args: object) -> None:
        """Quiet."""
