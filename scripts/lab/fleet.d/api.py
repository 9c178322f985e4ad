"""The fleet's kinds, and a client that writes them to the API server."""

import http.client
import json
import ssl
import threading
from pathlib import Path
from typing import Any

import yaml

Json = dict[str, Any]
CORE = "cluster.x-k8s.io"
CONTROL_PLANE = f"controlplane.{CORE}"
INFRASTRUCTURE = f"infrastructure.{CORE}"
API_VERSIONS = {
    "Cluster": f"{CORE}/v1beta2",
    "MachineDeployment": f"{CORE}/v1beta2",
    "MachineSet": f"{CORE}/v1beta2",
    "Machine": f"{CORE}/v1beta2",
    "KubeadmControlPlane": f"{CONTROL_PLANE}/v1beta2",
    "OpenStackCluster": f"{INFRASTRUCTURE}/v1beta1",
    "OpenStackMachine": f"{INFRASTRUCTURE}/v1beta1",
}


def plural(kind: str) -> str:
    return f"{kind.lower()}s"


def collection(kind: str, namespace: str) -> str:
    return f"/apis/{API_VERSIONS[kind]}/namespaces/{namespace}/{plural(kind)}"


class Api:
    """Keeps one connection open for each thread."""

    def __init__(self, kubeconfig: Path) -> None:
        config = yaml.safe_load(kubeconfig.read_text())
        cluster = config["clusters"][0]["cluster"]
        self.token = config["users"][0]["user"]["token"]
        self.host = cluster["server"].removeprefix("https://")
        self.tls = ssl.create_default_context(cafile=cluster["certificate-authority"])
        self.thread = threading.local()

    def call(self, method: str, path: str, body: Json | None = None, media: str = "json") -> Json:
        """A POST of an object that exists already returns that object."""
        if not hasattr(self.thread, "connection"):
            self.thread.connection = http.client.HTTPSConnection(self.host, context=self.tls, timeout=120)
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": f"application/{media}"}
        self.thread.connection.request(method, path, body and json.dumps(body).encode(), headers)
        reply = self.thread.connection.getresponse()
        data = reply.read()
        if reply.status == 409 and method == "POST" and body:
            return self.call("GET", f"{path.partition('?')[0]}/{body['metadata']['name']}")
        if reply.status >= 300:
            raise SystemExit(f"{method} {path}: {reply.status} {data[:600].decode(errors='replace')}")
        return dict(json.loads(data))

    def create(self, kind: str, metadata: Json, spec: Json, status: Json, owner: Json | None = None) -> Json:
        """Creates an object with its status, and returns an owner reference to it."""
        name, group = metadata["name"], API_VERSIONS[kind].partition("/")[0]
        metadata = {**metadata, "finalizers": [f"{kind.lower()}.{group}"]}
        if owner:
            metadata["ownerReferences"] = [{**owner, "controller": True, "blockOwnerDeletion": True}]
        type_meta = {"apiVersion": API_VERSIONS[kind], "kind": kind}
        path, options = collection(kind, metadata["namespace"]), "fieldManager=manager&fieldValidation=Strict"
        created = self.call("POST", f"{path}?{options}", {**type_meta, "metadata": metadata, "spec": spec})
        self.call("PUT", f"{path}/{name}/status?{options}", {**created, "status": status})
        return {**type_meta, "name": name, "uid": created["metadata"]["uid"]}
