"""The account of data/account.cnet. With --faulty, it cannot be emptied."""

import json
import sys

least = 1 if "--faulty" in sys.argv else 0
balance = 0
for request in map(json.loads, sys.stdin):
    if "reset" in request:
        balance = 0
        print("{}", flush=True)
        continue
    amount = request["arguments"]["amount"]
    wanted = balance + (amount if request["command"] == "deposit" else -amount)
    if least <= wanted <= 100:
        balance = wanted
        print(json.dumps({"output": balance}), flush=True)
    else:
        print(json.dumps({"error": "out of range"}), flush=True)
