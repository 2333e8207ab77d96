import json
import sys

import bleach

for line in sys.stdin:
    try:
        reply = {"html": bleach.clean(json.loads(line)["html"], strip=True)}
    except Exception as error:
        reply = {"error": repr(error)}
    print(json.dumps(reply), flush=True)
