"""Spans whose messages are flattened into numbered attributes: OpenLLMetry and OpenInference."""

import json
from collections.abc import Iterator

from openinference.semconv.trace import (
    MessageAttributes,
    OpenInferenceSpanKindValues,
    SpanAttributes,
    ToolAttributes,
    ToolCallAttributes,
)
from opentelemetry import semconv_ai

from openai_chat import DEFINITIONS, history, message
from recording import save, source
from scenario import CALLS, TOOLS, TURNS, Json
from spans import Described, otlp, printed


def flattened(prefix: str, items: list[Json]) -> Json:
    return {
        f"{prefix}.{index}.{key}": value
        for index, item in enumerate(items)
        for key, value in item.items()
        if value is not None
    }


def openllmetry_message(said: Json) -> Json:
    calls = [{"id": call["id"], **call["function"]} for call in said.get("tool_calls", [])]
    return {**said, "tool_calls": None, **flattened("tool_calls", calls)}


def openllmetry() -> Iterator[Described]:
    keys = semconv_ai.SpanAttributes
    functions = [{"name": tool["name"], "parameters": json.dumps(tool["inputSchema"])} for tool in TOOLS]
    for number, turn in enumerate(TURNS):
        output = {"finish_reason": "tool_calls" if turn else "stop", **openllmetry_message(message(turn))}
        attributes = {
            **flattened(keys.LLM_PROMPTS, [openllmetry_message(said) for said in history(CALLS[:number])]),
            **flattened(keys.LLM_REQUEST_FUNCTIONS, functions),
            **flattened(keys.LLM_COMPLETIONS, [output]),
        }
        yield "openai.chat", attributes


def openinference_message(said: Json) -> Json:
    calls = [
        {
            ToolCallAttributes.TOOL_CALL_ID: call["id"],
            ToolCallAttributes.TOOL_CALL_FUNCTION_NAME: call["function"]["name"],
            ToolCallAttributes.TOOL_CALL_FUNCTION_ARGUMENTS_JSON: call["function"]["arguments"],
        }
        for call in said.get("tool_calls", [])
    ]
    return {
        MessageAttributes.MESSAGE_ROLE: said["role"],
        MessageAttributes.MESSAGE_CONTENT: said["content"],
        MessageAttributes.MESSAGE_TOOL_CALL_ID: said.get("tool_call_id"),
        **flattened(MessageAttributes.MESSAGE_TOOL_CALLS, calls),
    }


def openinference_chat() -> Iterator[Described]:
    tools = [{ToolAttributes.TOOL_JSON_SCHEMA: json.dumps(tool)} for tool in DEFINITIONS]
    for number, turn in enumerate(TURNS):
        prompts = [openinference_message(said) for said in history(CALLS[:number])]
        attributes = {
            SpanAttributes.OPENINFERENCE_SPAN_KIND: OpenInferenceSpanKindValues.LLM.value,
            **flattened(SpanAttributes.LLM_TOOLS, tools),
            **flattened(SpanAttributes.LLM_INPUT_MESSAGES, prompts),
            **flattened(SpanAttributes.LLM_OUTPUT_MESSAGES, [openinference_message(message(turn))]),
        }
        yield "ChatCompletion", attributes


def openinference_tools() -> Iterator[Described]:
    schemas = {tool["name"]: tool["inputSchema"] for tool in TOOLS}
    for call in CALLS:
        attributes = {
            SpanAttributes.OPENINFERENCE_SPAN_KIND: OpenInferenceSpanKindValues.TOOL.value,
            SpanAttributes.TOOL_NAME: call.name,
            SpanAttributes.TOOL_PARAMETERS: json.dumps(schemas[call.name]),
            SpanAttributes.INPUT_VALUE: call.text,
            SpanAttributes.INPUT_MIME_TYPE: "application/json",
            SpanAttributes.OUTPUT_VALUE: call.result,
        }
        yield call.name, attributes


def record() -> None:
    origin = source(
        "opentelemetry-semantic-conventions-ai", "its prefixes with suffixes written in the script"
    )
    save("openllmetry-printed", f"{origin}, ConsoleSpanExporter", printed(openllmetry()))
    save("openllmetry-otlp", f"{origin}, OTLP as protobuf's JSON", otlp(openllmetry()))
    origin = source("openinference-semantic-conventions", "its keys")
    save("openinference-chat", f"{origin}, ConsoleSpanExporter", printed(openinference_chat()))
    save("openinference-tool", f"{origin}, OTLP as protobuf's JSON", otlp(openinference_tools()))
