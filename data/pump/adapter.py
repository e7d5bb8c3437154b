import json, sys
from controller import Pump, Refused

for request in map(json.loads, sys.stdin):
    answer: dict[str, object] = {}
    try:
        if "reset" in request:
            pump = Pump()
        elif "advance" in request:
            pump.advance(request["advance"])
        else:
            answer["output"] = getattr(pump, request["command"])(**request["arguments"])
    except Refused:
        answer["error"] = "refused"
    print(json.dumps(answer | {"events": pump.take_signals(), "state": pump.display()}), flush=True)
