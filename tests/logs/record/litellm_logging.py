"""LiteLLM's responses, and the payload that it hands to logging callbacks."""

import json

from litellm import ModelResponse
from litellm.litellm_core_utils.litellm_logging import Logging, get_standard_logging_object_payload

from openai_chat import DEFINITIONS, completions, history
from recording import save, source
from scenario import CALLS, MODEL, TIME, Json


def payload(messages: list[Json], response: ModelResponse) -> str:
    logging = Logging(
        MODEL, messages, False, "completion", TIME, "request-1", "function-1", litellm_trace_id="trace-1"
    )
    logging.update_environment_variables({}, {"tools": DEFINITIONS}, MODEL, custom_llm_provider="openai")
    logged = get_standard_logging_object_payload(
        logging.model_call_details, response, TIME, TIME, logging, "success"
    )
    if logged is None:
        raise ValueError("LiteLLM made no payload")
    return json.dumps(logged)


def record() -> None:
    responses = [ModelResponse(**completion.to_dict()) for completion in completions()]
    save(
        "litellm",
        source("litellm", "ModelResponse.model_dump_json()"),
        (r.model_dump_json() for r in responses),
    )
    # The second request: one call is in its history and the other in its response.
    logged = payload(history(CALLS[:1]), responses[1])
    save("litellm-payload", source("litellm", "json.dumps of a StandardLoggingPayload"), [logged])
