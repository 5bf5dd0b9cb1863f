"""The OpenAI Agents SDK, run against a mock transport with its traces kept in memory."""

import asyncio
import json
from itertools import count
from typing import Any

import httpx2
from agents import Agent, FunctionTool, OpenAIChatCompletionsModel, OpenAIResponsesModel, Runner, RunResult
from agents.tracing import Span, Trace, TracingProcessor, set_trace_provider
from agents.tracing.provider import DefaultTraceProvider
from openai import AsyncOpenAI

import openai_chat
import openai_responses
from recording import save, source
from scenario import CALLS, MODEL, PROMPT, TIME, TOOLS, Json


class FixedProvider(DefaultTraceProvider):
    def __init__(self) -> None:
        super().__init__()
        self.numbers = count(1)

    def time_iso(self) -> str:
        return TIME.isoformat()

    def gen_trace_id(self) -> str:
        return "trace_1"

    def gen_span_id(self) -> str:
        return f"span_{next(self.numbers)}"


class Collector(TracingProcessor):
    def __init__(self) -> None:
        self.exports: list[Json | None] = []

    def on_trace_start(self, trace: Trace) -> None:
        self.exports.append(trace.export())

    def on_span_end(self, span: Span[Any]) -> None:
        self.exports.append(span.export())

    def on_trace_end(self, trace: Trace) -> None: ...
    def on_span_start(self, span: Span[Any]) -> None: ...
    def shutdown(self) -> None: ...
    def force_flush(self) -> None: ...


def function_tool(tool: Json) -> FunctionTool:
    async def invoke(_context: object, _arguments: str) -> str:
        return next(call.result for call in CALLS if call.name == tool["name"])

    return FunctionTool(tool["name"], "", tool["inputSchema"], invoke, strict_json_schema=False)


def run(
    model: type[OpenAIChatCompletionsModel | OpenAIResponsesModel], replies: list[Any]
) -> tuple[RunResult, list[str]]:
    collector, provider = Collector(), FixedProvider()
    provider.set_processors([collector])
    set_trace_provider(provider)
    pending = iter(replies)
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, json=next(pending).to_dict()))
    http = httpx2.AsyncClient(transport=transport, trust_env=False)
    client = AsyncOpenAI(api_key="unused", base_url="https://example.com/v1", http_client=http)
    agent = Agent("docs", model=model(MODEL, client), tools=[function_tool(tool) for tool in TOOLS])
    result = asyncio.run(Runner.run(agent, PROMPT))
    return result, [json.dumps(export) for export in collector.exports]


def record() -> None:
    def origin(how: str) -> str:
        return source("openai-agents", how)

    _, spans = run(OpenAIChatCompletionsModel, openai_chat.completions())
    save("agents-generation-spans", origin("export() of a Chat Completions run's trace and spans"), spans)
    result, spans = run(OpenAIResponsesModel, openai_responses.responses())
    save("agents-response-spans", origin("export() of a Responses run's trace and spans"), spans)
    save("agents-input-list", origin("RunResult.to_input_list()"), [json.dumps(result.to_input_list())])
