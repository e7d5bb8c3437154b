"""An adapter for data/cash_machine.json, a GraphWalker model: an input is the name of an edge, and
the output is that of the vertex which it reaches."""

import json
import sys

MAX_TRIES = 3


class CashMachine:
    def __init__(self) -> None:
        self.screen = "off"
        self.wrong_pins = 0

    def handle(self, event: str) -> bool:
        """Returns whether the screen on show takes the event."""
        match self.screen, event:
            case ("off", "PowerOn") | ("PinPrompt", "Cancel"):
                self.screen = "Idle"
            case ("Menu", "Withdraw") | ("CardKept", "Service"):
                self.screen, self.wrong_pins = "Idle", 0
            case "Idle", "InsertCard":
                self.screen = "PinPrompt"
            case "PinPrompt", "RightPin":
                self.screen = "Menu"
            case "PinPrompt", "WrongPin":
                self.wrong_pins += 1
                if self.wrong_pins == MAX_TRIES:
                    self.screen = "CardKept"
            case _:
                return False
        return True


def main() -> None:
    machine = CashMachine()
    for line in sys.stdin:
        request = json.loads(line)
        if request.get("reset"):
            machine, answer = CashMachine(), {}
        elif machine.handle(request["input"].removeprefix("e_")):
            answer = {"output": f"v_{machine.screen}"}
        else:
            answer = {"error": "not possible now"}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
