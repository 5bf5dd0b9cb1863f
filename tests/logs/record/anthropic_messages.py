"""Anthropic Messages: messages, a request, hosted tools, batch results and streams."""

import json
from collections.abc import Iterator

from anthropic.types import Message, RawMessageStreamEvent, ToolResultBlockParam, ToolUseBlockParam
from anthropic.types.beta import BetaMessage
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from anthropic.types.messages import MessageBatchIndividualResponse

from recording import build, checked, save, source, sse
from scenario import ANSWER, CALLS, CUT_ROWS, MODEL, PROMPT, ROWS, SERVER, TOOLS, TURNS, Call, Json


def block(turn: Call | None) -> Json:
    if turn is None:
        return {"type": "text", "text": ANSWER}
    return {"type": "tool_use", "id": turn.id, "name": turn.name, "input": turn.arguments}


def result(call: Call) -> Json:
    return {"type": "tool_result", "tool_use_id": call.id, "content": [{"type": "text", "text": call.result}]}


def body(number: int, content: list[Json], stop: str | None) -> Json:
    head = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": MODEL}
    return {**head, "content": content, "stop_reason": stop, "usage": {"input_tokens": 9, "output_tokens": 5}}


def bodies() -> list[Json]:
    return [body(n, [block(turn)], "tool_use" if turn else "end_turn") for n, turn in enumerate(TURNS)]


def request() -> Json:
    tools = [{"name": tool["name"], "input_schema": tool["inputSchema"]} for tool in TOOLS]
    messages: list[Json] = [{"role": "user", "content": PROMPT}]
    params = {"model": MODEL, "max_tokens": 256, "messages": messages, "tools": tools}
    checked(MessageCreateParamsNonStreaming, params)
    # Blocks are checked one by one: pydantic loses them in a lazily validated union.
    for call in CALLS:
        messages.append({"role": "assistant", "content": [checked(ToolUseBlockParam, block(call))]})
        messages.append({"role": "user", "content": [checked(ToolResultBlockParam, result(call))]})
    return params


def events() -> Iterator[Json]:
    yield {"type": "message_start", "message": body(0, [], None)}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    yield {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "On it."}}
    yield {"type": "content_block_stop", "index": 0}
    for index, call in enumerate(CALLS, 1):
        yield {"type": "content_block_start", "index": index, "content_block": {**block(call), "input": {}}}
        for text in ["", *call.fragments]:
            delta = {"type": "input_json_delta", "partial_json": text}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 5}}
    yield {"type": "message_stop"}


def record_hosted() -> None:
    blocks: list[Json] = []
    for call in CALLS:
        blocks.append({**block(call), "type": "mcp_tool_use", "server_name": SERVER})
        blocks.append({**result(call), "type": "mcp_tool_result", "is_error": False})
    mcp = build(BetaMessage, body(0, [*blocks, block(None)], "end_turn"))
    save("anthropic-mcp", source("anthropic", "BetaMessage.model_dump_json()"), [mcp.model_dump_json()])
    search = [
        {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "a.md"}},
        {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": []},
    ]
    message = build(Message, body(0, [*search, *map(block, CALLS)], "tool_use"))
    origin = source("anthropic", "Message.to_json(); the provider's own web_search gives no row")
    save("anthropic-server-tool", origin, [message.to_json()])


def record_batch() -> None:
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded."}}
    results = [{"type": "succeeded", "message": each} for each in bodies()]
    results += [{"type": "errored", "error": error}, {"type": "expired"}]
    rows = [{"custom_id": f"row-{n}", "result": each} for n, each in enumerate(results)]
    save(
        "anthropic-batch",
        source("anthropic", "MessageBatchIndividualResponse.to_json(); one row errored and one expired"),
        (build(MessageBatchIndividualResponse, row).to_json(indent=None) for row in rows),
        [*ROWS, (None, "unknown"), (None, "unknown")],
    )


def record() -> None:
    messages = (build(Message, each).model_dump_json() for each in bodies())
    save("anthropic", source("anthropic", "Message.model_dump_json()"), messages)
    save("anthropic-request", source("anthropic", "checked request params"), [json.dumps(request())])
    stream = [
        sse(build(RawMessageStreamEvent, event).to_json(indent=None), event["type"]) for event in events()
    ]
    origin = source("anthropic", "RawMessageStreamEvent.to_json() as SSE")
    save("anthropic-stream", origin, stream)
    save("anthropic-stream-cut", f"{origin}, ending before the last fragment", stream[:-4], CUT_ROWS)
    record_hosted()
    record_batch()
