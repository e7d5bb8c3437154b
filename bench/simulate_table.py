"""Times replications on one and two threads, and prints a Markdown table.

The baseline is a run that lists all steps of each state, as one within a restriction does.
"""

import argparse
import json
import tempfile
from pathlib import Path

from timed_run import timed_run

DATA = Path(__file__).resolve().parent.parent / "data"
CROWD = """colset T = int timed
var n : T
place Jobs : T = List.tabulate ({jobs}, fn n => n)
transition Work; take Jobs n; put Jobs n @+ discrete (0, 9)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trawl", default="build/trawl")
    parser.add_argument("models", nargs="*", help="further models")
    options = parser.parse_args()

    def speed(model: Path, runs: int, steps: int, *more: str) -> float:
        words = ["simulate", str(model), "--json", "--no-breakpoints", f"--steps={steps}", *more]
        run = timed_run([options.trawl, *words, f"--replications={runs}"])
        if run.status != 0:
            raise SystemExit(run.errors)
        return int(json.loads(run.output)["steps"]) / run.seconds

    print("| model | steps a second | two threads | listing all steps |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        crowds = [Path(folder) / f"crowd_of_{jobs}.cnet" for jobs in (1_000, 10_000)]
        for crowd in crowds:
            crowd.write_text(CROWD.format(jobs=crowd.stem.split("_")[-1]))
        given = [Path(model) for model in options.models]
        for model in [DATA / "queue.cnet", DATA / "kanban.pnml", *crowds, *given]:
            turns = [
                [speed(model, 40, 60_000, f"--threads={threads}") for threads in (1, 2)]
                for _ in range(3)
            ]
            one, two = (max(speeds) for speeds in zip(*turns))
            steps = 100 if model in crowds else 50_000
            listing = speed(model, 1, steps, "--threads=1", "--constraint=true")
            print(f"| `{model.name}` | {one:,.0f} | ×{two / one:.2f} | {listing:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
