"""Rewrites the recordings of the named modules, or of all of them.

pip install -r requirements.txt && python main.py [module...]
npm install && node ai-sdk.mjs
biome format --write ../recorded/expected.json
"""

import os
import sys
from importlib import import_module

MODULES = [
    "openai_chat",
    "openai_responses",
    "anthropic_messages",
    "gemini",
    "gemini_interactions",
    "bedrock",
    "mcp_wire",
    "langchain_messages",
    "agents_sdk",
    "otel_genai",
    "otel_flattened",
    "langfuse_api",
    "litellm_logging",
    "pydantic_agent",
    "ollama_chat",
    "coding_agents",
]

# Read on import: without these, some SDKs fetch price lists or send traces.
OFFLINE = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LANGSMITH_TRACING": "false",
    "LANGFUSE_TRACING_ENABLED": "false",
    "HF_HUB_OFFLINE": "1",
}

if __name__ == "__main__":
    os.environ.update(OFFLINE)
    for name in sys.argv[1:] or MODULES:
        import_module(name).record()
