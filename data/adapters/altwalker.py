"""Runs the Python tests of an AltWalker project as they are: `altwalker.py [FOLDER]`.

FOLDER, by default `tests`, has a `test.py` with a class for each model, and a method for each edge
and vertex. AltWalker itself is not needed.
"""

import contextlib
import importlib
import inspect
import json
import pathlib
import sys
import traceback
from typing import Any

Json = dict[str, Any]


def load_tests(folder: pathlib.Path) -> Any:
    """As a part of its package, so that it may import its neighbours."""
    sys.path.insert(0, str(folder.parent))
    return importlib.import_module(f"{folder.name}.test")


def as_graphwalker_gives(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


class Run:
    """One test, from setUpRun to tearDownRun."""

    def __init__(self, tests: Any) -> None:
        self.tests = tests
        self.models: dict[str, Any] = {}
        self.data: Json = {}
        self.written: Json = {}  # by the tests, since the last answer
        self.last_vertex: tuple[str, str] | None = None
        self.fixture(tests, "setUpRun")

    def call(self, function: Any, step: Json) -> None:
        before = dict(self.data)
        function(*(self.data, step)[: len(inspect.signature(function).parameters)])
        self.written |= {k: v for k, v in self.data.items() if k not in before or before[k] != v}

    def fixture(self, owner: Any, name: str, step: Json | None = None) -> None:
        if hasattr(owner, name):
            self.call(getattr(owner, name), {"type": "fixture", "name": name, "currentStep": step})

    def element(self, model: str, name: str | None, variables: Json) -> None:
        self.data |= {k: as_graphwalker_gives(v) for k, v in (variables | self.written).items()}
        if model not in self.models:
            self.models[model] = getattr(self.tests, model)()
            self.fixture(self.models[model], "setUpModel")
        if not name:
            return
        step = {"name": name, "modelName": model}
        self.fixture(self.tests, "beforeStep", step)
        self.fixture(self.models[model], "beforeStep", step)
        try:
            self.call(getattr(self.models[model], name), step)
        finally:
            self.fixture(self.models[model], "afterStep", step)
            self.fixture(self.tests, "afterStep", step)

    def step(self, request: Json) -> Json:
        model, source, target = request["model"], request.get("source"), request.get("target")
        if source is not None and (model, source) != self.last_vertex:
            self.element(model, source, request["before"])
        self.element(model, request.get("edge"), request["variables"])
        self.element(model, target, request["variables"])
        self.last_vertex = (model, target or "")
        written, self.written = self.written, {}
        known = {k: v for k, v in written.items() if k in request["variables"]}
        return {"output": target or "", "variables": known}

    def end(self) -> None:
        for model in self.models.values():
            self.fixture(model, "tearDownModel")
        self.fixture(self.tests, "tearDownRun")


def main() -> None:
    answers, run = sys.stdout, None
    with contextlib.redirect_stdout(sys.stderr):
        tests = load_tests(pathlib.Path(sys.argv[1] if len(sys.argv) > 1 else "tests").resolve())
        for request in map(json.loads, sys.stdin):
            answer: Json = {}
            try:
                if "reset" in request:
                    ended, run = run, None
                    if ended:
                        ended.end()
                    run = Run(tests)
                elif run:
                    answer = run.step(request)
            except Exception as error:  # to AltWalker, any exception fails the step
                traceback.print_exc()
                answer = {"failed": f"{type(error).__name__}: {error}"}
            print(json.dumps(answer), file=answers, flush=True)
        if run:
            run.end()


if __name__ == "__main__":
    main()
