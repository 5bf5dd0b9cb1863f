"""OpenAI Chat Completions: responses, a request, batch files and streams."""

import json

from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming

from recording import build, checked, save, source, sse
from scenario import ANSWER, BAD, CALLS, CUT_ROWS, GOOD, MODEL, PROMPT, SECONDS, TOOLS, TURNS, Call, Json

DEFINITIONS = [
    {"type": "function", "function": {"name": tool["name"], "parameters": tool["inputSchema"]}}
    for tool in TOOLS
]


def tool_call(call: Call, arguments: str | None = None) -> Json:
    text = call.text if arguments is None else arguments
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": text}}


def message(turn: Call | None) -> Json:
    if turn is None:
        return {"role": "assistant", "content": ANSWER}
    return {"role": "assistant", "content": None, "tool_calls": [tool_call(turn)]}


def history(calls: list[Call]) -> list[Json]:
    messages: list[Json] = [{"role": "user", "content": PROMPT}]
    for call in calls:
        messages += [message(call), {"role": "tool", "tool_call_id": call.id, "content": call.result}]
    return messages


def request(calls: list[Call]) -> Json:
    body = {"model": MODEL, "messages": history(calls), "tools": DEFINITIONS}
    return checked(CompletionCreateParamsNonStreaming, body)


def completion(number: int, said: Json, finish: str | None = None) -> ChatCompletion:
    finish = finish or ("tool_calls" if "tool_calls" in said else "stop")
    head = {"id": f"chatcmpl-{number}", "object": "chat.completion", "created": SECONDS, "model": MODEL}
    return build(
        ChatCompletion, {**head, "choices": [{"index": 0, "finish_reason": finish, "message": said}]}
    )


def completions() -> list[ChatCompletion]:
    return [completion(number, message(turn)) for number, turn in enumerate(TURNS)]


def chunks() -> list[ChatCompletionChunk]:
    deltas: list[Json] = [{"role": "assistant", "content": None}]
    deltas += [{"tool_calls": [{"index": index, **tool_call(call, "")}]} for index, call in enumerate(CALLS)]
    for pair in zip(GOOD.fragments, BAD.fragments, strict=True):
        deltas += [
            {"tool_calls": [{"index": i, "function": {"arguments": text}}]} for i, text in enumerate(pair)
        ]
    bodies: list[Json] = [
        {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas
    ]
    bodies.append({"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]})
    bodies.append({"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 5, "total_tokens": 14}})
    head = {"id": "chatcmpl-0", "object": "chat.completion.chunk", "created": SECONDS, "model": MODEL}
    return [build(ChatCompletionChunk, {**head, **body}) for body in bodies]


def record_batch() -> None:
    envelope = "in a batch row written in the script, since the SDK has no type for one"
    row = {"custom_id": "row-0", "method": "POST", "url": "/v1/chat/completions", "body": request(CALLS)}
    save("openai-batch-input", source("openai", f"checked request params {envelope}"), [json.dumps(row)])
    outcomes: list[Json] = [
        {"response": {"status_code": 200, "request_id": f"req_{n}", "body": body.to_dict()}, "error": None}
        for n, body in enumerate(completions())
    ]
    outcomes.append({"response": None, "error": {"code": "batch_expired", "message": "The batch expired."}})
    save(
        "openai-batch-output",
        source("openai", f"ChatCompletion.to_dict() {envelope}; the last row failed"),
        (json.dumps({"id": f"batch_req_{n}", "custom_id": f"row-{n}", **o}) for n, o in enumerate(outcomes)),
        [GOOD.row, BAD.row, (None, "unknown")],
    )


def record() -> None:
    dumped = source("openai", "ChatCompletion.model_dump_json()")
    save("openai-chat", dumped, (each.model_dump_json() for each in completions()))
    cut = {"role": "assistant", "tool_calls": [tool_call(GOOD), tool_call(BAD, BAD.text[:-4])]}
    refusal = {"role": "assistant", "refusal": "I cannot do that."}
    stopped = [completion(0, cut, "length"), completion(1, refusal)]
    save(
        "openai-chat-stopped", dumped, (s.model_dump_json() for s in stopped), [*CUT_ROWS, (None, "refused")]
    )
    save("openai-chat-request", source("openai", "checked request params"), [json.dumps(request(CALLS))])
    events = [sse(chunk.to_json(indent=None)) for chunk in chunks()]
    save(
        "openai-chat-stream",
        source("openai", "ChatCompletionChunk.to_json() as SSE"),
        [*events, sse("[DONE]")],
    )
    save(
        "openai-chat-chunks",
        source("openai", "ChatCompletionChunk.model_dump_json(), one a line"),
        (chunk.model_dump_json() for chunk in chunks()),
    )
    record_batch()
