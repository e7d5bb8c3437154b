"""Gives a chart to the program whose path is in the variable TRAWL_PROGRAM."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

from qt_chart import Event

PROGRAM = os.environ.get("TRAWL_PROGRAM", Path(__file__).parents[2] / "build/trawl")
Json = dict[str, Any]


def parts_of(state: str) -> frozenset[str]:
    """The active states and the variables in trawl's name for a state, as QtChart gives them."""
    unquoted = re.sub(r'"[^"]*"', '""', state)
    return frozenset(part for part in unquoted.split(", ") if re.fullmatch(r"\w+(=-?\d+)?", part))


class TrawlChart:
    def __init__(self, text: str, inputs: list[Event], folder: Path):
        self.chart = folder / "chart.scxml"
        self.chart.write_text(text)
        self.suite = folder / "suite.jsonl"
        names = sorted({event.name for event in inputs})
        self.options = ["--json", "--threads", "1", "--set", "_inputs=" + ",".join(names)]
        for name in names:
            if values := [event.data for event in inputs if event.name == name and event.data]:
                self.options += ["--data", f"{name}={json.dumps(values)}"]

    def run(self, command: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        line = [PROGRAM, command, self.chart, *arguments, *self.options]
        return subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def replay(self, tests: list[Json]) -> list[Json]:
        self.suite.write_text("".join(json.dumps(test) + "\n" for test in tests))
        replayed = self.run("replay", self.suite, "--paths")
        assert replayed.returncode in (0, 1), replayed.stderr
        return json.loads(replayed.stdout)["results"]

    def tests(self, *options: str) -> list[Json]:
        """Gives no tests if a limit stops the search."""
        self.suite.write_text("")
        made = self.run("tests", "-o", self.suite, *options)
        assert made.returncode in (0, 3), made.stderr
        return [json.loads(line) for line in self.suite.read_text().splitlines()]
