"""The CRDs of the fleet's kinds: upstream's, or minimal ones of the same groups, kinds and versions."""

import time
from pathlib import Path

import yaml

from api import API_VERSIONS, INFRASTRUCTURE, Api, Json, plural

UPSTREAM_FOLDERS = ["cluster-api/v1.12", "capo/v0.14"]
# The fleet has none of these, but a real management cluster serves them, so stagewatch watches them.
EMPTY_KINDS = {"MachineHealthCheck": API_VERSIONS["Machine"], "OpenStackServer": f"{INFRASTRUCTURE}/v1alpha1"}


def upstream(root: Path) -> list[Json]:
    definitions = []
    for folder in UPSTREAM_FOLDERS:
        files = sorted((root / folder).glob("*.yaml"))
        if not files:
            raise SystemExit(f"there are no CRDs in {root / folder}")
        definitions += [yaml.safe_load(file.read_text()) for file in files]
    for definition in definitions:
        # The lab runs no conversion webhook.
        definition["spec"].pop("conversion", None)
    return definitions


def minimal() -> list[Json]:
    return [minimal_crd(kind, api_version) for kind, api_version in (API_VERSIONS | EMPTY_KINDS).items()]


def minimal_crd(kind: str, api_version: str) -> Json:
    group, _, version = api_version.partition("/")
    served = {
        "name": version,
        "served": True,
        "storage": True,
        "subresources": {"status": {}},
        "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}},
    }
    names = {"kind": kind, "plural": plural(kind)}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural(kind)}.{group}"},
        "spec": {"group": group, "scope": "Namespaced", "names": names, "versions": [served]},
    }


def install(api: Api, definitions: list[Json]) -> None:
    for definition in definitions:
        path = f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{definition['metadata']['name']}"
        api.call("PATCH", f"{path}?fieldManager=fleet&force=true", definition, "apply-patch+yaml")
    # The API server holds back writes to a kind that it has only just begun to serve.
    time.sleep(5)
