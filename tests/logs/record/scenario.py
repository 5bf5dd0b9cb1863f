"""The one conversation that every recording tells."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Row = tuple[str | None, str]


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: Json
    result: str
    verdict: str

    @property
    def text(self) -> str:
        return json.dumps(self.arguments, separators=(",", ":"))

    @property
    def fragments(self) -> list[str]:
        """The arguments as a stream sends them, cut inside a key or a string."""
        return [self.text[:4], self.text[4:-4], self.text[-4:]]

    @property
    def row(self) -> Row:
        return (self.name, self.verdict)


_HERE = Path(__file__).parent
_SCENARIO = json.loads((_HERE / "scenario.json").read_text())

TOOLS: list[Json] = json.loads((_HERE.parent / "tools.json").read_text())["tools"]
PROMPT: str = _SCENARIO["prompt"]
ANSWER: str = _SCENARIO["answer"]
MODEL: str = _SCENARIO["model"]
SECONDS: int = _SCENARIO["time"]
TIME = datetime.fromtimestamp(SECONDS, UTC)
STAMP = TIME.strftime("%Y-%m-%dT%H:%M:%S.000Z")
SERVER = "docs"
CALLS = [Call(**call) for call in _SCENARIO["calls"]]
GOOD, BAD = CALLS
ROWS = [call.row for call in CALLS]
CUT_ROWS = [GOOD.row, (BAD.name, "truncated")]
# What the model does in each turn: a call, or None for the final answer.
TURNS: list[Call | None] = [*CALLS, None]
