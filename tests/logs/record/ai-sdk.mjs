// Records the Vercel AI SDK, driven by its own mock model.

import { readFileSync, writeFileSync } from "node:fs";
import { generateText, jsonSchema, readUIMessageStream, stepCountIs, streamText, tool } from "ai";
import { convertArrayToReadableStream, convertReadableStreamToArray, MockLanguageModelV3 } from "ai/test";

const at = (path) => new URL(path, import.meta.url);
const read = (path) => JSON.parse(readFileSync(at(path), "utf8"));
const lines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

const { prompt, calls, answer, model: modelId, time } = read("scenario.json");
const turns = [...calls, null];
const usage = { inputTokens: { total: 9 }, outputTokens: { total: 5 } };

function save(name, how, text) {
  writeFileSync(at(`../recorded/${name}.log`), text);
  const expected = read("../recorded/expected.json");
  expected[name] = {
    from: `ai==${read("package.json").dependencies.ai}, ${how}`,
    rows: calls.map((call) => [call.name, call.verdict]),
  };
  writeFileSync(at("../recorded/expected.json"), `${JSON.stringify(expected, null, 2)}\n`);
}

const metadata = (number) => ({ id: `response_${number}`, modelId, timestamp: new Date(time * 1000) });
const finish = (call) => ({ finishReason: { unified: call ? "tool-calls" : "stop" }, usage });

function toolCall(call) {
  return {
    type: "tool-call",
    toolCallId: call.id,
    toolName: call.name,
    input: JSON.stringify(call.arguments),
  };
}

function generated(call, number) {
  const content = [call ? toolCall(call) : { type: "text", text: answer }];
  return { content, ...finish(call), response: metadata(number), warnings: [] };
}

function streamedParts(call) {
  if (!call) {
    const id = "text_1";
    return [
      { type: "text-start", id },
      { type: "text-delta", id, delta: answer },
      { type: "text-end", id },
    ];
  }
  const { id, name } = call;
  const { input } = toolCall(call);
  const fragments = [input.slice(0, 4), input.slice(4, -4), input.slice(-4)];
  return [
    { type: "tool-input-start", id, toolName: name },
    ...fragments.map((delta) => ({ type: "tool-input-delta", id, delta })),
    { type: "tool-input-end", id },
    toolCall(call),
  ];
}

function streamed(call, number) {
  const head = { type: "response-metadata", ...metadata(number) };
  const parts = [head, ...streamedParts(call), { type: "finish", ...finish(call) }];
  return { stream: convertArrayToReadableStream(parts) };
}

/** The options of one run. With `dynamic`, tools are marked as those of an MCP client are. */
function options({ dynamic = false } = {}) {
  let turn = 0;
  const next = (make) => async () => make(turns[turn], turn++);
  const tools = read("../tools.json").tools.map(({ name, inputSchema }) => [
    name,
    tool({
      type: dynamic ? "dynamic" : "function",
      inputSchema: jsonSchema(inputSchema),
      execute: () => calls.find((call) => call.name === name).result,
    }),
  ]);
  return {
    model: new MockLanguageModelV3({ modelId, doGenerate: next(generated), doStream: next(streamed) }),
    tools: Object.fromEntries(tools),
    prompt,
    stopWhen: stepCountIs(turns.length),
  };
}

const ui = { generateMessageId: () => "message_2" };

async function uiMessages(run) {
  const stream = streamText(run).toUIMessageStream(ui);
  const states = await convertReadableStreamToArray(readUIMessageStream({ stream }));
  return [{ id: "message_1", role: "user", parts: [{ type: "text", text: prompt }] }, states.at(-1)];
}

const result = await generateText(options());
save("ai-sdk-steps", "JSON.stringify of generateText's steps, as one array", lines([result.steps]));
save("ai-sdk-messages", "JSON.stringify of each of response.messages", lines(result.response.messages));

const parts = await convertReadableStreamToArray(streamText(options()).fullStream);
save("ai-sdk-stream", "JSON.stringify of each part of streamText's fullStream", lines(parts));

save("ai-sdk-ui", "UI messages from readUIMessageStream", lines([await uiMessages(options())]));
const dynamic = await uiMessages(options({ dynamic: true }));
save("ai-sdk-ui-dynamic", "UI messages from readUIMessageStream, with dynamic tools", lines([dynamic]));

const body = await streamText(options()).toUIMessageStreamResponse(ui).text();
save("ai-sdk-ui-stream", "the body of toUIMessageStreamResponse()", body);
