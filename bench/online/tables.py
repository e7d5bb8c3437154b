"""Measures `trawl run`, and prints the Markdown tables of docs/adapters.md."""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
POSIX = ROOT / "data/posix"
MODEL = [str(POSIX / "posix.cpn"), "--inputs", "sys_*", "--outputs", "Return,Fail"]
ADAPTER = [sys.executable, "-B", str(POSIX / "adapter.py")]
FAULTS = [sys.executable, "-B", str(POSIX / "faults.py")]
CAMPAIGNS = [(1000, 20), (250, 80), (100, 200)]
WATCHED = [
    "ltl G (fired(sys_open) -> !fired(sys_close) W fired(Return, Fail))",
    "ctl AG (Called -> !Idle)",
    "ltl G (fired(Fail) -> X !fired(Return))",
]


def trawl(*arguments: object) -> Any:
    command = [str(ROOT / "build/trawl"), *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def pipe_in_turns(messages: Path) -> None:
    with subprocess.Popen(ADAPTER, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as adapter:
        assert adapter.stdin and adapter.stdout
        for line in messages.read_bytes().splitlines(keepends=True):
            adapter.stdin.write(line)
            adapter.stdin.flush()
            adapter.stdout.readline()


def speed(scratch: Path) -> None:
    heading("campaign", "trawl", "piped in turns", "ratio", "piped at once", "ratio")
    messages = scratch / "messages"
    for tests, steps in CAMPAIGNS:
        run = ["run", *MODEL, "--tests", tests, "--steps", steps, "--adapter"]
        if trawl(*run, f"tee {shlex.quote(str(messages))} | {shlex.join(ADAPTER)}")["failed"]:
            sys.exit("the campaign fails")
        ways: list[Callable[[], object]] = [
            lambda: trawl(*run, shlex.join(ADAPTER)),
            lambda: pipe_in_turns(messages),
            lambda: subprocess.run(ADAPTER, input=messages.read_bytes(), capture_output=True),
        ]
        rounds = [[seconds(way) for way in ways] for _ in range(4)]
        own, *others = [min(times[way] for times in rounds) for way in range(len(ways))]
        cells = [cell for other in others for cell in (f"{other:.2f} s", f"{own / other:.2f}")]
        row(f"{tests} x {steps}", f"{own:.2f} s", *cells)


def watching(scratch: Path) -> None:
    heading("requirements watched", "250 x 80 steps")
    path = scratch / "posix.requirements"
    run = ["run", *MODEL, "--tests", 250, "--steps", 80, "--adapter", shlex.join(ADAPTER)]
    for count in (0, 3, 60):
        path.write_text("".join(f"R{i}: {WATCHED[i % len(WATCHED)]}\n" for i in range(count)))
        result = trawl(*run, "--requirements", path)
        if result["failed"] or len(result["watched"]) != count:
            sys.exit("the requirements are violated, or not watched")
        best = min(seconds(lambda: trawl(*run, "--requirements", path)) for _ in range(4))
        row(count, f"{best:.2f} s")


def faults(scratch: Path) -> None:
    suite = scratch / "offline.jsonl"
    made = trawl("tests", *MODEL, "--set", "calls=2", "--criterion", "edges", "-o", suite)
    print(f"The offline suite has {made['tests']} tests.\n")
    ways = {
        "offline": ["--suite", suite],
        "on the fly": ["--tests", 250, "--steps", 80],
    }
    heading("fault", *ways)
    found: dict[str, set[str]] = {way: set() for way in ways}
    names = subprocess.check_output(FAULTS, text=True).split()

    def attempts(name: str) -> list[Any]:
        run = ["run", *MODEL, "--adapter", shlex.join([*FAULTS, name]), "--max-failures", 1]
        return [trawl(*run, *options) for options in ways.values()]

    with ThreadPoolExecutor(3) as pool:
        for name, results in zip(names, pool.map(attempts, names)):
            cells = []
            for way, result in zip(ways, results):
                if result["failed"]:
                    found[way].add(name)
                    cells.append(f"{result['steps']:,} ({result['failures'][0]['shrunk_steps']})")
                else:
                    cells.append("missed")
            row(name, *cells)
    row(f"found, of {len(names)}", *map(len, found.values()))
    print(f"\nBoth together find {len(set.union(*found.values()))}.")


def coverage(folder: Path) -> None:
    most, length = 1_000_000, 100
    heading("machine", "transitions", "default", "uniform", "ratio")
    ratios = []
    for model in sorted(folder.glob("*.dot")):
        run = ["run", model, "--coverage", 100, "--tests", most // length, "--steps", length]
        own, uniform = trawl(*run), trawl(*run, "--generator", "uniform", "--select", "any")
        # A walk that does not finish counts as if it had, and an unfinished default as no gain.
        ratios.append(own["steps"] / uniform["steps"] if own["coverage"] == 1 else 1)
        steps = [f"{'' if r['coverage'] == 1 else 'over '}{r['steps']}" for r in (own, uniform)]
        row(model.stem, own["behaviours"]["transitions"]["required"], *steps, f"{ratios[-1]:.3f}")
    print(f"\nThe median ratio of {len(ratios)} machines is {statistics.median(ratios):.3f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["speed", "watching", "faults", "coverage"])
    parser.add_argument("--machines", type=Path, default=ROOT / "data", help="a folder of .dot files")
    options = parser.parse_args()
    if options.table == "coverage":
        return coverage(options.machines)
    with tempfile.TemporaryDirectory() as scratch:
        {"speed": speed, "watching": watching, "faults": faults}[options.table](Path(scratch))


if __name__ == "__main__":
    main()
