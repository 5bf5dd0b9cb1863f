"""Pydantic AI, run against its own function model."""

import re

from pydantic_ai import Agent, ModelResponse, TextPart, Tool, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from recording import save, source
from scenario import ANSWER, BAD, CALLS, GOOD, MODEL, PROMPT, STAMP, TOOLS, Json


def tool(definition: Json) -> Tool[None]:
    def run(**_: object) -> str:
        return next(call.result for call in CALLS if call.name == definition["name"])

    return Tool.from_schema(run, definition["name"], None, definition["inputSchema"])


def fixed(text: str) -> str:
    """Replaces the times and ids that a run makes up."""
    text = re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", STAMP, text)
    text = re.sub(r"PT[\d.]+S", "PT1S", text)
    return re.sub(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "00000000-0000-7000-8000-000000000000", text)


def record() -> None:
    # `args` is a string or an object, whichever the provider gave.
    parts = iter(
        [
            ToolCallPart(GOOD.name, GOOD.text, GOOD.id),
            ToolCallPart(BAD.name, BAD.arguments, BAD.id),
            TextPart(ANSWER),
        ]
    )
    model = FunctionModel(lambda _messages, _info: ModelResponse([next(parts)]), model_name=MODEL)
    result = Agent(model, tools=[tool(definition) for definition in TOOLS]).run_sync(PROMPT)
    origin = source("pydantic-ai-slim", "all_messages_json(), with times and ids replaced")
    save("pydantic-ai", origin, [fixed(result.all_messages_json().decode())])
