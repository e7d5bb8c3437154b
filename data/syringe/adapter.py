import json, sys
from driver import Driver

for request in map(json.loads, sys.stdin):
    if "reset" in request:
        driver = Driver()
    else:
        driver.press(request["command"])
    print(json.dumps({"state": driver.display()}), flush=True)
