"""Where Qt SCXML 5.15 departs from the W3C's recommendation, trawl follows the recommendation."""

from pathlib import Path

import pytest
from qt_chart import Event, QtChart
from random_chart import scxml
from trawl_chart import TrawlChart

GO = Event("go")

# Each has a chart, and the output for `go` by the recommendation and by Qt.
DEPARTURES = {
    # selectTransitions goes through the atomic states in document order, and
    # executeTransitionContent keeps that order. Qt sorts the transitions by depth.
    "order of content": (
        """<parallel id="both">
             <state id="shallow"><transition event="go"><send event="first"/></transition></state>
             <state id="outer">
               <state id="deep"><transition event="go"><send event="second"/></transition></state>
             </state>
           </parallel>""",
        "first, second",
        "second, first",
    ),
    # In removeConflictingTransitions, the earlier transition wins unless the later one's source
    # is a descendant of its own. In Qt the deeper one wins.
    "winner of a conflict": (
        """<parallel id="both">
             <state id="shallow">
               <transition event="go" target="out"><send event="first"/></transition>
             </state>
             <state id="outer">
               <state id="deep">
                 <transition event="go" target="out"><send event="second"/></transition>
               </state>
             </state>
           </parallel>
           <state id="out"/>""",
        "first",
        "second",
    ),
    # By 5.10.1 the field is blank, which in ECMAScript is undefined. Qt gives an empty string.
    "data of a send without data": (
        """<state id="idle">
             <transition event="go"><send event="bare"/></transition>
             <transition event="bare" cond="_event.data === undefined">
               <send event="blank"/>
             </transition>
             <transition event="bare"><send event="filled"/></transition>
           </state>""",
        "blank",
        "filled",
    ),
    # By 4.9 and 5.9, a script that fails is an error. Qt notices only a thrown Error object.
    "a thrown number": (
        """<state id="idle">
             <transition event="go"><script>throw 1;</script><send event="unnoticed"/></transition>
             <transition event="error.execution"><send event="caught"/></transition>
           </state>""",
        "caught",
        "unnoticed",
    ),
    # By 3.13, a transition enters only states that are not active after its exits. Qt enters all
    # between the history and its target, as does the algorithm of appendix D, a mere guide.
    "deep history from inside": (
        """<state id="top">
             <state id="middle">
               <onentry><send event="again"/></onentry>
               <state id="source"><transition event="go" target="past"/></state>
               <state id="default"><onentry><send event="arrived"/></onentry></state>
             </state>
             <history id="past" type="deep"><transition target="default"/></history>
           </state>""",
        "arrived",
        "again, arrived",
    ),
    # By 4.6, `array` is any expression. Qt takes only the name of a variable.
    "foreach over an expression": (
        """<state id="idle">
             <transition event="go">
               <foreach array="[1, 2]" item="item"><send event="each"/></foreach>
             </transition>
             <transition event="error.execution"><send event="failed"/></transition>
           </state>""",
        "each, each",
        "failed",
    ),
    # By C.1, this target means the internal queue. Qt takes the external one.
    "send to #_internal": (
        """<state id="idle">
             <transition event="go">
               <send event="external"/><send event="internal" target="#_internal"/>
             </transition>
             <transition event="internal"><send event="first"/></transition>
             <transition event="external"><send event="second"/></transition>
           </state>""",
        "first, second",
        "second, first",
    ),
}


@pytest.mark.parametrize("name", DEPARTURES)
def test_output(name: str, tmp_path: Path) -> None:
    content, by_recommendation, by_qt = DEPARTURES[name]
    assert QtChart(scxml(content)).send(GO) == by_qt
    steps = [{"input": "go", "output": by_recommendation}]
    [result] = TrawlChart(scxml(content), [GO], tmp_path).replay([{"steps": steps}])
    assert result["verdict"] == "SUCCESS", result


def test_cancel_ends_all_sends_with_the_id(tmp_path: Path) -> None:
    """So says 6.3.1. Qt ends only the first."""
    text = scxml(
        """<state id="idle">
             <transition event="go"><send id="timer" event="late" delay="1s"/></transition>
             <transition event="stop"><cancel sendid="timer"/></transition>
             <transition event="late"/>
           </state>"""
    )
    events = [GO, GO, Event("stop")]
    qt = QtChart(text)
    for event in events:
        qt.send(event)
    assert len(qt.pending()) == 1

    steps = [{"input": event.name, "wait": 0} for event in events]
    late = {"input": "late", "wait": 1000}
    tests = [{"steps": [*steps[:2], late]}, {"steps": [*steps, late]}]
    results = TrawlChart(text, events, tmp_path).replay(tests)
    assert [result["verdict"] for result in results] == ["SUCCESS", "INVALID_EVENT"]
