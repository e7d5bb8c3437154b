"""The text of a model of each kind, with about as many states as are asked for."""

import itertools
import json
import math
import random
import re
from collections.abc import Callable
from pathlib import Path

Arcs = dict[str, tuple[list[str], list[str]]]  # by transition: its inputs and its outputs


def nearest(states_at: Callable[[int], float], states: int) -> int:
    """The parameter at which a growing family comes closest to so many states."""
    above = next(n for n in itertools.count(2) if states_at(n) >= states)
    return min(above - 1, above, key=lambda n: abs(math.log(states_at(n) / states)))


def pnml(kind: str, places: dict[str, str], arcs: Arcs, label: Callable[[str], str], rest: str) -> str:
    nodes = [f'<place id="{name}">{labels}</place>' for name, labels in places.items()]
    for name, (inputs, outputs) in arcs.items():
        nodes.append(f'<transition id="{name}"/>')
        ends = [(p, name, p) for p in inputs] + [(name, p, p) for p in outputs]
        nodes += [f'<arc id="{a}-{b}" source="{a}" target="{b}">{label(p)}</arc>' for a, b, p in ends]
    grammar = "http://www.pnml.org/version-2009/grammar"
    return (
        f'<pnml xmlns="{grammar}/pnml"><net id="net" type="{grammar}/{kind}">'
        f'<page id="page">{"".join(nodes)}</page>{rest}</net></pnml>'
    )


def workshop(states: int) -> str:
    """Jobs pass two queues, and one robot serves both."""
    jobs = nearest(lambda n: math.comb(n + 3, 3) + 2 * math.comb(n + 2, 3), states)
    arcs: Arcs = {
        "order": (["stock"], ["raw"]),
        "cut": (["raw", "robot"], ["cutting"]),
        "put_down": (["cutting"], ["blank", "robot"]),
        "weld": (["blank", "robot"], ["welding"]),
        "accept": (["welding"], ["finished", "robot"]),
        "reject": (["welding"], ["raw", "robot"]),
        "ship": (["finished"], ["stock"]),
    }
    places = {place: "" for inputs, _ in arcs.values() for place in inputs}
    for place, tokens in ("stock", jobs), ("robot", 1):
        places[place] = f"<initialMarking><text>{tokens}</text></initialMarking>"
    return pnml("ptnet", places, arcs, lambda _: "", "")


def clients(states: int) -> str:
    """A symmetric net of clients that share a lock."""
    count = nearest(lambda n: (3 + n) * math.pow(3, n - 1), states)

    def label(tag: str, term: str) -> str:
        return f"<{tag}><structure>{term}</structure></{tag}>"

    def inscription(place: str) -> str:
        return label("hlinscription", "<dotconstant/>" if place == "lock" else '<variable refvariable="c"/>')

    client = '<usersort declaration="Client"/>'
    places = dict.fromkeys(["idle", "waiting", "served", "resting"], label("type", client))
    places["idle"] += label("hlinitialMarking", f"<all>{client}</all>")
    places["lock"] = label("type", "<dot/>") + label("hlinitialMarking", "<dotconstant/>")
    arcs: Arcs = {
        "ask": (["idle"], ["waiting"]),
        "enter": (["waiting", "lock"], ["served"]),
        "leave": (["served"], ["resting", "lock"]),
        "wake": (["resting"], ["idle"]),
    }
    names = "".join(f'<feconstant id="c{i}" name="c{i}"/>' for i in range(count))
    declarations = (
        f'<declarations><namedsort id="Client" name="Client"><cyclicenumeration>{names}'
        f'</cyclicenumeration></namedsort><variabledecl id="c" name="c">{client}</variabledecl></declarations>'
    )
    return pnml("symmetricnet", places, arcs, inscription, label("declaration", declarations))


def insulin_pump(states: int) -> str:
    hours = nearest(lambda n: 9942 * math.pow(n / 3, 2.6), states)
    text = (Path(__file__).parents[1] / "data" / "insulin-pump.cpn").read_text()
    return re.sub(r"val hours = \d+", f"val hours = {hours}", text)


def mealy_machine(states: int) -> str:
    """Random, but for one input that leads round all states."""
    draw = random.Random(1).randrange
    arcs = [
        f's{state} -> s{draw(states) if i else (state + 1) % states} [label="in{i} / out{draw(3)}"];'
        for state in range(states)
        for i in range(4)
    ]
    return "\n".join(["digraph machine {", "__start0 -> s0;", *arcs, "}"])


def statechart(states: int) -> str:
    """Motors in parallel regions, which share a count of faults."""
    count = nearest(lambda n: 4 * math.pow(3, n), states)
    regions = [
        f"""<state id="motor{i}">
          <state id="off{i}"><transition event="start{i}" target="slow{i}"><send event="hum"/></transition></state>
          <state id="slow{i}"><transition event="faster{i}" cond="faults &lt; 3" target="fast{i}"/></state>
          <state id="fast{i}"><transition event="trip{i}" target="off{i}">
            <assign location="faults" expr="Math.min(faults + 1, 3)"/></transition></state>
        </state>"""
        for i in range(count)
    ]
    return f"""<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
      <datamodel><data id="faults" expr="0"/></datamodel>
      <parallel id="plant">{"".join(regions)}
        <state id="service"><transition event="mend"><assign location="faults" expr="0"/></transition></state>
      </parallel></scxml>"""


def web_shop(states: int) -> str:
    """A GraphWalker model of linked pages and a basket."""
    pages = round(math.sqrt(states))
    draw = random.Random(1).randrange
    edges: list[dict[str, object]] = []
    for page in range(pages):
        links: dict[str, tuple[int, dict[str, object]]] = {
            "Next": ((page + 1) % pages, {}),
            "Link": (draw(pages), {}),
            "Add": (page, {"guard": f"items < {pages - 1}", "actions": ["items++;"]}),
            "Remove": (page, {"guard": "items > 0", "actions": ["items--;"]}),
        }
        edges += [
            {"id": f"{name}{page}", "name": f"e_{name}", "sourceVertexId": f"v{page}", "targetVertexId": f"v{to}"}
            | script
            for name, (to, script) in links.items()
        ]
    vertices = [{"id": f"v{page}", "name": f"v_Page{page}"} for page in range(pages)]
    model = {"name": "Shop", "startElementId": "v0", "actions": ["items = 0;"], "vertices": vertices, "edges": edges}
    return json.dumps({"models": [model]})


def tandem_queues(states: int) -> str:
    """A chain in continuous time, as PRISM lists it."""
    room = round(math.sqrt(states))
    lines = [
        f"{a * room + b} {(a + da) * room + b + db} {rate} {action}"
        for a, b in itertools.product(range(room), repeat=2)
        for da, db, rate, action in ((1, 0, 1.9, "arrive"), (-1, 1, 2.1, "pass"), (0, -1, 2, "leave"))
        if 0 <= a + da < room and 0 <= b + db < room
    ]
    return "\n".join([f"{room * room} {len(lines)}", *lines, ""])
