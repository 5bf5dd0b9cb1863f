"""LangChain messages, in each of the ways that they are dumped."""

import json

from langchain_core.load import dumpd
from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    BaseMessage,
    HumanMessage,
    ToolMessage,
    messages_to_dict,
)
from langchain_core.messages.tool import tool_call, tool_call_chunk

import anthropic_messages
import openai_chat
from recording import save, source
from scenario import ANSWER, BAD, CALLS, GOOD, PROMPT, Call, Json


def from_openai(*calls: Json) -> AIMessage:
    """LangChain itself parses the provider's calls into `tool_calls` and `invalid_tool_calls`."""
    return AIMessage("", id="message-0", additional_kwargs={"tool_calls": list(calls)})


def from_anthropic(call: Call) -> AIMessage:
    parsed = tool_call(name=call.name, args=call.arguments, id=call.id)
    return AIMessage([anthropic_messages.block(call)], tool_calls=[parsed])


def conversation(asked: list[AIMessage]) -> list[BaseMessage]:
    messages: list[BaseMessage] = [HumanMessage(PROMPT)]
    for call, message in zip(CALLS, asked, strict=True):
        messages += [message, ToolMessage(call.result, tool_call_id=call.id, name=call.name)]
    messages.append(AIMessage(ANSWER))
    for number, each in enumerate(messages):
        each.id = f"message-{number}"
    return messages


def chunks() -> list[AIMessageChunk]:
    pieces = []
    for index, call in enumerate(CALLS):
        pieces.append(tool_call_chunk(name=call.name, args="", id=call.id, index=index))
        pieces += [tool_call_chunk(args=text, index=index) for text in call.fragments]
    last = AIMessageChunk(
        "", id="run-1", chunk_position="last", response_metadata={"finish_reason": "tool_calls"}
    )
    return [*(AIMessageChunk("", id="run-1", tool_call_chunks=[piece]) for piece in pieces), last]


def record() -> None:
    def origin(how: str) -> str:
        return source("langchain-core", how)

    plain = conversation(
        [AIMessage("", tool_calls=[tool_call(name=c.name, args=c.arguments, id=c.id)]) for c in CALLS]
    )
    save("langchain", origin("messages' model_dump_json()"), (message.model_dump_json() for message in plain))
    openai = conversation([from_openai(openai_chat.tool_call(call)) for call in CALLS])
    save(
        "langchain-dumpd",
        origin("dumpd(), with OpenAI's calls in additional_kwargs"),
        [json.dumps(dumpd(openai))],
    )
    anthropic = messages_to_dict(conversation([from_anthropic(call) for call in CALLS]))
    save(
        "langchain-dicts",
        origin("messages_to_dict(), with Anthropic's blocks as content"),
        [json.dumps(anthropic)],
    )
    content = [
        AIMessage(content_blocks=m.content_blocks, id=m.id) if isinstance(m, AIMessage) else m for m in plain
    ]
    save(
        "langchain-blocks",
        origin("model_dump_json() with content_blocks"),
        (m.model_dump_json() for m in content),
    )
    invalid = from_openai(openai_chat.tool_call(GOOD), openai_chat.tool_call(BAD, BAD.text.replace(",", " ")))
    invalid.additional_kwargs = {}
    save(
        "langchain-invalid",
        origin("AIMessage.model_dump_json() with invalid_tool_calls"),
        [invalid.model_dump_json()],
        [GOOD.row, (BAD.name, "unreadable")],
    )
    first, *rest = stream = chunks()
    save(
        "langchain-chunks", origin("AIMessageChunk.model_dump_json()"), (c.model_dump_json() for c in stream)
    )
    save(
        "langchain-chunks-summed",
        origin("model_dump_json() of the chunks' sum"),
        [sum(rest, first).model_dump_json()],
    )
