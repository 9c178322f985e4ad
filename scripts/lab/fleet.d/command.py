"""Fills a lab API server with Cluster API clusters on OpenStack. No controller may be running on it.

  fleet KUBECONFIG crds                          install CRDs whose schemas accept anything
  fleet KUBECONFIG crds --upstream DIR           install those in DIR/cluster-api/v1.12 and DIR/capo/v0.14
  fleet KUBECONFIG load 1000                     24 objects a cluster, 10 clusters a namespace; repeatable
  fleet KUBECONFIG churn --rate 50 --seconds 60  workers of ready clusters go NotReady and recover

Every 20th cluster is stuck, and its annotation `fleet/stuck-in` names the stage. Conditions are dated two
hours back, but the API server sets creationTimestamp itself, so a clock that starts at creation starts at
the load. Every cluster has 10 Machines, although a real one that is stuck in `network` has none. There are
no MachineSets or OpenStackServers.

1,000 clusters take about 5 minutes on two idle cores, and 7 GB in the API server. The kubeconfig must be
like that of `kube up`: a token and a certificate-authority file.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import crds
from api import API_VERSIONS, Api, collection
from clusters import CONTROL_PLANE_REPLICAS, MACHINES, Cluster
from conditions import HEALTHY, NODE_CONDITIONS, conditions

THREADS = 4


def load(api: Api, count: int) -> None:
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(lambda index: Cluster(index).create(api), range(count)))


def churn(api: Api, rate: float, seconds: float) -> int:
    """Sends up to rate * seconds status updates, in pairs that leave the fleet healthy. Returns how many."""
    total = len(api.call("GET", f"/apis/{API_VERSIONS['Cluster']}/clusters")["items"])
    ready = [cluster for cluster in map(Cluster, range(total)) if not cluster.stuck_in]
    if not ready:
        raise SystemExit("no clusters: run `load` first")
    start = time.monotonic()

    def fail_and_recover(turn: int) -> int:
        if time.monotonic() > start + seconds:
            return 0
        lap, position = divmod(turn, len(ready))
        cluster = ready[position]
        worker = cluster.machine_name(CONTROL_PLANE_REPLICAS + lap % (MACHINES - CONTROL_PLANE_REPLICAS))
        path = f"{collection('Machine', cluster.namespace)}/{worker}/status?fieldManager=manager"
        for half, failing in enumerate((NODE_CONDITIONS, "")):
            due = start + (2 * turn + half) / rate
            time.sleep(max(0.0, due - time.monotonic()))
            changed = conditions(HEALTHY["Machine"], failing, "Kubelet stopped posting node status.", age=0)
            api.call("PATCH", path, {"status": {"conditions": changed}}, "merge-patch+json")
        return 2

    with ThreadPoolExecutor(THREADS) as pool:
        return sum(pool.map(fail_and_recover, range(int(rate * seconds / 2))))


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/lab/fleet", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kubeconfig", type=Path)
    verbs = parser.add_subparsers(dest="verb", required=True)
    verbs.add_parser("crds").add_argument("--upstream", type=Path, metavar="DIR")
    verbs.add_parser("load").add_argument("clusters", type=int)
    churn_parser = verbs.add_parser("churn")
    churn_parser.add_argument("--rate", type=float, default=50, help="status updates a second")
    churn_parser.add_argument("--seconds", type=float, default=60)
    return parser.parse_args()


def main() -> None:
    args = arguments()
    api, start = Api(args.kubeconfig), time.monotonic()
    if args.verb == "crds":
        definitions = crds.upstream(args.upstream) if args.upstream else crds.minimal()
        crds.install(api, definitions)
        done = f"{len(definitions)} {'upstream' if args.upstream else 'minimal'} CRDs"
    elif args.verb == "load":
        load(api, args.clusters)
        done = f"{args.clusters} clusters"
    else:
        done = f"{churn(api, args.rate, args.seconds)} updates"
    print(f"{done} in {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    main()
