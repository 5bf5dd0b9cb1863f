"""Imports exported modules and runs payloads through them. Reads jobs as JSON, and writes their answers.

An answer is the delivered JSON, None for a rejection, or {"error": ...} for anything else that was raised.
"""

import importlib
import json
import sys
import warnings

import jsonschema
import pydantic

warnings.simplefilter("error")
sys.path.insert(0, sys.argv[1])


def answers(job):
    try:
        module = importlib.import_module(job["module"])
    except Exception as error:
        return [{"error": repr(error)[:300]}] * len(job["payloads"])

    def answer(payload):
        try:
            if job["root"] is None:
                return json.dumps(module.parse(json.loads(payload)))
            model = getattr(module, job["root"]).model_validate_json(payload)
            return model.model_dump_json(by_alias=True, exclude_unset=True, warnings=False)
        except (pydantic.ValidationError, jsonschema.ValidationError):
            return None
        except Exception as error:
            return {"error": repr(error)[:300]}

    return [answer(payload) for payload in job["payloads"]]


json.dump([answers(job) for job in json.load(sys.stdin)], sys.stdout)
