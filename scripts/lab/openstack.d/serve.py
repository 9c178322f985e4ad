"""`serve.py NAME SETTINGS` runs one service, from the lab's folder.

A service's API and its workers share one process, because oslo.messaging's fake transport is in memory.
Imports are inside the functions: they must follow eventlet's patching, and services clash in one process.
"""

import functools
import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import loopback

ENV = os.environ


def open_database(path: str) -> bool:
    """True the first time. WAL lets a reader in while a write is open, which the services expect."""
    new = not Path(path).exists()
    with closing(sqlite3.connect(path)) as database:
        database.execute("pragma journal_mode=wal")
    return new


def keystone(settings: str, new: bool) -> Any:
    from cryptography.fernet import Fernet
    from keystone.server import wsgi

    if new:
        keys = Path("keystone/keys")
        keys.mkdir(0o700, exist_ok=True)
        for name in ("0", "1"):
            (keys / name).write_bytes(Fernet.generate_key())
        manage = [sys.executable, "-W", "ignore", "/usr/bin/keystone-manage", "--config-file", settings]
        urls = [f"--bootstrap-{side}-url={ENV['keystone']}/v3" for side in ("public", "internal", "admin")]
        subprocess.run([*manage, "db_sync"], check=True)
        subprocess.run(
            [*manage, "bootstrap", "--bootstrap-region-id=RegionOne", *urls],
            check=True,
            env={**ENV, "OS_BOOTSTRAP_PASSWORD": ENV["password"]},
        )
    return wsgi.initialize_public_application()


def neutron(_settings: str, new: bool) -> Any:
    from neutron import server
    from neutron.common import config
    from neutron.db.migration.models import head
    from neutron_lib.callbacks import events, registry, resources
    from neutron_lib.db import api
    from neutron_lib.plugins import directory

    server._init_configuration()
    from neutron.tests.unit.plugins.ml2.drivers import mechanism_test

    # Its assertions hold only in Neutron's unit tests.
    mechanism_test.TestMechanismDriver._check_port_context = lambda *_: None
    # The migrations are written for MySQL.
    if new:
        head.get_metadata().create_all(api.get_context_manager().writer.get_engine())
    application = config.load_paste_app("neutron")

    # The L3 agent's job, which CAPO waits for.
    def report_status(_resource: str, _event: str, _trigger: Any, payload: Any) -> None:
        status = "ACTIVE" if payload.latest_state.get("port_id") else "DOWN"
        routers = directory.get_plugin("L3_ROUTER_NAT")
        routers.update_floatingip_status(payload.context, payload.resource_id, status)

    for event in (events.AFTER_CREATE, events.AFTER_UPDATE):
        registry.subscribe(report_status, resources.FLOATING_IP, event)
    return application


def placement(settings: str, _new: bool) -> Any:
    from placement import wsgi

    wsgi._get_config_files = lambda: [settings]
    return wsgi.init_application()


def nova(_settings: str, new: bool) -> Any:
    from nova import config, context, objects, service

    objects.register_all()
    from nova.cmd import manage
    from nova.db import migration
    from oslo_log import log
    from paste import deploy

    config.parse_args(sys.argv)
    log.setup(config.CONF, "nova")
    if new:
        open_database("nova/api.db")
        open_database("nova/cell0.db")
        migration.db_sync(database="api")
        manage.CellV2Commands().map_cell0(f"sqlite:///{ENV['dir']}/nova/cell0.db?timeout=20")
        manage.CellV2Commands().create_cell(name="cell1")
        manage.DbCommands().sync()
    pipelines = f"config:{ENV['share']}/usr/share/nova-common/api-paste.ini"
    application = deploy.loadapp(pipelines, name="osapi_compute")
    # nova-compute needs Placement in the catalog.
    while not Path("placement/seeded").exists():
        time.sleep(0.2)
    for worker in ("conductor", "scheduler", "compute"):
        service.Service.create(binary=f"nova-{worker}", topic=worker).start()
    objects.host_mapping.discover_hosts(context.get_admin_context(), by_service=True)
    return application


def glance(settings: str, new: bool) -> Any:
    from glance.common import wsgi_app

    wsgi_app._get_config_files = lambda: [settings]
    application = wsgi_app.init_app()
    if new:
        from glance.db.sqlalchemy import api, models

        models.register_models(api.get_engine())
    return application


def cinder(_settings: str, new: bool) -> Any:
    from cinder import objects

    objects.register_all()
    from cinder import service
    from cinder.db import migration
    from cinder.wsgi import wsgi

    wsgi.CONF(sys.argv[1:], project="cinder")
    if new:
        migration.db_sync()
    application = wsgi.initialize_application()
    service.Service.create(binary="cinder-volume", host="lab@fake", service_name="fake").start()
    service.Service.create(binary="cinder-scheduler").start()
    return application


def octavia(_settings: str, new: bool) -> Any:
    from octavia.api import app

    application = app.setup_app()
    from octavia.controller.queue.v2 import consumer
    from octavia.db import api, models
    from octavia_lib.common import constants

    # The migrations are written for MySQL. Instead, every table of names gets every name Octavia knows.
    if new:
        models.Quotas.metadata.create_all(api.get_engine())
        known = (*vars(app.constants).values(), *vars(constants).values())
        names = {name for name in known if isinstance(name, str)}
        for table in models.Quotas.metadata.tables.values():
            if set(table.c.keys()) <= {"name", "description"}:
                api.get_engine().execute(table.insert(), [{"name": name} for name in names])
        request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=lab"]
        files = ["-keyout", "octavia/ca.key", "-out", "octavia/ca.pem"]
        subprocess.run([*request, "-days", "3650", *files], check=True, capture_output=True)
    consumer.ConsumerService(0, app.CONF).run()
    return application


def magnum(_settings: str, new: bool) -> Any:
    from magnum.api import app
    from magnum.db.sqlalchemy import api, models

    application = app.build_wsgi_app()
    if new:
        models.Base.metadata.create_all(api.get_engine())
    from magnum.common import keystone, rpc_service
    from magnum.conductor.handlers import cluster_conductor

    # Magnum signs in to Keystone several times in each request, only to learn this id again.
    client = keystone.KeystoneClientV3
    look_up = client.trustee_domain_id.fget
    remembered = functools.cache(lambda: look_up(client(None)))
    client.trustee_domain_id = property(lambda _: remembered())

    # There is no Heat, so a new cluster ends in CREATE_FAILED.
    handlers = [cluster_conductor.Handler()]
    rpc_service.Service.create(app.CONF.conductor.topic, "lab", handlers, "conductor").start()
    return application


def ironic(_settings: str, new: bool) -> Any:
    from ironic.api import app
    from ironic.common import rpc_service, service
    from ironic.db import migration

    service.prepare_service("ironic", sys.argv)
    if new:
        migration.create_schema()
    rpc_service.RPCService("lab", "ironic.conductor.manager", "ConductorManager").start()
    return app.VersionSelectorApplication()


# Each makes the schema if it is new, starts the workers and returns the WSGI application.
SERVICES: dict[str, Callable[[str, bool], Any]] = {
    start.__name__: start
    for start in (keystone, neutron, placement, nova, glance, cinder, octavia, magnum, ironic)
}


def serve(name: str, settings: str) -> None:
    ENV["EVENTLET_NO_GREENDNS"] = "yes"
    import eventlet

    eventlet.monkey_patch()
    import eventlet.wsgi

    sys.argv = [name, "--config-file", settings]
    application = SERVICES[name](settings, open_database(f"{name}/main.db"))
    turn = eventlet.Semaphore()

    # SQLite has one writer.
    def one_at_a_time(environ: Any, start_response: Any) -> Any:
        with turn:
            return application(environ, start_response)

    port = int(ENV[name].rsplit(":", 1)[1])
    listener = eventlet.listen(("127.0.0.1", port), reuse_port=False)
    Path(name, "ready").touch()
    eventlet.wsgi.server(listener, one_at_a_time)


if __name__ == "__main__":
    loopback.confine()
    serve(*sys.argv[1:])
