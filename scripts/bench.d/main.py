"""Measures stagewatch and prints tables. All parts take about an hour, and 12 GB of memory."""

import argparse
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import cloud
import cost
import history
import rules
import soak
import worst_day
from fleet import Fleet

PARTS = ["cost", "waiting", "growth", "quotas", "worst-day", "rules", "history", "gather", "soak"]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--peer", type=Path, help="the binary of kube-state-metrics")
    parser.add_argument("--peer-config", type=Path, help="its custom resource configuration")
    parser.add_argument("--upstream-crds", type=Path, help="a folder for `scripts/lab/fleet crds --upstream`")
    parser.add_argument("--minutes", type=int, default=20, help="the length of the soak")
    parser.add_argument("--kubeconfig", type=Path, help="of a lab that has the fleet. The soak writes to it")
    args = parser.parse_args()
    if bool(args.peer) != bool(args.peer_config):
        parser.error("give --peer and --peer-config together")
    for path in (args.peer, args.peer_config, args.kubeconfig):
        if path and not path.is_file():
            parser.error(f"there is no {path}")
    return args


def main() -> None:
    args = arguments()
    models = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line]
    print(f"{os.cpu_count()} cores:{models[0].partition(':')[2] if models else ''}")
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if "quotas" in args.parts:
            cloud.measure(scratch)
        if "growth" in args.parts:
            with Fleet.start(scratch / "small", 100, args.upstream_crds) as small:
                at_100 = cost.of_stagewatch(small, 100)
                cost.in_process(small, scratch)
        if "worst-day" in args.parts:
            worst_day.measure()
        if "rules" in args.parts:
            rules.measure(scratch)
        if set(args.parts) <= {"quotas", "worst-day", "rules"}:
            return
        if args.kubeconfig:
            fleet = Fleet(args.kubeconfig.resolve())
        else:
            fleet = stack.enter_context(Fleet.start(scratch / "large", 1000, args.upstream_crds))
        if "cost" in args.parts or "growth" in args.parts:
            at_1000 = cost.of_stagewatch(fleet, 1000)
            if "growth" in args.parts:
                cost.print_growth("With an API server", {100: at_100, 1000: at_1000})
        if "cost" in args.parts:
            cost.compare(fleet, at_1000, args.peer, args.peer_config)
        if "waiting" in args.parts:
            cost.responsiveness(fleet, scratch)
        if "history" in args.parts:
            history.measure(fleet, scratch)
        if "gather" in args.parts:
            worst_day.gather(fleet, scratch)
        if "soak" in args.parts:
            soak.measure(fleet, scratch, args.minutes)


if __name__ == "__main__":
    main()
