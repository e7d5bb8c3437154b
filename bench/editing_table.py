"""Times diff and convert beside exploring the same models, and prints a Markdown table."""

import argparse
import tempfile
from pathlib import Path

from timed_run import timed_run

DATA = Path(__file__).resolve().parent.parent / "data"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trawl", default="build/trawl")
    parser.add_argument("--hours", type=int, nargs="+", default=[19, 42], help="of the pump")
    parser.add_argument("pair", nargs="*", help="two further models to compare")
    options = parser.parse_args()

    def best(*words: object) -> float:
        runs = [timed_run([options.trawl, *map(str, words)]) for _ in range(5)]
        if runs[0].status > 1:
            raise SystemExit(runs[0].errors)
        return min(run.seconds for run in runs)

    print("| job | s | exploring one, s | ratio |\n|---|--:|--:|--:|")

    def row(job: str, seconds: float, baseline: float) -> None:
        print(f"| {job} | {seconds:.3f} | {baseline:.3f} | {seconds / baseline:.1f} |", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        old, new, drawn = (Path(folder) / name for name in ("old.cnet", "new.cnet", "drawn.cpn"))
        small = best("explore", DATA / "insulin-pump.cpn")
        row("the pump to `.cnet`", best("convert", DATA / "insulin-pump.cpn", "-o", old), small)
        row("and back", best("convert", old, "-o", drawn), small)
        new.write_text(old.read_text().replace("u <= dose_limit", "u < dose_limit"))
        for hours in options.hours:
            size = ("--set", f"hours={hours}")
            compared = best("diff", old, new, *size)
            row(f"`diff` of two pumps, {hours} hours", compared, best("explore", old, *size))
    if options.pair:
        row("`diff` of the pair", best("diff", *options.pair), best("explore", options.pair[0]))


if __name__ == "__main__":
    main()
