"""Both directions of an MCP connection, as its stdio transport writes them."""

from collections.abc import Iterator
from typing import Any

from mcp import types
from pydantic import BaseModel

from recording import save, source
from scenario import CALLS, PROMPT, TOOLS, Json


def wire(value: BaseModel) -> Json:
    return value.model_dump(mode="json", by_alias=True, exclude_none=True)


def text(value: str) -> types.TextContent:
    return types.TextContent(type="text", text=value)


def exchanges() -> Iterator[tuple[Any, BaseModel]]:
    peer = types.Implementation(name="docs", version="1.0.0")
    version = "2025-11-25"
    hello = types.InitializeRequestParams(
        protocol_version=version, capabilities=types.ClientCapabilities(), client_info=peer
    )
    yield (
        types.InitializeRequest(params=hello),
        types.InitializeResult(
            protocol_version=version, capabilities=types.ServerCapabilities(), server_info=peer
        ),
    )
    yield types.PingRequest(), types.EmptyResult()
    yield types.ListToolsRequest(), types.ListToolsResult(tools=[types.Tool.model_validate(t) for t in TOOLS])
    # A prompt has a name and arguments too, and this one shares its name with a tool.
    yield (
        types.GetPromptRequest(
            params=types.GetPromptRequestParams(name="read_doc", arguments={"style": "short"})
        ),
        types.GetPromptResult(messages=[types.PromptMessage(role="user", content=text(PROMPT))]),
    )
    for call in CALLS:
        yield (
            types.CallToolRequest(
                params=types.CallToolRequestParams(name=call.name, arguments=call.arguments)
            ),
            types.CallToolResult(content=[text(call.result)], structured_content={"result": call.result}),
        )


def messages() -> Iterator[BaseModel]:
    for number, (request, result) in enumerate(exchanges()):
        yield types.JSONRPCRequest(jsonrpc="2.0", id=number, **wire(request))
        yield types.JSONRPCResponse(jsonrpc="2.0", id=number, result=wire(result))
        if isinstance(request, types.InitializeRequest):
            yield types.JSONRPCNotification(jsonrpc="2.0", **wire(types.InitializedNotification()))


def record() -> None:
    save(
        "mcp",
        source("mcp", "JSON-RPC messages' model_dump_json(by_alias=True, exclude_none=True)"),
        (message.model_dump_json(by_alias=True, exclude_none=True) for message in messages()),
    )
