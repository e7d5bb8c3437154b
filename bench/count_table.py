"""Times the counting of place/transition nets beside GreatSPN's contest program, if that is on PATH."""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

from explore_table import generate
from timed_run import timed_run

GENERATED = {"kanban": 100, "philosophers": 1000, "mutex": 200, "pipeline": 200}


def time_greatspn(net: Path, folder: Path, limit: float) -> tuple[float, Decimal] | None:
    """With the options of its contest script. Converting and finding invariants are not timed."""
    model, timeout = str(folder / "model"), ["timeout", str(limit)]
    cores = str(len(os.sched_getaffinity(0)))
    for step in (
        ["GSOL", "-use-pnml-ids", str(net), "-export-greatspn", model],
        ["DSPN-Tool", "-nnv", "-load", model, "-pbasis", "-detect-exp", "-psfl", "-bnd"],
        ["DSPN-Tool", "-nnv", "-load", model, "-load-bnd", "-timeout", "5", "-ilp-bnd"],
    ):
        timed_run([*timeout, *step])
    race = ["-parallel-sp", cores, "3600", cores, "4096", "-parallel-vo", "6"]
    done = timed_run(["env", "MCC=1", *timeout, "RGMEDD5", model, "-h", "67108864", *race])
    counts = [line.split()[2] for line in done.output.splitlines() if "STATE_SPACE STATES" in line]
    return (done.seconds, Decimal(counts[0])) if counts else None


def print_table(nets: list[Path], trawl: str, limit: float) -> None:
    print("| net | states | trawl s | GreatSPN s | times as fast |\n|---|--:|--:|--:|--:|")
    speedups = []
    for net in nets:
        own = timed_run([trawl, "explore", str(net), "--json", "--time-limit", str(limit)])
        states = Decimal(json.loads(own.output)["states"]) if own.status == 0 else None
        with tempfile.TemporaryDirectory() as folder:
            peer = time_greatspn(net, Path(folder), limit) if shutil.which("RGMEDD5") else None
        cells = [f"{states:.1e}", f"{own.seconds:.2f}"] if states else ["", "-"]
        cells.append(f"{peer[0]:.2f}" if peer else "-")
        if states and peer:
            if abs(peer[1] / states - 1) > Decimal("1e-4"):
                sys.exit(f"{net}: trawl counts {states} states, and GreatSPN {peer[1]}")
            speedups.append(peer[0] / own.seconds)
        cells.append(f"{speedups[-1]:.1f}" if states and peer else "")
        name = net.parent.name if net.stem == "model" else net.stem
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    if speedups:
        mean = statistics.geometric_mean(speedups)
        print(f"\nOn the {len(speedups)} nets that both count: {mean:.1f} times as fast, as a geometric mean.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench count", description=__doc__)
    parser.add_argument("nets", nargs="*", type=Path, help="default: generated nets")
    parser.add_argument("--trawl", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--seconds", type=float, default=10, help="for each run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        nets = options.nets or generate(options.trawl.with_name("make_net"), Path(folder), GENERATED)
        print_table(nets, str(options.trawl), options.seconds)


if __name__ == "__main__":
    main()
