"""What Pydantic, python-jsonschema and Python's own calls really do. Reads cases as JSON and writes their answers.

The Pydantic model is built as docs/runtimes.md says.
"""

import datetime
import ipaddress
import json
import sys
import uuid
from functools import reduce
from typing import Annotated, Any, Literal, Union

import jsonschema
from pydantic import AnyUrl, BaseModel, ConfigDict, Discriminator, EmailStr, Field, TypeAdapter, ValidationError, create_model
from pydantic_core import to_jsonable_python

FORMATS = {
    "date": datetime.date,
    "date-time": datetime.datetime,
    "time": datetime.time,
    "email": EmailStr,
    "uuid": uuid.UUID,
    "uri": AnyUrl,
    "ipv4": ipaddress.IPv4Address,
}
NUMBERS = {"minimum": "ge", "maximum": "le", "exclusiveMinimum": "gt", "exclusiveMaximum": "lt", "multipleOf": "multiple_of"}
STRINGS = {"minLength": "min_length", "maxLength": "max_length", "pattern": "pattern"}
ARRAYS = {"minItems": "min_length", "maxItems": "max_length"}
ABSENT = object()


def annotation(root, extra):
    def resolve(schema):
        return reduce(lambda node, step: node[step], schema["$ref"].split("/")[1:], root) if "$ref" in schema else schema

    def bounded(kind, schema, names):
        return Annotated[kind, Field(**{name: schema[keyword] for keyword, name in names.items() if keyword in schema})]

    def model(schema):
        others = schema.get("additionalProperties")
        if "properties" not in schema:
            return dict[str, build(others or True)]
        fields = {}
        for key, inner in schema["properties"].items():
            default = ... if key in schema.get("required", []) else inner.get("default", ABSENT) if isinstance(inner, dict) else ABSENT
            name = "f_" + key.encode().hex()
            fields[name] = (build(inner), Field(alias=key) if default is ... else Field(alias=key, default_factory=lambda value=default: value))
        namespace = {"model_config": ConfigDict(extra=extra if others is None else "forbid" if others is False else "allow")}
        if isinstance(others, dict):
            namespace["__annotations__"] = {"__pydantic_extra__": dict[str, build(others)]}
        return create_model("Model", __base__=type("Base", (BaseModel,), namespace), **fields)

    def tagged(branches):
        tags = (key for key in branches[0]["properties"] if all("const" in branch["properties"].get(key, {}) for branch in branches))
        return Annotated[Union[tuple(map(build, branches))], Discriminator("f_" + next(tags).encode().hex())]

    def build(schema):
        if schema is True:
            return Any
        if "$ref" in schema:
            return build(resolve(schema))
        if "properties" not in schema:
            if len(schema.get("allOf", [])) == 1:
                return build(schema["allOf"][0])
            if "anyOf" in schema:
                return Union[tuple(map(build, schema["anyOf"]))]
            if "oneOf" in schema:
                try:
                    return tagged([resolve(branch) for branch in schema["oneOf"]])
                except (KeyError, StopIteration):
                    return Any  # It has no model, and Ajar says so where a payload reaches it.
        if "enum" in schema or "const" in schema:
            return Literal[tuple(schema.get("enum", [schema.get("const")]))]
        kind = schema.get("type", "object" if "properties" in schema else None)
        if isinstance(kind, list):
            return Union[tuple(build({**schema, "type": one}) for one in kind)]
        match kind:
            case "object":
                return model(schema)
            case "array":
                return bounded(list[build(schema.get("items", True))], schema, ARRAYS)
            case "string":
                return FORMATS.get(schema.get("format")) or bounded(str, schema, STRINGS)
            case "integer" | "number":
                return bounded(int if kind == "integer" else float, schema, NUMBERS)
        return {"boolean": bool, "null": type(None), None: Any}[kind]

    return build(root)


def plain(value):
    if isinstance(value, BaseModel):
        fields = {field.alias: getattr(value, name) for name, field in type(value).model_fields.items()}
        return plain({**fields, **(value.model_extra or {})})
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items() if inner is not ABSENT}
    return [plain(item) for item in value] if isinstance(value, list) else to_jsonable_python(value)


def with_pydantic(extra, strict):
    def prepare(schema):
        adapter = TypeAdapter(annotation(schema, extra))

        def validate(payload):
            try:
                return json.dumps(plain(adapter.validate_json(payload, strict=strict)))
            except ValidationError:
                return None

        return validate

    return prepare


def with_jsonschema(schema):
    kind = jsonschema.validators.validator_for(schema, default=jsonschema.Draft202012Validator)
    validator = kind(schema)
    return lambda payload: json.dumps(json.loads(payload)) if validator.is_valid(json.loads(payload)) else None


RUNTIMES = {
    "pydantic": with_pydantic("ignore", False),
    "pydantic-forbid": with_pydantic("forbid", False),
    "pydantic-strict": with_pydantic("ignore", True),
    "python-jsonschema": with_jsonschema,
}


def attempt(task, *arguments):
    try:
        return task(*arguments)
    except Exception:
        return False


def calls(signature, payloads):
    """Defines the function, from this test's own signatures, and calls it with each payload."""
    scope = {"tool": lambda **_: lambda function: function}
    try:
        exec(signature.replace("async ", "") + "\n    return locals()", scope)
    except SyntaxError:
        return None
    function = scope["f"].__get__(object()) if "(self" in signature else scope["f"]

    def call(arguments):
        try:
            bound = function(**arguments)
        except TypeError as error:
            kinds = {"unexpected keyword": "unexpectedKeyword", "multiple values": "multipleValues", "missing": "missingArgument", "mapping": "notAMapping"}
            return next((kind for words, kind in kinds.items() if words in str(error)), "unexpectedKeyword")
        swallowed = bound.get("kwargs", bound.get("rest", {}))
        invented = [key for key in arguments if key not in ("a", "b")]
        return "overrides" if any(key not in swallowed for key in invented) else "swallows" if invented else "runs"

    return [call(json.loads(payload)) for payload in payloads]


def answers(case):
    if "handler" in case:
        return {"calls": calls(case["handler"], case["payloads"])}
    validators = {name: attempt(prepare, case["schema"]) for name, prepare in RUNTIMES.items()}
    return {name: [attempt(validate, payload) for payload in case["payloads"]] for name, validate in validators.items()}


json.dump([answers(case) for case in json.load(sys.stdin)], sys.stdout)
