"""Gemini generateContent: both spellings, history, streams and batch rows."""

import json
from collections.abc import Iterator

from google.genai import types
from pydantic import BaseModel

from recording import save, source, sse
from scenario import ANSWER, BAD, CALLS, GOOD, MODEL, PROMPT, ROWS, TOOLS, TURNS, Call, Json

STOP = types.FinishReason.STOP


def part(turn: Call | None) -> types.Part:
    if turn is None:
        return types.Part.from_text(text=ANSWER)
    return types.Part.from_function_call(name=turn.name, args=turn.arguments)


def response(
    number: int, said: types.Part, finish: types.FinishReason | None
) -> types.GenerateContentResponse:
    candidate = types.Candidate(content=types.ModelContent([said]), finish_reason=finish, index=0)
    return types.GenerateContentResponse(
        candidates=[candidate], model_version=MODEL, response_id=f"r{number}"
    )


def history(calls: list[Call]) -> list[types.Content]:
    contents: list[types.Content] = [types.UserContent(PROMPT)]
    for call in calls:
        result = types.Part.from_function_response(name=call.name, response={"result": call.result})
        contents += [types.ModelContent([part(call)]), types.UserContent([result])]
    return contents


def wire(value: BaseModel) -> Json:
    return value.model_dump(mode="json", by_alias=True, exclude_none=True)


def request() -> Json:
    declarations = [
        types.FunctionDeclaration(name=tool["name"], parameters_json_schema=tool["inputSchema"])
        for tool in TOOLS
    ]
    tool = types.Tool(function_declarations=declarations)
    return {"contents": [wire(content) for content in history(CALLS)], "tools": [wire(tool)]}


def partial_arguments(call: Call) -> Iterator[types.PartialArg]:
    for key, value in call.arguments.items():
        if isinstance(value, bool):
            yield types.PartialArg(json_path=f"$.{key}", bool_value=value)
        else:
            yield types.PartialArg(json_path=f"$.{key}", string_value=value[:1], will_continue=True)
            yield types.PartialArg(json_path=f"$.{key}", string_value=value[1:])


def partial_stream() -> Iterator[types.GenerateContentResponse]:
    pieces: list[types.FunctionCall] = []
    for call in CALLS:
        pieces.append(types.FunctionCall(name=call.name, will_continue=True))
        pieces += [
            types.FunctionCall(partial_args=[arg], will_continue=True) for arg in partial_arguments(call)
        ]
        pieces.append(types.FunctionCall())
    for piece in pieces:
        yield response(0, types.Part(function_call=piece), STOP if piece is pieces[-1] else None)


def record() -> None:
    def origin(how: str) -> str:
        return source("google-genai", how)

    responses = [response(number, part(turn), STOP) for number, turn in enumerate(TURNS)]
    aliased = "model_dump(by_alias=True, exclude_none=True)"
    save("gemini", origin(f"GenerateContentResponse.{aliased}"), (json.dumps(wire(r)) for r in responses))
    save(
        "gemini-snake-case",
        origin("GenerateContentResponse.model_dump_json()"),
        (each.model_dump_json() for each in responses),
    )
    save("gemini-request", origin(f"Content and Tool {aliased}"), [json.dumps(request())])
    save("gemini-history", origin("Content.model_dump_json()"), (c.model_dump_json() for c in history(CALLS)))
    automatic = responses[-1].model_copy(update={"automatic_function_calling_history": history(CALLS)})
    save(
        "gemini-automatic",
        origin("GenerateContentResponse.to_json_dict()"),
        [json.dumps(automatic.to_json_dict())],
    )
    whole = [
        response(0, part(GOOD), None),
        response(0, part(BAD), None),
        response(0, types.Part(text=""), STOP),
    ]
    for name, chunks in [("gemini-stream", whole), ("gemini-stream-partial", partial_stream())]:
        save(
            name,
            origin(f"GenerateContentResponse.{aliased} as SSE"),
            (sse(json.dumps(wire(c))) for c in chunks),
        )
    rows = [
        types.InlinedResponse(response=each, metadata={"key": f"row-{n}"}) for n, each in enumerate(responses)
    ]
    rows.append(
        types.InlinedResponse(error=types.JobError(code=13, message="Failed."), metadata={"key": "row-3"})
    )
    save(
        "gemini-batch",
        origin(f"InlinedResponse.{aliased}; the last row failed"),
        (json.dumps(wire(row)) for row in rows),
        [*ROWS, (None, "unknown")],
    )
