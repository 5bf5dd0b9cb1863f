"""Ollama's chat responses, whole and streamed."""

from ollama import ChatResponse, Message

from recording import save, source
from scenario import ANSWER, CALLS, MODEL, STAMP, TURNS, Call


def message(turn: Call | None) -> Message:
    if turn is None:
        return Message(role="assistant", content=ANSWER)
    function = Message.ToolCall.Function(name=turn.name, arguments=turn.arguments)
    return Message(role="assistant", content="", tool_calls=[Message.ToolCall(function=function)])


def response(said: Message, *, done: bool) -> ChatResponse:
    return ChatResponse(
        model=MODEL, created_at=STAMP, message=said, done=done, done_reason="stop" if done else None
    )


def record() -> None:
    whole = (response(message(turn), done=True).model_dump_json() for turn in TURNS)
    save("ollama", source("ollama", "ChatResponse.model_dump_json()"), whole)
    chunks = [response(message(call), done=False) for call in CALLS]
    chunks.append(response(Message(role="assistant", content=""), done=True))
    origin = source("ollama", "ChatResponse.model_dump_json(exclude_none=True) of each chunk")
    save("ollama-stream", origin, (chunk.model_dump_json(exclude_none=True) for chunk in chunks))
