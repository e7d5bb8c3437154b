"""Measures `trawl run` through an interface, and prints the table of docs/interfaces.md."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "data"
CORPUS = Path(os.environ.get("TRAWL_CORPUS", ROOT.parent / "shared/corpus"))
SYRINGE = CORPUS / "cpn/selabhvl__cpnmcdctesting/T34PIMwithZ_1.cpn"
MODELS: dict[str, list[object]] = {
    "pump": [DATA / "pump/pump.cpn"],
    "syringe": [SYRINGE, "--setup", DATA / "syringe/syringe.trawl.toml"],
    "redis": [DATA / "redis/redis.cnet"],
}
STEPS = {"pump": 1_000_000, "syringe": 100_000, "redis": 100_000}


def run(device: str, script: list[str], *options: object) -> dict[str, Any]:
    """The result, with the seconds of `wall` time and of trawl's `own` processor time."""
    adapter = shlex.join([sys.executable, "-B", str(DATA / device / script[0]), *script[1:]])
    command = [ROOT / "build/trawl", "run", *MODELS[device], "--adapter", adapter, "--json", *options]
    start = time.monotonic()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as trawl:
        assert trawl.stdout
        result: dict[str, Any] = json.load(trawl.stdout)
        # Only before it is reaped can its time be told from the adapter's.
        os.waitid(os.P_PID, trawl.pid, os.WEXITED | os.WNOWAIT)
        ticks = int(Path(f"/proc/{trawl.pid}/stat").read_text().split()[13])
    return result | {"wall": time.monotonic() - start, "own": ticks / os.sysconf("SC_CLK_TCK")}


def alone(device: str) -> float:
    """The microseconds a step takes without an adapter."""
    command = [ROOT / "build/trawl", "run", *MODELS[device], "--tests", 1000]
    start = time.monotonic()
    subprocess.run(list(map(str, command)), capture_output=True, check=True)
    return 10 * (time.monotonic() - start)


def correct(device: str, steps: int) -> None:
    result = run(device, ["adapter.py"], "--tests", steps // 100)
    cells = [f"{result[key]:,}" for key in ("steps", "failed", "inconclusive")]
    own = 1e6 * result["own"] / result["steps"]
    print("|", " | ".join([device, *cells, f"{alone(device):.0f} µs", f"{own:.0f} µs"]), "|")


def faults(device: str, seed: int) -> None:
    listing = [sys.executable, "-B", str(DATA / device / "faults.py")]
    for fault in subprocess.check_output(listing, text=True).split():
        options = ["--seed", seed, "--max-failures", 1]
        bare = run(device, ["faults.py", fault], *options, "--shrink-runs", 0)
        if not bare["failed"]:
            print(f"| {fault} | missed | | | |", flush=True)
            continue
        shrunk = run(device, ["faults.py", fault], *options)
        wall, own = (max(0, shrunk[kind] - bare[kind]) for kind in ("wall", "own"))
        length = shrunk["failures"][0]["shrunk_steps"]
        print(f"| {fault} | {bare['steps']:,} | {length} | {wall:.2f} s | {own:.2f} s |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["correct", "faults"])
    parser.add_argument("device", choices=MODELS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int)
    options = parser.parse_args()
    if options.table == "correct":
        print("| system | steps | failed | inconclusive | a step alone | with the system |")
        correct(options.device, options.steps or STEPS[options.device])
    else:
        print("| fault | steps to find it | shrunk length | shrinking | trawl's share |")
        faults(options.device, options.seed)


if __name__ == "__main__":
    main()
