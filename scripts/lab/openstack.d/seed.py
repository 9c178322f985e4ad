"""`seed.py NAME` puts a service that has just started in the catalog, and gives it its first records."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from keystoneauth1 import identity, session

import loopback

ENV = os.environ
IDENTITY = f"{ENV['keystone']}/v3"
REGION = "RegionOne"
# Each service's type, and the path of its endpoint.
CATALOG = {
    "neutron": ("network", ""),
    "placement": ("placement", ""),
    "nova": ("compute", "/v2.1"),
    "glance": ("image", ""),
    "cinder": ("volumev3", "/v3/%(project_id)s"),
    "octavia": ("load-balancer", ""),
    "magnum": ("container-infra", "/v1"),
    "ironic": ("baremetal", ""),
}


def password_of(user: str) -> dict[str, str]:
    return {
        "username": user,
        "password": ENV["password"],
        "project_name": user,
        "user_domain_name": "Default",
        "project_domain_name": "Default",
    }


def sign_in(user: str) -> Any:
    return session.Session(identity.V3Password(IDENTITY, **password_of(user)))


def create(caller: Any, url: str, kind: str, /, **fields: Any) -> Any:
    return caller.post(f"{url}/{kind}s", json={kind: fields}).json()[kind]


def role_id(admin: Any, name: str) -> Any:
    return admin.get(f"{IDENTITY}/roles?name={name}").json()["roles"][0]["id"]


def register(admin: Any, name: str) -> None:
    kind, path = CATALOG[name]
    service = create(admin, IDENTITY, "service", name=name, type=kind)["id"]
    for interface in ("public", "internal"):
        url = ENV[name] + path
        create(
            admin, IDENTITY, "endpoint", service_id=service, interface=interface, url=url, region_id=REGION
        )


def keystone(admin: Any, _url: str) -> None:
    project = create(admin, IDENTITY, "project", name="demo", domain_id="default")["id"]
    user = create(admin, IDENTITY, "user", name="demo", domain_id="default", password=ENV["password"])["id"]
    create(admin, IDENTITY, "role", name="load-balancer_member")
    for role in ("member", "load-balancer_member"):
        admin.put(f"{IDENTITY}/projects/{project}/users/{user}/roles/{role_id(admin, role)}")
    made = create(sign_in("demo"), f"{IDENTITY}/users/{user}", "application_credential", name="lab")
    credential = {"application_credential_id": made["id"], "application_credential_secret": made["secret"]}

    def cloud(auth: dict[str, str], **settings: str) -> dict[str, Any]:
        common = {"region_name": REGION, "interface": "public", "identity_api_version": 3}
        return {"auth": {"auth_url": IDENTITY, **auth}, **common, **settings}

    clouds = {
        "admin": cloud(password_of("admin")),
        "demo": cloud(password_of("demo")),
        "demo-appcred": cloud(credential, auth_type="v3applicationcredential"),
    }
    Path("clouds.yaml").write_text(json.dumps({"clouds": clouds}, indent=2))


def neutron(admin: Any, url: str) -> None:
    external = {
        "router:external": True,
        "provider:network_type": "flat",
        "provider:physical_network": "public",
    }
    network = create(admin, f"{url}/v2.0", "network", name="public", **external)["id"]
    addresses = {"ip_version": 4, "cidr": "203.0.113.0/27", "enable_dhcp": False}
    create(admin, f"{url}/v2.0", "subnet", name="public", network_id=network, **addresses)


def nova(admin: Any, url: str) -> None:
    create(admin, f"{url}/v2.1", "flavor", id="1", name="m1.small", vcpus=2, ram=2048, disk=10)


def glance(admin: Any, url: str) -> None:
    formats = {"disk_format": "raw", "container_format": "bare"}
    fields = {"name": "tiny", "visibility": "public", "os_distro": "fedora-coreos", **formats}
    image = admin.post(f"{url}/v2/images", json=fields).json()
    admin.put(url + image["file"], data=bytes(1024), headers={"Content-Type": "application/octet-stream"})


def magnum(admin: Any, url: str) -> None:
    domain = create(admin, IDENTITY, "domain", name="magnum")["id"]
    admin.put(f"{IDENTITY}/domains/{domain}/users/{admin.get_user_id()}/roles/{role_id(admin, 'admin')}")
    # A template is checked against Nova, Neutron and Glance.
    if Path("nova/seeded").exists():
        template = {
            "name": "k8s",
            "coe": "kubernetes",
            "image_id": "tiny",
            "external_network_id": "public",
            "flavor_id": "m1.small",
            "master_flavor_id": "m1.small",
            "public": True,
        }
        admin.post(f"{url}/v1/clustertemplates", json=template)


def ironic(admin: Any, url: str) -> None:
    node = {"name": "node-0", "driver": "fake-hardware"}
    admin.post(f"{url}/v1/nodes", json=node, headers={"X-OpenStack-Ironic-API-Version": "1.65"})


RECORDS = {add.__name__: add for add in (keystone, neutron, nova, glance, magnum, ironic)}


def seed(name: str) -> None:
    admin = sign_in("admin")
    if name in CATALOG:
        register(admin, name)
    if name in RECORDS:
        RECORDS[name](admin, ENV[name])


if __name__ == "__main__":
    loopback.confine()
    seed(sys.argv[1])
