import json
import sys

import nh3

for line in sys.stdin:
    try:
        reply = {"html": nh3.clean(json.loads(line)["html"])}
    except Exception as error:
        reply = {"error": repr(error)}
    print(json.dumps(reply), flush=True)
