"""The keypad of a syringe driver, as the published model T34PIMwithZ describes it."""

# For each screen, where a key leads.
ANYWHERE = {"info": "Info", "timeout": "Init"}
SCREENS = {
    "LoadSyringe": ANYWHERE,
    "Init": {"info": "Info", "yes": "SetVolume", "timeout": "TimeOut"},
    "TimeOut": {"info": "Info", "yes": "Init"},
    "SetVolume": ANYWHERE | {"yes": "SetDuration"},
    "SetDuration": ANYWHERE | {"yes": "RateConfirm", "no": "SetVolume"},
    "RateConfirm": ANYWHERE | {"yes": "ConfirmSettings", "no": "SetDuration"},
    "ConfirmSettings": ANYWHERE | {"yes": "StartInfusingConfirm", "no": "RateConfirm"},
    "StartInfusingConfirm": ANYWHERE | {"yes": "Infusing", "no": "ConfirmSettings"},
    "Infusing": {"info": "InfusionStatus", "no": "Paused"},
    "InfusionStatus": {"info": "BatteryStatus", "no": "Paused", "timeout": "Infusing"},
    "BatteryStatus": {"info": "Infusing", "no": "Paused"},
    "Paused": {"info": "Info", "yes": "Infusing", "timeout": "Init2"},
    "Init2": {"info": "Info", "yes": "Resume"},
    "Resume": {"yes": "Infusing", "no": "SetVolume"},
    "Info": {"timeout": "Init"},
} | dict.fromkeys(("RateSet", "ChangeSetUp", "EventLog", "BatteryLevel"), ANYWHERE)
MENU = {"rate": "RateSet", "setup": "ChangeSetUp", "log": "EventLog", "battery": "BatteryLevel"}
DAY = 24 * 60


class Driver:
    def __init__(self) -> None:
        self.screen, self.locked, self.running = "LoadSyringe", False, False
        self.volume, self.minutes = 10, DAY

    def display(self) -> dict[str, object]:
        hours, minutes = divmod(self.minutes, 60)
        shown = {"screen": self.screen, "volume": self.volume, "hours": hours, "minutes": minutes}
        flags = {"locked": self.locked, "running": self.running}
        return shown | {name: "yes" if is_on else "no" for name, is_on in flags.items()}

    def may_leave(self, key: str) -> bool:
        if key == "yes" and self.screen == "SetVolume":
            return self.volume > 1
        if key == "yes" and self.screen == "SetDuration":
            return self.minutes >= 60 and self.minutes % 60 > 0
        return not (self.screen == "Info" and self.locked)

    def press(self, key: str) -> None:
        """A key that means nothing on the screen is ignored."""
        change = {"up": 1, "down": -1}.get(key, 0)
        if self.screen == "SetVolume":
            self.volume = min(10, max(0, self.volume + change))
        elif self.screen == "SetDuration":
            self.minutes = max(0, self.minutes + change) % (DAY + 60)
        elif self.screen == "Info" and key == "info":
            self.locked = not self.locked
        if self.may_leave(key):
            leads_to = SCREENS[self.screen] | (MENU if self.screen == "Info" else {})
            before, self.screen = self.screen, leads_to.get(key, self.screen)
            if self.screen == "Paused":
                self.running = False
            elif self.screen == "Infusing" and before in ("StartInfusingConfirm", "Paused"):
                self.running = True
