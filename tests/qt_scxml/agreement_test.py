"""Random charts take the same steps in trawl and in Qt SCXML.

TRAWL_SEEDS=100:400 tries the charts of other seeds.
"""

import os
import random
from pathlib import Path

import pytest
from qt_chart import QtChart
from random_chart import INPUTS, RandomChart
from trawl_chart import Json, TrawlChart, parts_of

SEEDS = range(*map(int, os.environ.get("TRAWL_SEEDS", "0:24").split(":")))
each_kind = pytest.mark.parametrize("timed", [False, True], ids=["untimed", "timed"])
States = list[frozenset[str]]


def random_runs_of_qt(text: str, seed: int) -> list[tuple[Json, States]]:
    """Each run as a test, with the states that it passes."""
    draw = random.Random(seed)
    runs = []
    for _ in range(3):
        qt = QtChart(text)
        steps: list[Json] = []
        states = [qt.state()]
        while len(states) < 20 and len(steps) < 50 and len(qt.pending()) < 12:
            timers = qt.pending()
            left = timers[0].deadline - qt.now() if timers else 0
            if timers and draw.random() < 0.4:
                wait, name = left, timers[0].event.name
                qt.wait(wait)
                output: str | None = qt.expire()
            else:
                event = draw.choice(INPUTS)
                wait, name = min(draw.choice([0, 0, 1, 9, 10, 20, 990]), left), str(event)
                qt.wait(wait)
                output = qt.send(event)
            if output is None:
                steps.append({"wait": wait, "input": name, "refused": True})
            else:
                steps.append({"wait": wait, "input": name, "output": output})
                states.append(qt.state())
        runs.append(({"start_output": qt.start_output, "steps": steps}, states))
    return runs


def pass_on_qt(text: str, test: Json) -> States:
    """Gives the states that the test passes."""
    inputs = {str(event): event for event in INPUTS}
    qt = QtChart(text)
    assert qt.start_output == test.get("start_output", "")
    states = [qt.state()]
    for step in test["steps"]:
        qt.wait(step.get("wait", 0))
        if step["input"] in inputs:
            assert qt.send(inputs[step["input"]]) == step["output"]
        else:
            assert qt.pending()[0].event.name == step["input"]
            assert qt.expire() == step["output"]
        states.append(qt.state())
        assert states[-1] == parts_of(step["state"])
    return states


@each_kind
@pytest.mark.parametrize("seed", SEEDS)
def test_trawl_replays_runs_of_qt(seed: int, timed: bool, tmp_path: Path) -> None:
    text = RandomChart(seed, size=6 + seed % 5 * 6, timed=timed).text
    runs = random_runs_of_qt(text, seed)
    results = TrawlChart(text, INPUTS, tmp_path).replay([test for test, _ in runs])
    for (test, states), result in zip(runs, results, strict=True):
        assert result["verdict"] == "SUCCESS", test["steps"][result["steps_passed"]]
        assert [parts_of(name) for name in result["path"]] == states


@each_kind
@pytest.mark.parametrize("seed", SEEDS)
def test_qt_passes_runs_of_trawl(seed: int, timed: bool, tmp_path: Path) -> None:
    text = RandomChart(f"other {seed}", size=6 + seed % 5 * 6, timed=timed).text
    trawl = TrawlChart(text, INPUTS, tmp_path)
    # A long run of some charts passes trawl's limit on pending sends.
    for length in (12, 6, 3, 1):
        if tests := trawl.tests("--criterion=io-traces", "--simulate=3", f"--max-length={length}"):
            break
    assert tests
    for test in tests:
        pass_on_qt(text, test)


@each_kind
@pytest.mark.parametrize("seed", SEEDS[::3])
def test_a_tour_of_the_edges_finds_the_states_of_qt(seed: int, timed: bool, tmp_path: Path) -> None:
    for attempt in range(50):
        text = RandomChart(f"{seed} {attempt}", size=4 + seed % 2 * 4, timed=timed).text
        runs = random_runs_of_qt(text, seed)
        visited = {state for _, states in runs for state in states}
        trawl = TrawlChart(text, INPUTS, tmp_path)
        if len(visited) > 2 and (tests := trawl.tests("--criterion=edges", "--max-states=100")):
            break
    else:
        pytest.fail("no chart is small enough")
    assert visited <= {state for test in tests for state in pass_on_qt(text, test)}
