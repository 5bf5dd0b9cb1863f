// Each contender compiles a schema's text to a function from the payload file's bytes to a verdict per payload.
// Formats are off everywhere, and whatever a verdict does not need is off wherever the docs offer a switch.

import { Validator as Cfworker } from "@cfworker/json-schema";
import Ajv from "ajv";
import Ajv2019 from "ajv/dist/2019.js";
import Ajv2020 from "ajv/dist/2020.js";
import { Validator as Ata } from "ata-validator";
import "ata-validator/codegen";
import initPeer, { Peer } from "../../target/peer/pkg/jsonschema_peer.js";
import peerUrl from "../../target/peer/pkg/jsonschema_peer.wasm?url";
import init, { Session } from "../../web/core/pkg/table.js";
import wasmUrl from "../../web/core/pkg/table.wasm?url";
import { workInSlices } from "../../web/core/slices.ts";

await Promise.all([init({ module_or_path: wasmUrl }), initPeer({ module_or_path: peerUrl })]);

const source = (schema) => ({ schema, draft: "2020-12", resources: {}, overrides: {} });

/** The calls that the page's worker makes, for a table of these columns. */
export function ajar(columns) {
  const session = new Session();
  session.setColumns(columns);
  return (schema) => {
    session.setSchema(source(schema));
    return (bytes) => {
      session.setPayloads(bytes);
      workInSlices((slice) => session.advance(slice), Infinity);
      return session.passes();
    };
  };
}

function eachLine(passes) {
  return (bytes) => {
    const lines = new TextDecoder().decode(bytes).split("\n");
    return lines.filter((line) => line.trim()).map(passes);
  };
}

/** Some real patterns compile only without the `u` flag. */
function regExp(pattern, flags) {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

function ajv(text) {
  const schema = JSON.parse(text);
  const Class = /draft-0/.test(schema.$schema) ? Ajv : /2019-09/.test(schema.$schema) ? Ajv2019 : Ajv2020;
  const validate = new Class({
    strict: false,
    validateFormats: false,
    validateSchema: false,
    messages: false,
    logger: false,
    code: { regExp, optimize: false },
    // Ajv applies the siblings of a `$ref` in draft 7 unless it is told to follow the specification.
    ignoreKeywordsWithRef: Class === Ajv,
  }).compile(schema);
  return eachLine((line) => validate(JSON.parse(line)));
}

let ataCompilations = 0;

function ata(text, engine) {
  // It keeps compiled code by the schema's content, so each compilation is given a comment of its own.
  const schema = { ...JSON.parse(text), $comment: String(ataCompilations++) };
  const validator = new Ata(schema, { assertFormat: false, useDefaults: false, abortEarly: true, engine });
  return eachLine((line) => validator.isValidObject(JSON.parse(line)));
}

function cfworker(text) {
  const schema = JSON.parse(text);
  const draft = /draft-04/.test(schema.$schema) ? "4" : /draft-0/.test(schema.$schema) ? "7" : undefined;
  const validator = new Cfworker(schema, { draft, shortCircuit: true, formatAssertions: false });
  return eachLine((line) => validator.validate(JSON.parse(line)).valid);
}

let peer;

function jsonschema(text, inPlace) {
  peer?.free();
  peer = undefined;
  peer = new Peer(text, inPlace);
  return (bytes) => peer.passes(bytes);
}

/** Where a library's docs offer two ways, both take part. */
export const PEERS = {
  ajv,
  ata: (text) => ata(text, "auto"),
  "ata interpreted": (text) => ata(text, "interpreter"),
  cfworker,
  "jsonschema Value": (text) => jsonschema(text, false),
  "jsonschema JsonText": (text) => jsonschema(text, true),
};
