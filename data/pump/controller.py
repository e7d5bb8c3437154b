"""The controller of an infusion pump, which pump.cpn specifies. It knows nothing of trawl."""

from collections.abc import Callable


class Refused(Exception):
    """The pump does not take the key or the value now."""


def require(condition: bool) -> None:
    if not condition:
        raise Refused


class Pump:
    def __init__(self) -> None:
        self.mode, self.keys = "Idle", "Unlocked"
        self.weight, self.rate, self.volume = 70, 0, 0
        self.door_open = False
        self.code = self.misses = self.now = 0
        self.timers: dict[Callable[[], None], int] = {}
        self.signals: list[str] = []

    def display(self) -> dict[str, int | str]:
        return {name: getattr(self, name) for name in ("mode", "keys", "weight", "rate", "volume")}

    def take_signals(self) -> list[str]:
        signals, self.signals = self.signals, []
        return signals

    def advance(self, seconds: int) -> None:
        end = self.now + seconds
        while self.timers and min(self.timers.values()) <= end:
            action = min(self.timers, key=self.timers.__getitem__)
            self.now = self.timers.pop(action)
            action()
        self.now = end

    def set_weight(self, kg: int) -> None:
        require(self.keys == "Unlocked" and self.mode == "Idle" and 3 <= kg <= 250)
        self.weight, self.rate = kg, 0

    def set_rate(self, rate: int) -> None:
        require(self.keys == "Unlocked" and self.mode == "Idle" and 10 <= rate <= 100 * self.weight)
        self.rate = rate

    def set_volume(self, ml: int) -> None:
        require(self.keys == "Unlocked" and self.mode == "Idle" and 1 <= ml <= 9999)
        self.volume = ml

    def start(self) -> int | None:
        require(self.keys == "Unlocked" and not self.door_open)
        if self.mode == "Paused":
            self.mode = "Running"
            del self.timers[self._remind]
            return None
        require(self.mode == "Idle" and self.rate > 0 and self.volume > 0)
        self.mode = "Running"
        return -(-self.volume * 6000 // self.rate)

    def pause(self) -> None:
        require(self.keys == "Unlocked" and self.mode == "Running")
        self.mode, self.timers[self._remind] = "Paused", self.now + 120

    def stop(self) -> None:
        require(self.keys == "Unlocked" and self.mode in ("Running", "Paused"))
        self.mode = "Idle"
        self.timers.pop(self._remind, None)

    def bolus(self, percent: int) -> int:
        require(self.mode == "Running" and self._end_lockout not in self.timers)
        require(1 <= percent <= 20)
        amount = (self.volume * percent + 50) // 100
        self.volume -= amount
        self.timers[self._end_lockout] = self.now + 600
        return amount

    def acknowledge(self) -> None:
        require(self.mode == "Alarm")
        self.mode = "Idle"

    def open_door(self) -> None:
        require(not self.door_open)
        self.door_open = True
        self._alarm("door_alarm")

    def close_door(self) -> None:
        require(self.door_open)
        self.door_open = False

    def occlude(self) -> None:
        require(self.mode == "Running" and self._high_pressure not in self.timers)
        self.timers[self._high_pressure] = self.now + 30

    def clear(self) -> None:
        require(self._high_pressure in self.timers)
        del self.timers[self._high_pressure]

    def lock(self, pin: int) -> None:
        require(self.keys == "Unlocked" and 0 <= pin <= 9999)
        self.keys, self.code, self.misses = "Locked", pin, 0

    def unlock(self, pin: int) -> None:
        require(self.keys == "Locked" and 0 <= pin <= 9999)
        if pin == self.code:
            self.keys = "Unlocked"
            return
        self.misses += 1
        if self.misses >= 3:
            self.keys, self.timers[self._unblock] = "Blocked", self.now + 300

    def _alarm(self, cause: str) -> None:
        if self.mode == "Running":
            self.mode = "Alarm"
            self.signals.append(cause)

    def _high_pressure(self) -> None:
        self._alarm("pressure_alarm")

    def _remind(self) -> None:
        self.signals.append("reminder")
        self.timers[self._remind] = self.now + 120

    def _end_lockout(self) -> None:
        pass

    def _unblock(self) -> None:
        self.keys, self.misses = "Locked", 0
