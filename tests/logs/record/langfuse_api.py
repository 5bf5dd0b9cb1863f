"""Langfuse observations. Its API returns their input and output as JSON strings."""

import json

from langfuse.api import ObservationsV2Meta, ObservationsV2Response, ObservationV2

from openai_chat import DEFINITIONS, history, message
from recording import save, source
from scenario import CALLS, MODEL, TIME, TURNS, Call


def observation(id_: str, kind: str, **fields: str) -> ObservationV2:
    return ObservationV2(
        id=id_, trace_id="trace-1", project_id="project-1", start_time=TIME, type=kind, **fields
    )


def generation(number: int, turn: Call | None) -> ObservationV2:
    given = json.dumps({"tools": DEFINITIONS, "messages": history(CALLS[:number])})
    said = json.dumps(message(turn))
    return observation(
        f"generation-{number}", "GENERATION", name="chat", model=MODEL, input=given, output=said
    )


def tool(call: Call) -> ObservationV2:
    return observation(f"tool-{call.name}", "TOOL", name=call.name, input=call.text, output=call.result)


def record() -> None:
    page = ObservationsV2Response(
        data=[generation(*each) for each in enumerate(TURNS)], meta=ObservationsV2Meta()
    )
    save("langfuse-generations", source("langfuse", "ObservationsV2Response.json()"), [page.json()])
    save("langfuse-tools", source("langfuse", "ObservationV2.json()"), (tool(call).json() for call in CALLS))
