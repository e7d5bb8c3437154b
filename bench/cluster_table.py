"""Times `trawl explore` on MPI ranks beside one process, and what a checkpoint costs."""

import argparse
import json
import os
import re
import shlex
import tempfile
from pathlib import Path

from explore_table import fastest_in_turns, run
from timed_run import timed_run

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = [
    [str(ROOT / "data/kanban.pnml"), *(f"--set=cards{cell}=8" for cell in range(1, 5))],
    [str(ROOT / "data/insulin-pump.cpn"), "--set=hours=70"],
]


def ranks_row(explore: list[str], ranks: int, repeats: int) -> str:
    launcher = ["mpirun", "-n", str(ranks)] + (["--allow-run-as-root"] if os.geteuid() == 0 else [])
    alone, shared = fastest_in_turns(
        [[*explore, "--threads", str(ranks)], [*launcher, *explore, "--threads", "1"]], repeats
    )
    found = json.loads(shared.output)
    if found["edges"] != json.loads(alone.output)["edges"]:
        raise SystemExit(f"the counts differ: {shlex.join(explore)}")
    return (
        f"{found['states']:,} | {found['edges']:,} | {alone.seconds:.2f} | {shared.seconds:.2f} "
        f"| {shared.seconds / alone.seconds:.2f} | {found['bytes_sent'] / found['edges']:.1f} "
        f"| {max(found['states_by_rank']) * ranks / found['states']:.2f}"
    )


def checkpoint_row(explore: list[str]) -> str:
    """Stops just before the end, so that nearly all states are saved and read again."""
    whole = run(explore)
    states = json.loads(whole.output)["states"]
    with tempfile.TemporaryDirectory() as folder:
        saving = [*explore, "--checkpoint", folder]
        stopped = timed_run([*saving, "--max-states", str(states * 99 // 100)])
        save = float(re.findall(r"\(([\d.]+) s\)", stopped.errors)[-1])
        size = sum(file.stat().st_size for file in Path(folder).iterdir())
        resumed = run(saving)
    return f"{whole.seconds:.2f} | {save:.2f} | {resumed.seconds:.2f} | {size / states:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=shlex.split, help="each with its options")
    parser.add_argument("--trawl", default=str(ROOT / "build/trawl"))
    parser.add_argument("--ranks", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    parser.add_argument("--checkpoints", action="store_true", help="time these instead of ranks")
    options = parser.parse_args()
    columns = (
        ["explore s", "save s", "resume s", "bytes a state"]
        if options.checkpoints
        else ["states", "edges", "threads s", "ranks s", "ratio", "bytes an edge", "fullest rank"]
    )
    print(f"| model | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for model in options.models or EXAMPLES:
        explore = [options.trawl, "explore", *model, "--json"]
        row = (
            checkpoint_row(explore)
            if options.checkpoints
            else ranks_row(explore, options.ranks, options.repeats)
        )
        print(f"| {Path(model[0]).stem} | {row} |", flush=True)


if __name__ == "__main__":
    main()
