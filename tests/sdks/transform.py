"""Runs the vendors' Python transforms on a list of schemas. Nothing here makes a client or a request."""

import copy
import json
import sys

import anthropic
from google.genai import _transformers
from openai.lib._pydantic import _ensure_strict_json_schema

TRANSFORMS = {
    "openai (Python)": lambda schema: _ensure_strict_json_schema(schema, path=(), root=schema),
    "anthropic (Python)": anthropic.transform_schema,
    "google-genai (Python)": lambda schema: _transformers.t_schema(None, schema).model_dump(
        mode="json", by_alias=True, exclude_none=True
    ),
}


def attempt(transform, schema):
    try:
        return transform(copy.deepcopy(schema))
    except Exception:
        return None


schemas = json.load(sys.stdin)
json.dump({name: [attempt(transform, schema) for schema in schemas] for name, transform in TRANSFORMS.items()}, sys.stdout)
