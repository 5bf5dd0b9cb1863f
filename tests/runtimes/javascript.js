// What Ajv and Zod really do. The Zod model is built as docs/runtimes.md says.

import Ajv from "ajv";
import Ajv2019 from "ajv/dist/2019.js";
import Ajv2020 from "ajv/dist/2020.js";
import { z } from "zod";

const FORMATS = {
  date: z.iso.date,
  "date-time": z.iso.datetime,
  time: z.iso.time,
  email: z.email,
  uuid: z.uuid,
  uri: z.url,
  ipv4: z.ipv4,
};
const BOUNDS = {
  minimum: "gte",
  maximum: "lte",
  exclusiveMinimum: "gt",
  exclusiveMaximum: "lt",
  multipleOf: "multipleOf",
};

function ajv(options) {
  return (schema) => {
    const Class = /2019-09/.test(schema.$schema) ? Ajv2019 : /2020-12/.test(schema.$schema) ? Ajv2020 : Ajv;
    const validate = new Class({ strict: false, allErrors: true, logger: false, ...options }).compile(schema);
    return (data) => (validate(data) ? { data } : null);
  };
}

function zod({ strict, coerce }) {
  const scalars = coerce ? z.coerce : z;
  const chain = (start, schema, methods) =>
    Object.entries(methods).reduce(
      (model, [keyword, method]) => (keyword in schema ? model[method](schema[keyword]) : model),
      start,
    );

  return (root) => {
    const resolve = (schema) =>
      schema.$ref
        ? schema.$ref
            .split("/")
            .slice(1)
            .reduce((node, step) => node[step], root)
        : schema;
    const union = (options) => {
      const rest = options.filter((option) => option.type !== "null").map(build);
      const model = rest.length === 1 ? rest[0] : z.union(rest);
      return rest.length < options.length ? model.nullable() : model;
    };
    const tagOf = (branches) =>
      Object.keys(branches[0].properties ?? {}).find((key) => {
        const tags = branches.map((branch) => branch.properties?.[key]?.const);
        return tags.every((tag) => typeof tag === "string") && new Set(tags).size === tags.length;
      });

    function object(schema) {
      const others = schema.additionalProperties;
      if (!schema.properties) return z.record(z.string(), build(others ?? true));
      const field = ([key, inner]) => {
        if (schema.required?.includes(key)) return [key, build(inner)];
        return [
          key,
          inner.default === undefined ? build(inner).optional() : build(inner).default(inner.default),
        ];
      };
      const shape = Object.fromEntries(Object.entries(schema.properties).map(field));
      if (others === true) return z.looseObject(shape);
      return others
        ? z.object(shape).catchall(build(others))
        : strict
          ? z.strictObject(shape)
          : z.object(shape);
    }

    function build(schema) {
      if (typeof schema === "boolean") return schema ? z.any() : z.never();
      if (schema.$ref) return z.lazy(() => build(resolve(schema)));
      if (!schema.properties && schema.allOf?.length === 1) return build(schema.allOf[0]);
      if (!schema.properties && schema.anyOf) return union(schema.anyOf);
      if (!schema.properties && schema.oneOf) {
        const tag = tagOf(schema.oneOf.map(resolve));
        return tag
          ? z.discriminatedUnion(tag, schema.oneOf.map(resolve).map(build))
          : z.xor(schema.oneOf.map(build));
      }
      if (schema.enum || "const" in schema) return z.literal(schema.enum ?? [schema.const]);
      if (Array.isArray(schema.type)) return union(schema.type.map((type) => ({ ...schema, type })));
      switch (schema.type ?? (schema.properties && "object")) {
        case "object":
          return object(schema);
        case "array":
          return chain(z.array(build(schema.items ?? true)), schema, { minItems: "min", maxItems: "max" });
        case "string": {
          const text = chain(scalars.string(), schema, { minLength: "min", maxLength: "max" });
          if (schema.pattern) return text.regex(new RegExp(schema.pattern));
          return FORMATS[schema.format] ? text.check(FORMATS[schema.format]()) : text;
        }
        case "integer":
          return chain(scalars.number().int(), schema, BOUNDS);
        case "number":
          return chain(scalars.number(), schema, BOUNDS);
        case "boolean":
          return scalars.boolean();
        case "null":
          return z.null();
        default:
          return z.any();
      }
    }

    const model = build(root);
    return (data) => {
      const result = model.safeParse(data);
      return result.success ? result : null;
    };
  };
}

const RUNTIMES = {
  ajv: ajv({}),
  "ajv-coerce": ajv({ coerceTypes: true }),
  "ajv-strip": ajv({ removeAdditional: "all" }),
  zod: zod({}),
  "zod-strict": zod({ strict: true }),
  "zod-coerce": zod({ coerce: true }),
};

/** For each runtime and payload: the delivered JSON, null for a rejection, or false if the library threw. */
export function answers({ schema, payloads }) {
  const attempt = (task) => {
    try {
      return task();
    } catch {
      return false;
    }
  };
  const run = (compile) => {
    const validate = attempt(() => compile(JSON.parse(JSON.stringify(schema))));
    return payloads
      .map((payload) => attempt(() => validate(JSON.parse(payload))))
      .map((result) => result && JSON.stringify(result.data));
  };
  return Object.fromEntries(Object.entries(RUNTIMES).map(([name, compile]) => [name, run(compile)]));
}
