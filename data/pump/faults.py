"""The adapter with one fault seeded in the controller: `faults.py NAME`. Without a name it lists them."""

import importlib
import pathlib
import sys

import controller

# Each replaces a piece of the controller's text.
FAULTS = {
    "weight-2-is-taken": ("3 <= kg", "2 <= kg"),
    "weight-250-is-refused": ("kg <= 250", "kg < 250"),
    "rate-passes-the-weight-limit": ("100 * self.weight", "100 * self.weight + 1"),
    "rate-10-is-refused": ("10 <= rate", "10 < rate"),
    "volume-10000-is-taken": ("ml <= 9999", "ml <= 10000"),
    "minutes-round-down": ("-(-self.volume * 6000 // self.rate)", "self.volume * 6000 // self.rate"),
    "bolus-rounds-down": ("percent + 50)", "percent)"),
    "start-needs-rate-or-volume": ("self.rate > 0 and self.volume > 0", "(self.rate > 0 or self.volume > 0)"),
    "door-alarms-when-paused": ('if self.mode == "Running":', 'if self.mode in ("Running", "Paused"):'),
    "weight-keeps-the-rate": ("self.weight, self.rate = kg, 0", "self.weight = kg"),
    "stop-keeps-the-reminder": ("self.timers.pop(self._remind, None)", "pass"),
    "unblocking-keeps-the-misses": ('self.keys, self.misses = "Locked", 0', 'self.keys = "Locked"'),
    "starts-with-an-open-door": (" and not self.door_open)", ")"),
    "pauses-when-locked": ('self.keys == "Unlocked" and self.mode == "Running"', 'self.mode == "Running"'),
    "rate-changes-when-paused": ('self.mode == "Idle" and 10', 'self.mode in ("Idle", "Paused") and 10'),
    "reminder-is-late": ('"Paused", self.now + 120', '"Paused", self.now + 121'),
    "lockout-ends-early": ("self.now + 600", "self.now + 599"),
    "pressure-alarm-is-early": ("self.now + 30\n", "self.now + 29\n"),
    "block-ends-late": ("self.now + 300", "self.now + 301"),
    "blocks-at-the-fourth-miss": ("self.misses >= 3", "self.misses > 3"),
    # These ten were not run while the generator was tuned.
    "rate-at-the-weight-limit-is-refused": ("rate <= 100", "rate < 100"),
    "bolus-of-21-percent-is-taken": ("percent <= 20", "percent <= 21"),
    "bolus-rounds-a-half-down": ("percent + 50)", "percent + 49)"),
    "exact-minutes-get-one-more": ("-(-self.volume * 6000 // self.rate)", "self.volume * 6000 // self.rate + 1"),
    "bolus-needs-either-condition": ('"Running" and self._end_lockout', '"Running" or self._end_lockout'),
    "lock-keeps-the-misses": ('self.code, self.misses = "Locked", pin, 0', 'self.code = "Locked", pin'),
    "resume-keeps-the-reminder": ("del self.timers[self._remind]", "pass"),
    "unlocks-when-blocked": ('self.keys == "Locked" and', 'self.keys != "Unlocked" and'),
    "second-reminder-is-early": ("self.timers[self._remind] = self.now + 120", "self.timers[self._remind] = self.now + 119"),
    "lockout-ends-late": ("self.now + 600", "self.now + 601"),
}

if len(sys.argv) > 1:
    right, wrong = FAULTS[sys.argv[1]]
    source = pathlib.Path(controller.__file__).read_text(encoding="utf-8")
    assert source.count(right) == 1
    exec(source.replace(right, wrong), vars(controller))
    importlib.import_module("adapter")
else:
    print(*FAULTS, sep="\n")
