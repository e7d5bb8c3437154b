"""Draws charts that use all of SCXML's core, and none of what departures_test.py shows."""

import random
from dataclasses import dataclass, field

from qt_chart import Event

INPUTS = [Event(name) for name in ("a", "b", "c", "key.up", "key.down")]
INPUTS += [Event("set", {"v": value}) for value in range(3)]
INPUT_DESCRIPTORS = ["a", "b", "c", "a b", "key", "key.*", "key.up", "set"]
TIMER_EVENTS = ["t0", "t1", "t2"]
DELAYS = ["10ms", "20ms", "30ms", "50ms", "1s"]
CANCELLABLE = 3
FAILING = "(y != 2 || x.no.such)"


@dataclass(eq=False)
class State:
    name: str
    tag: str
    parent: "State | None"
    deep: bool = False  # of a history
    children: list["State"] = field(default_factory=list)

    def ancestors(self) -> list["State"]:
        return [self.parent, *self.parent.ancestors()] if self.parent else []

    def descendants(self) -> list["State"]:
        return [each for child in self.children for each in (child, *child.descendants())]


@dataclass
class Transition:
    source: State
    descriptors: str  # none if the transition is eventless
    has_target: bool

    def shares_an_event_with(self, other: "Transition") -> bool:
        if not self.descriptors or not other.descriptors:
            return self.descriptors == other.descriptors
        mine, theirs = (
            [name.removesuffix("*").removesuffix(".") for name in each.descriptors.split()]
            for each in (self, other)
        )
        return any(a.startswith(b) or b.startswith(a) for a in mine for b in theirs)


def in_other_regions(a: State, b: State) -> bool:
    if a is b or a in b.ancestors() or b in a.ancestors():
        return False
    return next(each for each in a.ancestors() if each in b.ancestors()).tag == "parallel"


def qt_reorders(first: Transition, second: Transition) -> bool:
    """Whether both may be selected at once in this order, which Qt turns into deepest first."""
    a, b = first.source, second.source
    if not first.shares_an_event_with(second) or len(b.ancestors()) <= len(a.ancestors()):
        return False
    if a not in b.ancestors():
        return in_other_regions(a, b)
    if first.has_target and second.has_target:
        return False  # The two conflict, and the inner one wins in either order.
    return any(each.tag == "parallel" for each in b.ancestors() if a in (each, *each.ancestors()))


def element(tag: str, content: str = "", **attributes: str) -> str:
    written = "".join(f' {key}="{value}"' for key, value in attributes.items() if value)
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def scxml(content: str, **attributes: str) -> str:
    namespace = "http://www.w3.org/2005/07/scxml"
    return element(
        "scxml", content, xmlns=namespace, version="1.0", datamodel="ecmascript", **attributes
    )


class RandomChart:
    """Each block of content sends an output of its own, so outputs show the order of execution.

    Every step ends: a transition that the chart can set off by itself uses up `fuel`, which only
    an input or a timer fills again.
    """

    def __init__(self, seed: int | str, size: int, timed: bool):
        self.random = random.Random(seed)
        self.timed = timed
        self.outputs = 0
        self.send_ids = 0
        self.transitions: list[Transition] = []
        self.root = State("", "scxml", None)
        self.add_children(self.root, size)
        if self.chance(0.3):
            self.root.children.append(State("end", "final", self.root))
        self.states = self.root.descendants()
        data = "".join(element("data", id=name, expr="1") for name in ("x", "y", "item", "fuel"))
        data += element("data", id="pair", expr="[2, 0]")
        # trawl refuses an input that no transition names.
        unused = element("state", element("transition", event="a b c key set"), id="unused")
        self.text = scxml(
            element("datamodel", data) + "".join(map(self.state, self.root.children)) + unused,
            initial=self.targets(self.states) if self.chance(0.3) else "",
        )

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def add_children(self, parent: State, size: int) -> None:
        """Adds about `size` descendants."""
        count = self.random.randint(1 if parent is self.root else 2, 3)
        # Left to chance, the regions of a <parallel> are hardly ever all done.
        regions_end = parent.tag == "parallel" and self.chance(0.4)
        for index in range(count):
            child = State(f"{parent.name or 's'}{index}", "state", parent)
            parent.children.append(child)
            share = size // count - 1 + self.random.randint(-1, 2)
            if regions_end:
                child.children = [
                    State(child.name + tag, tag, child) for tag in ("state", "final")
                ]
            elif share >= 2:
                child.tag = "parallel" if self.chance(0.4) else "state"
                self.add_children(child, share)
            elif index > 0 and parent.tag == "state" and self.chance(0.35):
                child.tag = "final"
        if parent is not self.root and self.chance(0.5):
            parent.children.append(State(f"{parent.name}h", "history", parent, self.chance(0.5)))

    def targets(self, among: list[State]) -> str:
        first = self.random.choice(among)
        others = [
            each
            for each in among
            if in_other_regions(first, each)
            # A history of the common <parallel> would enter the other target's region too.
            and all(
                state.tag != "history" or state.parent not in other.ancestors()
                for state, other in ((first, each), (each, first))
            )
        ]
        if others and self.chance(0.3):
            return f"{first.name} {self.random.choice(others).name}"
        return first.name

    def state(self, state: State) -> str:
        if state.tag == "history":
            return self.history(state)
        content, initial = "", ""
        for tag in ("onentry", "onentry", "onexit"):
            if self.chance(0.5):
                content += element(tag, self.block())
        if state.tag == "final":
            if state.parent is not self.root and self.chance(0.5):
                content += element("donedata", element("param", name="v", expr="y"))
        else:
            content += "".join(self.transition(state) for _ in range(self.random.randint(1, 4)))
        if state.tag == "state" and state.children:
            if self.chance(0.3):
                initial = self.targets(state.descendants())
            elif self.chance(0.4):
                block, target = self.block(), self.targets(state.descendants())
                content += element("initial", element("transition", block, target=target))
        content += "".join(map(self.state, state.children))
        return element(state.tag, content, id=state.name, initial=initial) + "\n"

    def history(self, state: State) -> str:
        assert state.parent
        among = state.parent.descendants() if state.deep else state.parent.children
        target = self.targets([each for each in among if each.tag != "history"])
        default = element("transition", self.block(), target=target)
        return element("history", default, id=state.name, type="deep" if state.deep else "shallow")

    def transition(self, source: State) -> str:
        from_outside = self.chance(0.65)
        if from_outside:
            descriptors = self.random.choice(INPUT_DESCRIPTORS + TIMER_EVENTS * 2 * self.timed)
        else:
            done = "done.state." + self.random.choice([source, *source.ancestors()[:-1]]).name
            descriptors = self.random.choice(
                ["", "", "r0", "r1", "r0 a", "self", "self", done, done, "done", "error", "*"]
            )
            if source.tag == "parallel" and self.chance(0.5):
                descriptors = "done.state." + source.name
        new = Transition(source, descriptors, has_target=self.chance(0.8))
        if any(qt_reorders(earlier, new) for earlier in self.transitions):
            return ""
        self.transitions.append(new)

        guards = [] if from_outside else ["fuel > 0"]
        content = element("assign", location="fuel", expr="3" if from_outside else "fuel - 1")
        if self.chance(0.3):
            guards.append(self.condition())
        if from_outside and self.chance(0.05):
            guards.append(FAILING)
        if descriptors in ("set", "self", "t0") or descriptors.startswith("done."):
            value = "(_event.data ? _event.data.v : 0)"
            if self.chance(0.4):
                guards.append(f"{value} != {self.random.randrange(3)}")
            if self.chance(0.6):
                content += element("assign", location="x", expr=value)
        assert source.parent
        internal = self.chance(0.3)
        near = [source, *source.descendants()], source.parent.descendants()
        among = self.random.choice([*near, near[1], self.states])
        finals = [each for each in source.parent.children if each.tag == "final"]
        if finals and source.parent is not self.root and self.chance(0.5):
            among = finals
        # Qt enters active states again on its way down from a history that the source lies below.
        around = source.ancestors() if internal else source.ancestors()[1:]
        among = [each for each in among if not (each.deep and each.parent in around)]
        return element(
            "transition",
            content + self.block(),
            event=descriptors,
            cond=" &amp;&amp; ".join(guards),
            target=self.targets(among) if new.has_target else "",
            type="internal" if internal else "",
        )

    def condition(self) -> str:
        state = self.random.choice([each for each in self.states if each.tag != "history"]).name
        after_key = "(typeof _event == 'object' &amp;&amp; _event.name == 'key.up')"
        return self.random.choice(
            ["x != 1", "y > 0", "x == y", f"In('{state}')", f"!In('{state}')", after_key]
        )

    def block(self) -> str:
        self.outputs += 1
        actions = [element("send", event=f"o{self.outputs}", namelist="x" * self.chance(0.2))]
        actions += [self.action() for _ in range(self.random.choice([0, 0, 1, 1, 2]))]
        self.random.shuffle(actions)
        return "".join(actions)

    def action(self) -> str:
        if self.timed and self.chance(0.3):
            return self.timer_action()
        choice = self.random.choice
        match self.random.randrange(11):
            case 0 | 1 | 2:
                expression = choice(["(x + 1) % 3", "(x + y) % 3", "(2 * y + 1) % 3", "0"])
                return element("assign", location=choice("xy"), expr=expression)
            case 3 | 4 | 5:
                return element("raise", event=choice(["r0", "r1"]))
            case 6:
                return element("send", element("param", name="v", expr="y"), event="self")
            case 7:
                return choice(
                    [
                        element("assign", location="x", expr="x.no.such"),
                        element("assign", location="undeclared", expr="1"),
                        element("script", "y = (y + 1) % 3; if (y == x) throw new Error();"),
                        element("log", expr="x.no.such"),
                    ]
                )
            case 8:
                body = element("assign", location="y", expr="(y + item) % 3")
                body += element("send", eventexpr="'y' + y")
                return element("foreach", body, array="pair", item="item")
            case _:
                branches = self.block()
                if self.chance(0.4):
                    branches += element("elseif", cond=self.condition()) + self.block()
                if self.chance(0.5):
                    branches += element("else") + self.block()
                condition = FAILING if self.chance(0.1) else self.condition()
                return element("if", branches, cond=condition)

    def timer_action(self) -> str:
        if self.chance(0.25):
            return element("cancel", sendid=f"id{self.random.randrange(CANCELLABLE)}")
        event = self.random.choice([*TIMER_EVENTS, "late"])
        data = element("param", name="v", expr="x") if event == "t0" and self.chance(0.6) else ""
        delay = {"delay": self.random.choice(DELAYS)}
        if self.chance(0.2):
            delay = {"delayexpr": "10 * (y + 1) + 'ms'"}
        if self.send_ids == CANCELLABLE or self.chance(0.4):
            return element("send", data, event=event, **delay)
        # Qt cancels only one of the sends that share an id, so no two of them may be pending.
        send_id = f"id{self.send_ids}"
        self.send_ids += 1
        send = element("send", data, event=event, id=send_id, **delay)
        return element("cancel", sendid=send_id) + send
