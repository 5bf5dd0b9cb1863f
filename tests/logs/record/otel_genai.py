"""Spans in OpenTelemetry's GenAI conventions. The keys are the package's constants."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from opentelemetry.semconv._incubating.attributes import gen_ai_attributes as keys

from openai_responses import DEFINITIONS
from recording import save, source
from scenario import ANSWER, CALLS, MODEL, PROMPT, TURNS, Call, Json
from spans import Described, otlp, printed

Encode = Callable[[Any], Any]


def message(turn: Call | None) -> Json:
    if turn is None:
        return {"role": "assistant", "parts": [{"type": "text", "content": ANSWER}]}
    part = {"type": "tool_call", "id": turn.id, "name": turn.name, "arguments": turn.arguments}
    return {"role": "assistant", "parts": [part]}


def history(calls: list[Call]) -> list[Json]:
    messages = [{"role": "user", "parts": [{"type": "text", "content": PROMPT}]}]
    for call in calls:
        part = {"type": "tool_call_response", "id": call.id, "response": call.result}
        messages += [message(call), {"role": "tool", "parts": [part]}]
    return messages


def chat_spans() -> Iterator[Described]:
    operation = keys.GenAiOperationNameValues.CHAT.value
    for number, turn in enumerate(TURNS):
        output = {**message(turn), "finish_reason": "tool_call" if turn else "stop"}
        attributes = {
            keys.GEN_AI_OPERATION_NAME: operation,
            keys.GEN_AI_REQUEST_MODEL: MODEL,
            keys.GEN_AI_TOOL_DEFINITIONS: json.dumps(DEFINITIONS),
            keys.GEN_AI_INPUT_MESSAGES: json.dumps(history(CALLS[:number])),
            keys.GEN_AI_OUTPUT_MESSAGES: json.dumps([output]),
        }
        yield f"{operation} {MODEL}", attributes


def tool_spans(encode: Encode = json.dumps) -> Iterator[Described]:
    operation = keys.GenAiOperationNameValues.EXECUTE_TOOL.value
    for call in CALLS:
        attributes = {
            keys.GEN_AI_OPERATION_NAME: operation,
            keys.GEN_AI_TOOL_NAME: call.name,
            keys.GEN_AI_TOOL_CALL_ID: call.id,
            keys.GEN_AI_TOOL_CALL_ARGUMENTS: encode(call.arguments),
            keys.GEN_AI_TOOL_CALL_RESULT: call.result,
        }
        yield f"{operation} {call.name}", attributes


def record() -> None:
    def origin(how: str) -> str:
        return source(
            "opentelemetry-sdk", f"{how}; " + source("opentelemetry-semantic-conventions", "for the keys")
        )

    console, proto = "ConsoleSpanExporter", "encode_spans() as protobuf's JSON, whose ids are base64"
    scripted = "with message parts written in the script"
    save("otel-tool-printed", origin(console), printed(tool_spans()))
    save("otel-tool-otlp", origin(proto), otlp(tool_spans()))
    save("otel-tool-otlp-structured", origin(f"{proto}, with arguments as a map"), otlp(tool_spans(dict)))
    save("otel-chat-printed", origin(f"{console}, {scripted}"), printed(chat_spans()))
    save("otel-chat-otlp", origin(f"{proto}, {scripted}"), otlp(chat_spans()))
