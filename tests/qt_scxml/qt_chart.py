"""Runs a chart on Qt SCXML, one step at a time, by a clock that moves only when it is told to."""

import json
import os
import re
from dataclasses import dataclass, field
from xml.etree import ElementTree

from PySide2.QtCore import (
    QAbstractEventDispatcher,
    QBuffer,
    QCoreApplication,
    QObject,
    QTimerEvent,
    qInstallMessageHandler,
)
from PySide2.QtScxml import QScxmlStateMachine
from shiboken2 import shiboken2

SENT = re.compile(r'submitting event "[^"]*" (with delay \d+ ms)?: (\{.*\})$')


@dataclass(frozen=True)
class Event:
    name: str
    data: dict[str, int] = field(default_factory=dict)

    def __str__(self) -> str:
        """As trawl writes an input or an output."""
        fields = ",".join(f"{key}:{value}" for key, value in self.data.items())
        return f"{self.name} {{{fields}}}" if fields else self.name


@dataclass
class Timer:
    id: int
    owner: QObject
    deadline: int
    event: Event


class Host(QAbstractEventDispatcher):
    """Takes the place of Qt's event loop: it is asked to start and to stop each timer.

    PySide cannot hand a QScxmlEvent to a slot, so what the chart sends is read from Qt's log.
    """

    def reset(self) -> None:
        self.now = 0
        self.timers: list[Timer] = []  # in the order of their sending
        self.sent: list[Event] = []
        self.moved = False

    def read_log(self, _level: object, _context: object, line: str) -> None:
        if "starting microstep" in line:
            self.moved = True
        elif match := SENT.search(line):
            fields = json.loads(match[2])
            event = Event(fields["name"], fields.get("data") or {})
            if match[1]:
                self.delayed = event
            elif fields["type"] == "external" and "origin" in fields:
                self.sent.append(event)

    def registerTimer(self, timer: int, delay: int, _precision: object, owner: QObject) -> None:
        self.timers.append(Timer(timer, owner, self.now + delay, self.delayed))

    def unregisterTimer(self, timer: int) -> bool:
        self.timers = [each for each in self.timers if each.id != timer]
        return True

    def unregisterTimers(self, _owner: QObject) -> bool:
        return True

    def wakeUp(self) -> None:
        pass

    def interrupt(self) -> None:
        pass


os.environ["QT_LOGGING_RULES"] = "qt.scxml.statemachine.debug=true"
HOST = Host()
HOST.reset()
QCoreApplication.setEventDispatcher(HOST)
APPLICATION = QCoreApplication([])
HOST.setParent(APPLICATION)
qInstallMessageHandler(HOST.read_log)


class QtChart:
    """A running chart. Only the one that was made last may be used."""

    machine: QScxmlStateMachine | None = None

    def __init__(self, text: str):
        root = ElementTree.fromstring(text)
        self.numbers = [
            data.attrib["id"]
            for data in root.iterfind(".//{*}data")
            if data.attrib["expr"].isdigit()
        ]
        self.descriptors = {
            descriptor.removesuffix(".*") + "."
            for transition in root.iterfind(".//{*}transition")
            for descriptor in transition.get("event", "").split()
        }
        source = QBuffer()
        source.setData(text.encode())
        source.open(QBuffer.ReadOnly)
        # PySide never frees a machine, and Qt crashes when it has some thousands.
        if QtChart.machine is not None:
            shiboken2.delete(QtChart.machine)
        QtChart.machine = QScxmlStateMachine.fromData(source)
        assert not self.machine.parseErrors(), self.machine.parseErrors()[0].toString()
        HOST.reset()
        self.machine.start()
        self.start_output = self.settle()

    def settle(self) -> str:
        """Lets the chart come to rest. Its outputs are the events that no transition names."""
        APPLICATION.sendPostedEvents()
        sent, HOST.sent = HOST.sent, []
        named = tuple(self.descriptors)
        return ", ".join(str(event) for event in sent if not f"{event.name}.".startswith(named))

    def send(self, event: Event) -> str | None:
        """Gives the output, or None if no transition is taken."""
        HOST.moved = False
        self.machine.submitEvent(event.name, event.data or None)
        output = self.settle()
        return output if HOST.moved else None

    def now(self) -> int:
        return HOST.now

    def pending(self) -> list[Timer]:
        """In the order of their expiry."""
        return sorted(HOST.timers, key=lambda timer: timer.deadline)

    def wait(self, milliseconds: int) -> None:
        HOST.now += milliseconds
        assert all(timer.deadline >= HOST.now for timer in HOST.timers), "a deadline is missed"

    def expire(self) -> str:
        """Delivers the event that is due, and gives the output."""
        timer = self.pending()[0]
        assert timer.deadline == HOST.now
        HOST.sent.append(timer.event)
        APPLICATION.sendEvent(timer.owner, QTimerEvent(timer.id))
        return self.settle()

    def state(self) -> frozenset[str]:
        """The active states, and NAME=VALUE for each variable that is a number."""
        value = self.machine.dataModel().scxmlProperty
        values = [f"{name}={value(name):g}" for name in self.numbers]
        return frozenset(self.machine.activeStateNames(False) + values)
