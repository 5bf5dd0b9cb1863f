"""Gemini Interactions: steps, and the events that stream them."""

from collections.abc import Iterator

from google.genai.interactions import Interaction, InteractionSSEEvent

from recording import build, save, source, sse
from scenario import ANSWER, CALLS, MODEL, PROMPT, TOOLS, Call, Json

HEAD = {"id": "interaction_1", "model": MODEL}


def step(call: Call) -> Json:
    return {"type": "function_call", "id": call.id, "name": call.name, "arguments": call.arguments}


def interaction() -> Interaction:
    steps: list[Json] = [{"type": "user_input", "content": [{"type": "text", "text": PROMPT}]}]
    for call in CALLS:
        result = {"type": "function_result", "call_id": call.id, "name": call.name, "result": call.result}
        steps += [step(call), result]
    steps.append({"type": "model_output", "content": [{"type": "text", "text": ANSWER}]})
    tools = [{"type": "function", "name": tool["name"], "parameters": tool["inputSchema"]} for tool in TOOLS]
    return build(Interaction, {**HEAD, "status": "completed", "steps": steps, "tools": tools})


def events() -> Iterator[Json]:
    yield {"event_type": "interaction.created", "interaction": {**HEAD, "status": "in_progress"}}
    for index, call in enumerate(CALLS):
        yield {"event_type": "step.start", "index": index, "step": {**step(call), "arguments": {}}}
        for text in call.fragments:
            yield {
                "event_type": "step.delta",
                "index": index,
                "delta": {"type": "arguments_delta", "arguments": text},
            }
        yield {"event_type": "step.stop", "index": index}
    yield {"event_type": "interaction.completed", "interaction": {**HEAD, "status": "requires_action"}}


def record() -> None:
    origin = source("google-genai", "Interaction.model_dump_json()")
    save("gemini-interactions", origin, [interaction().model_dump_json()])
    save(
        "gemini-interactions-stream",
        source("google-genai", "InteractionSSEEvent.model_dump_json() as SSE"),
        (sse(build(InteractionSSEEvent, event).model_dump_json(), event["event_type"]) for event in events()),
    )
