"""Coding agents' transcripts. No SDK writes these: each is built here in the shape that its `from` names."""

from collections.abc import Iterator
from dataclasses import replace

from anthropic.types.beta import BetaMessage

import anthropic_messages
from recording import build, compact, save, source
from scenario import ANSWER, CALLS, MODEL, PROMPT, ROWS, SECONDS, SERVER, STAMP, TURNS, Call, Json


def prefixed(call: Call, prefix: str) -> Call:
    return replace(call, name=prefix + call.name)


def mcp_content(call: Call) -> list[Json]:
    return [{"type": "text", "text": call.result}]


def claude_code_entries() -> Iterator[Json]:
    yield {"type": "user", "message": {"role": "user", "content": PROMPT}}
    for number, turn in enumerate(TURNS):
        block = anthropic_messages.block(turn and prefixed(turn, f"mcp__{SERVER}__"))
        body = anthropic_messages.body(number, [block], "tool_use" if turn else "end_turn")
        yield {"type": "assistant", "message": build(BetaMessage, body).to_dict()}
        if turn:
            message = {"role": "user", "content": [anthropic_messages.result(turn)]}
            yield {"type": "user", "message": message, "toolUseResult": mcp_content(turn)}


def claude_code() -> Iterator[Json]:
    parent = None
    for number, entry in enumerate(claude_code_entries()):
        uuid = f"00000000-0000-4000-8000-{number:012}"
        yield {
            "parentUuid": parent,
            "isSidechain": False,
            "cwd": ".",
            "sessionId": "s1",
            **entry,
            "uuid": uuid,
            "timestamp": STAMP,
        }
        parent = uuid


def codex() -> Iterator[Json]:
    def line(kind: str, **payload: object) -> Json:
        return {"timestamp": STAMP, "type": kind, "payload": payload}

    yield line("session_meta", id="s1", timestamp=STAMP, cwd=".")
    yield line("response_item", type="message", role="user", content=[{"type": "input_text", "text": PROMPT}])
    for call in CALLS:
        name = f"mcp__{SERVER}__{call.name}"
        yield line("response_item", type="function_call", name=name, arguments=call.text, call_id=call.id)
        yield line(
            "event_msg",
            type="mcp_tool_call_end",
            call_id=call.id,
            invocation={"server": SERVER, "tool": call.name, "arguments": call.arguments},
            duration={"secs": 1, "nanos": 0},
            result={"Ok": {"content": mcp_content(call)}},
        )
        yield line("response_item", type="function_call_output", call_id=call.id, output=call.result)
    yield line("event_msg", type="agent_message", message=ANSWER)
    yield line(
        "response_item", type="message", role="assistant", content=[{"type": "output_text", "text": ANSWER}]
    )


GEMINI_HEAD = {"sessionId": "s1", "projectHash": "0", "startTime": STAMP, "lastUpdated": STAMP}


def gemini_messages() -> Iterator[Json]:
    yield {"id": "m0", "timestamp": STAMP, "type": "user", "content": [{"text": PROMPT}]}
    for number, turn in enumerate(TURNS, 1):
        head = {"id": f"m{number}", "timestamp": STAMP, "type": "gemini", "model": MODEL}
        if turn is None:
            yield {**head, "content": ANSWER}
            continue
        named = {"id": turn.id, "name": f"mcp_{SERVER}_{turn.name}"}
        result = [{"functionResponse": {**named, "response": {"output": turn.result}}}]
        outcome = {"result": result, "status": "success", "timestamp": STAMP, "resultDisplay": turn.result}
        yield {**head, "content": "", "toolCalls": [{**named, "args": turn.arguments, **outcome}]}


def gemini_lines() -> Iterator[Json]:
    """A message is appended again, whole, each time that it changes."""
    yield GEMINI_HEAD
    for message in gemini_messages():
        yield message
        if "toolCalls" in message:
            yield {**message, "tokens": {"input": 9, "output": 5, "cached": 0, "total": 14}}
    yield {"$set": {"lastUpdated": STAMP}}


def opencode() -> Iterator[Json]:
    now = SECONDS * 1000

    def message(number: int, info: Json, part: Json) -> Json:
        id_ = f"msg_{number}"
        return {
            "info": {"id": id_, "sessionID": "s1", "time": {"created": now}, **info},
            "parts": [{"id": f"prt_{number}", "sessionID": "s1", "messageID": id_, **part}],
        }

    model = {"providerID": "test", "modelID": MODEL}
    tokens = {"input": 9, "output": 5, "reasoning": 0, "cache": {"read": 0, "write": 0}}
    assistant = {
        "role": "assistant",
        "parentID": "msg_0",
        **model,
        "mode": "build",
        "path": {"cwd": ".", "root": "."},
        "cost": 0,
        "tokens": tokens,
    }
    yield message(0, {"role": "user", "agent": "build", "model": model}, {"type": "text", "text": PROMPT})
    for number, call in enumerate(CALLS, 1):
        state = {
            "status": "completed",
            "input": call.arguments,
            "output": call.result,
            "title": "",
            "metadata": {},
            "time": {"start": now, "end": now},
        }
        yield message(
            number, assistant, {"type": "tool", "callID": call.id, "tool": call.name, "state": state}
        )
    yield message(len(TURNS), assistant, {"type": "text", "text": ANSWER})


def record() -> None:
    messages = source("anthropic", "BetaMessage.to_dict()")
    origin = f"{messages} in an envelope with some of the keys seen in public Claude Code transcripts"
    save("claude-code", origin, map(compact, claude_code()))
    origin = (
        "written in the script after ResponseItem in openai/codex at 001cb8e "
        "(codex-rs/protocol/src/models.rs), and RolloutLine, SessionMeta (abridged) and "
        "McpToolCallEndEvent in public copies of its protocol.rs"
    )
    save("codex", origin, map(compact, codex()))
    origin = "written in the script after chatRecordingTypes.d.ts in @google/gemini-cli-core==0.61.0"
    whole = {**GEMINI_HEAD, "messages": list(gemini_messages())}
    save("gemini-cli", f"{origin}, as one ConversationRecord", [compact(whole)])
    # A message that changes is appended again, as a record of its own.
    twice = [row for row in ROWS for _ in range(2)]
    origin = f"{origin}, as chatRecordingService.js appends them"
    save("gemini-cli-lines", origin, map(compact, gemini_lines()), twice)
    origin = (
        "written in the script after UserMessage, AssistantMessage and ToolPart in @opencode-ai/sdk==1.19.6"
    )
    save("opencode", origin, [compact(list(opencode()))])
