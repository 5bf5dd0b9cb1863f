"""Bedrock Converse and ConverseStream. boto3 returns plain dicts, so each is checked against its shape."""

import json
from collections.abc import Iterator

from botocore.loaders import Loader
from botocore.model import ServiceModel
from botocore.validate import validate_parameters

from recording import save, source
from scenario import ANSWER, CALLS, MODEL, PROMPT, TOOLS, TURNS, Call, Json

COSTS = {"usage": {"inputTokens": 9, "outputTokens": 5, "totalTokens": 14}, "metrics": {"latencyMs": 1}}


def message(turn: Call | None) -> Json:
    if turn is None:
        return {"role": "assistant", "content": [{"text": ANSWER}]}
    use = {"toolUseId": turn.id, "name": turn.name, "input": turn.arguments}
    return {"role": "assistant", "content": [{"toolUse": use}]}


def response(turn: Call | None) -> Json:
    return {"output": {"message": message(turn)}, "stopReason": "tool_use" if turn else "end_turn", **COSTS}


def request() -> Json:
    messages: list[Json] = [{"role": "user", "content": [{"text": PROMPT}]}]
    for call in CALLS:
        content = {"json": json.loads(call.result)} if call.result.startswith("{") else {"text": call.result}
        result = {"toolResult": {"toolUseId": call.id, "content": [content]}}
        messages += [message(call), {"role": "user", "content": [result]}]
    tools = [
        {"toolSpec": {"name": tool["name"], "inputSchema": {"json": tool["inputSchema"]}}} for tool in TOOLS
    ]
    return {"modelId": MODEL, "messages": messages, "toolConfig": {"tools": tools}}


def events() -> Iterator[Json]:
    yield {"messageStart": {"role": "assistant"}}
    for index, call in enumerate(CALLS):
        place = {"contentBlockIndex": index}
        yield {
            "contentBlockStart": {"start": {"toolUse": {"toolUseId": call.id, "name": call.name}}, **place}
        }
        for text in call.fragments:
            yield {"contentBlockDelta": {"delta": {"toolUse": {"input": text}}, **place}}
        yield {"contentBlockStop": place}
    yield {"messageStop": {"stopReason": "tool_use"}}
    yield {"metadata": COSTS}


def record() -> None:
    service = ServiceModel(Loader().load_service_model("bedrock-runtime", "service-2"))
    for name, shape, values in [
        ("bedrock", "ConverseResponse", [response(turn) for turn in TURNS]),
        ("bedrock-request", "ConverseRequest", [request()]),
        ("bedrock-stream", "ConverseStreamOutput", list(events())),
    ]:
        for value in values:
            validate_parameters(value, service.shape_for(shape))
        save(name, source("botocore", f"json.dumps of dicts validated as {shape}"), map(json.dumps, values))
