"""OpenAI Responses: responses, a request, hosted MCP, namespaces and a stream."""

import json
from collections.abc import Iterator

from openai.types.responses import Response, ResponseStreamEvent
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming

from recording import build, checked, save, source, sse
from scenario import ANSWER, BAD, CALLS, GOOD, MODEL, PROMPT, ROWS, SECONDS, SERVER, TOOLS, TURNS, Call, Json

DEFINITIONS = [
    {"type": "function", "name": tool["name"], "parameters": tool["inputSchema"], "strict": False}
    for tool in TOOLS
]


def item(turn: Call | None) -> Json:
    if turn is None:
        content = [{"type": "output_text", "text": ANSWER, "annotations": []}]
        return {
            "type": "message",
            "id": "msg_1",
            "role": "assistant",
            "status": "completed",
            "content": content,
        }
    ids = {"id": f"fc_{turn.id}", "call_id": turn.id}
    return {"type": "function_call", **ids, "name": turn.name, "arguments": turn.text, "status": "completed"}


def body(number: int, output: list[Json], tools: list[Json] = DEFINITIONS, status: str = "completed") -> Json:
    head = {
        "id": f"resp_{number}",
        "object": "response",
        "created_at": SECONDS,
        "model": MODEL,
        "status": status,
    }
    return {**head, "output": output, "parallel_tool_calls": True, "tool_choice": "auto", "tools": tools}


def responses() -> list[Response]:
    return [build(Response, body(number, [item(turn)])) for number, turn in enumerate(TURNS)]


def request() -> Json:
    items: list[Json] = [{"role": "user", "content": PROMPT}]
    for call in CALLS:
        items += [item(call), {"type": "function_call_output", "call_id": call.id, "output": call.result}]
    return checked(ResponseCreateParamsNonStreaming, {"model": MODEL, "input": items, "tools": DEFINITIONS})


def hosted(call: Call, kind: str, id_: str, **more: str) -> Json:
    return {
        "type": kind,
        "id": id_,
        "server_label": SERVER,
        "name": call.name,
        "arguments": call.text,
        **more,
    }


def record_hosted() -> None:
    server = [{"type": "mcp", "server_label": SERVER, "server_url": "https://example.com/mcp"}]
    tools = [{"name": tool["name"], "input_schema": tool["inputSchema"]} for tool in TOOLS]
    listing = {"type": "mcp_list_tools", "id": "mcpl_1", "server_label": SERVER, "tools": tools}
    read = hosted(GOOD, "mcp_call", "mcp_1", output=GOOD.result, status="completed")
    remove = hosted(BAD, "mcp_call", "mcp_2", output=BAD.result, status="completed")
    asked = hosted(BAD, "mcp_approval_request", "mcpr_1")
    outputs = {
        "mcp": [[listing, read, remove, item(None)]],
        "mcp-approval": [[listing, read, asked]],
        "mcp-approved": [[read, asked], [{**remove, "approval_request_id": asked["id"]}, item(None)]],
    }
    for name, turns in outputs.items():
        records = (
            build(Response, body(n, turn, server)).to_json(indent=None) for n, turn in enumerate(turns)
        )
        # An approved call comes again in the next response, under a new id.
        rows = [*ROWS, BAD.row] if name == "mcp-approved" else ROWS
        save(f"openai-responses-{name}", source("openai", "Response.to_json()"), records, rows)


def events() -> Iterator[Json]:
    yield {"type": "response.created", "response": body(0, [], status="in_progress")}
    for index, call in enumerate(CALLS):
        whole = item(call)
        begun = {**whole, "arguments": "", "status": "in_progress"}
        place = {"item_id": whole["id"], "output_index": index}
        yield {"type": "response.output_item.added", "output_index": index, "item": begun}
        for text in call.fragments:
            yield {"type": "response.function_call_arguments.delta", **place, "delta": text}
        yield {"type": "response.function_call_arguments.done", **place, "arguments": call.text}
        yield {"type": "response.output_item.done", "output_index": index, "item": whole}
    yield {"type": "response.completed", "response": body(0, [item(call) for call in CALLS])}


def record() -> None:
    dumped = source("openai", "Response.model_dump_json()")
    save("openai-responses", dumped, (response.model_dump_json() for response in responses()))
    save("openai-responses-request", source("openai", "checked request params"), [json.dumps(request())])
    namespace = [{"type": "namespace", "name": SERVER, "description": "Documents.", "tools": DEFINITIONS}]
    spaced = build(Response, body(0, [{**item(call), "namespace": SERVER} for call in CALLS], namespace))
    save("openai-responses-namespace", source("openai", "Response.to_json(), indented"), [spaced.to_json()])
    stream = [build(ResponseStreamEvent, {**event, "sequence_number": n}) for n, event in enumerate(events())]
    save(
        "openai-responses-stream",
        source("openai", "ResponseStreamEvent.to_json() as SSE"),
        (sse(event.to_json(indent=None), event.type) for event in stream),
    )
    record_hosted()
