"""A controller for the pump of data/insulin-pump.cpn, and its adapter. It is an example, not a
medical device. docs/tutorial.md gives the --inputs and --outputs that it expects.

The patient, the clock, the glucose sensor and the motor give the inputs. The outputs are what the
controller decides. With --fault, it forgets the delivered insulin when its battery is changed.
"""

import argparse
import json
import re
import sys

HOURS = 3
DOSE_LIMIT = 10
CARTRIDGE_UNITS = {"full": 16, "half": 8}
MOTOR_RUNS = {"full": 6, "half": 3}
AFTER = {"basal": "bolus", "bolus": "corrective", "corrective": "basal"}


class Refused(Exception):
    pass


def require(condition: bool) -> None:
    if not condition:
        raise Refused


class Pump:
    """Each public method is an input. Its arguments are the transition's binding, and it refuses
    one that disagrees with what the controller knows."""

    def __init__(self, faulty: bool) -> None:
        self.faulty = faulty
        self.outputs: list[str] = []
        self.mode = "off"  # then setup, ready, pumping, stopped, or the cause of an alarm
        self.due = "basal"  # the kind of dose in hand, or next to come
        self.settings = ""
        self.rate = self.correction = 0
        self.battery = self.cartridge = 0
        self.spare_batteries = 1
        self.hour = self.dose = self.delivered = 0

    def switch_on(self) -> None:
        require(self.mode == "off")
        self.mode = "setup"

    def insert_battery(self, fill: str) -> None:
        require(self.mode == "setup" and not self.battery)
        self.battery = MOTOR_RUNS[fill]

    def load_cartridge(self, fill: str) -> None:
        require(self.mode == "setup" and not self.cartridge)
        self.cartridge = CARTRIDGE_UNITS[fill]

    def enter_settings(self, settings: str) -> None:
        require(self.mode == "setup" and not self.settings)
        self.settings = settings
        self.rate, self.correction = map(int, re.findall(r"\d+", settings))

    def start(self) -> None:
        require(self.mode == "setup" and all((self.battery, self.cartridge, self.settings)))
        self.mode = "ready"

    def basal_dose(self, h: int, settings: str) -> None:
        require(self._awaits("basal") and h == self.hour < HOURS and settings == self.settings)
        self.hour += 1
        self._ask_for(self.rate)

    def finish(self) -> None:
        require(self._awaits("basal") and self.hour == HOURS)
        self.mode = "stopped"

    def meal_bolus(self, meal: int) -> None:
        require(self._awaits("bolus"))
        self._ask_for(meal)

    def no_meal(self) -> None:
        require(self._awaits("bolus"))
        self._go_on("ready")

    def measure_glucose(self, glucose: str) -> None:
        require(self._awaits("corrective"))
        if glucose == "high":
            self._ask_for(self.correction)
        elif glucose == "low":
            self.outputs.append("Correction'Suspend 1")
            self._go_on("hypoglycaemia")
        else:
            self._go_on("ready")

    def run_motor(self, kind: str, left: int, u: int) -> None:
        require(self._pumps(kind, u) and left == self.cartridge >= u)
        self.cartridge -= u
        self.delivered += u
        self.battery -= 1
        if not self.battery:
            self.outputs.append(f"Delivery'Battery_Flat 1 {{kind = {kind}}}")
        self._go_on("ready" if self.battery else "no_power")

    def cartridge_empty(self, kind: str, left: int, u: int) -> None:
        require(self._pumps(kind, u) and left == self.cartridge < u)
        self.mode = "no_insulin"

    def line_blocked(self, kind: str, u: int) -> None:
        require(self._pumps(kind, u))
        self.mode = "occlusion"

    def acknowledge(self, kind: str) -> None:
        require(self.mode == "over_limit" and kind == self.due)
        self.mode = "ready"

    def change_battery(self, kind: str) -> None:
        require(self.mode == "no_power" and kind == self.due and self.spare_batteries > 0)
        self.spare_batteries -= 1
        self.battery = MOTOR_RUNS["full"]
        self.mode = "ready"
        if self.faulty:
            self.delivered = 0

    def halt(self, cause: str, kind: str) -> None:
        require(self.mode == cause != "over_limit" and kind == self.due)
        self.mode = "stopped"

    def _awaits(self, kind: str) -> bool:
        return self.mode == "ready" and self.due == kind

    def _pumps(self, kind: str, units: int) -> bool:
        return self.mode == "pumping" and self.due == kind and self.dose == units

    def _go_on(self, mode: str) -> None:
        self.mode, self.due = mode, AFTER[self.due]

    def _ask_for(self, units: int) -> None:
        details = f"{{kind = {self.due}, total = {self.delivered}, u = {units}}}"
        if self.delivered + units <= DOSE_LIMIT:
            self.outputs.append(f"Delivery'Allow_Dose 1 {details}")
            self.mode, self.dose = "pumping", units
        else:
            self.outputs.append(f"Delivery'Refuse_Dose 1 {details}")
            self._go_on("over_limit")


def give(pump: Pump, transition: str, binding: dict[str, object]) -> dict[str, str]:
    """Calls the method that a name such as "Alarms'Change_Battery 1" stands for."""
    name = transition.split("'")[-1].split()[0].lower()
    if not hasattr(Pump, name):
        return {"error": "no such input; are --inputs and --outputs given?"}
    pump.outputs.clear()
    try:
        getattr(pump, name)(**binding)
    except Refused:
        return {"error": "not possible now"}
    return {"output": "; ".join(pump.outputs)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fault", action="store_true")
    faulty = parser.parse_args().fault
    pump = Pump(faulty)
    for line in sys.stdin:
        request = json.loads(line)
        if request.get("reset"):
            pump, answer = Pump(faulty), {}
        else:
            answer = give(pump, request["transition"], request["binding"])
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
