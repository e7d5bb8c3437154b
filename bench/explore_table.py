"""Times `trawl explore` beside a peer on PNML nets, whole process, and prints a Markdown table."""

import argparse
import json
import math
import os
import shlex
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from timed_run import Run, timed_run

LTSMIN = "pnml2lts-mc --strategy=bfs --state=tree --ratio=1 --size={log2} --threads={threads} {net}"
GENERATED = {"kanban": 6, "philosophers": 14, "mutex": 19, "pipeline": 23, "counter": 20, "rings": 2}


def run(command: list[str]) -> Run:
    done = timed_run(command)
    if done.status != 0:
        sys.exit(f"failed: {shlex.join(command)}\n{done.errors}")
    return done


def fastest_in_turns(commands: list[list[str]], repeats: int) -> list[Run]:
    """Taking turns lets a noisy moment hit all commands alike."""
    fastest = [run(command) for command in commands]
    for _ in range(repeats - 1):
        for i, command in enumerate(commands):
            again = run(command)
            if again.seconds < fastest[i].seconds:
                fastest[i] = again
    return fastest


def generate(make_net: Path, folder: Path, sizes: dict[str, int] = GENERATED) -> list[Path]:
    nets = [folder / f"{family}-{size}.pnml" for family, size in sizes.items()]
    for net, (family, size) in zip(nets, sizes.items()):
        net.write_text(run([str(make_net), family, str(size)]).output)
    return nets


def print_table(nets: list[Path], options: argparse.Namespace) -> None:
    def explore(net: Path, threads: int) -> list[str]:
        return [str(options.trawl), "explore", str(net), "--json", "--threads", str(threads)]

    print("| net | states | trawl s | peer s | times as fast | trawl MB | peer MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    speedups, shares = [], []
    for net in nets:
        own_command = explore(net, options.threads)
        states = json.loads(run(own_command).output)["states"]
        fields = {"net": net, "threads": options.threads, "log2": math.ceil(math.log2(states)) + 1}
        peer_command = [word.format(**fields) for word in shlex.split(options.peer)]
        own, peer = fastest_in_turns([own_command, peer_command or explore(net, 1)], options.repeats)
        speedups.append(peer.seconds / own.seconds)
        shares.append(own.megabytes / peer.megabytes)
        print(
            f"| {net.stem} | {states:,} | {own.seconds:.3f} | {peer.seconds:.3f} "
            f"| {speedups[-1]:.2f} | {own.megabytes:.0f} | {peer.megabytes:.0f} |",
            flush=True,
        )
    print(
        f"\nGeometric means: {statistics.geometric_mean(speedups):.2f} times as fast, in "
        f"{statistics.geometric_mean(shares):.2f} times the memory. "
        f"Peer: {options.peer or 'trawl on one thread'}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("nets", nargs="*", type=Path, help="default: generated nets")
    parser.add_argument("--trawl", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    parser.add_argument(
        "--peer",
        default=LTSMIN if shutil.which("pnml2lts-mc") else "",
        help="a command, with {net}, {threads} and {log2} (of twice the states) filled in; "
        "default: LTSmin if it is on PATH, else trawl on one thread",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        nets = options.nets or generate(options.trawl.with_name("make_net"), Path(folder))
        print_table(nets, options)


if __name__ == "__main__":
    main()
