//! Zod schemas.

use ajar_analysis::{
    graph::Bound,
    model::{Field, OtherKeys, ROOT, Shape, TypeId, split_null},
};
use ajar_engine::{
    double::{self, MAX_SAFE_INTEGER},
    json::Tree,
    schema::{Counts, NumberTest, TypeSet},
};

use super::{
    CodeLossKind,
    names::string,
    printer::Printer,
    syntax::TYPESCRIPT,
    target::{Form, FormatType, Target, TypeSystem},
    typescript::declarations,
};

pub static TARGET: Target = Target {
    file_name: "schema.ts",
    syntax: &TYPESCRIPT,
    library: Some("zod"),
    form: Form::Types(TypeSystem {
        print,
        declares_objects: false,
        has_exclusive_unions: true,
        bounds_integers_by_any_number: true,
        format_types: &[
            FormatType::own("date", "z.iso.date()").or_in_modes("z.iso.date()", true),
            FormatType::own("date-time", "z.iso.datetime()")
                .or_in_modes("z.iso.datetime({ offset: true })", false),
            FormatType::own("time", "z.iso.time()"),
            FormatType::own("email", "z.email()").or_in_modes("z.email()", false),
            FormatType::own("uuid", "z.uuid()").or_in_modes("z.guid()", true),
            FormatType::own("uri", "z.url()").or_in_modes("z.url()", false),
            FormatType::own("ipv4", "z.ipv4()").or_in_modes("z.ipv4()", true),
        ],
        formats_stay_strings: true,
    }),
    verdict: Some(|_, root| format!("{root}.safeParse(value).success")),
};

/// An object's one field stays on its line if it is no longer than this.
const SHORT_FIELD: usize = 40;

fn print(printer: &mut Printer) {
    report_inherent_losses(printer);
    // TypeScript cannot infer a type from itself, so with a recursion every type is written out.
    let written = printer.order.has_recursion().then(|| declarations(printer));
    printer.file.need("z");
    for &id in &printer.order.sequence {
        let (mut text, name, usage) = (schema(printer, id), printer.name(id), &printer.order.usage[id]);
        if name.is_empty() {
            printer.texts[id] = text;
            continue;
        }
        if id == ROOT {
            text = converted(printer, id, text);
        }
        let export = if id == ROOT || usage.holders > 0 { printer.file.export() } else { "" };
        let annotation = if usage.is_recursive { format!(": z.ZodType<{name}>") } else { String::new() };
        let constant = format!("{export}const {name}{annotation} = {text};");
        printer.file.add(&match &written {
            Some(written) => format!("{}\n{constant}", written[id]),
            None if export.is_empty() => constant,
            None => format!("{constant}\nexport type {name} = z.infer<typeof {name}>;"),
        });
        printer.texts[id] = name.to_owned();
    }
}

/// Zod refuses an integer that a double cannot hold, and drops an extra `__proto__`.
fn report_inherent_losses(printer: &mut Printer) {
    let is_safe = |bounds: &[Bound], side: [NumberTest; 2]| {
        let limits = bounds.iter().filter(|bound| side.contains(&bound.rule.test));
        limits.filter_map(|bound| double::parse(bound.limit)).any(|limit| limit.abs() <= MAX_SAFE_INTEGER)
    };
    let sides = [[NumberTest::AtLeast, NumberTest::Above], [NumberTest::AtMost, NumberTest::Below]];
    for ty in printer.types {
        match &ty.shape {
            _ if printer.is_own_column() => {}
            Shape::Number { is_integer: true, bounds }
                if !sides.iter().all(|&side| is_safe(bounds, side)) =>
            {
                printer.export.lose_inherently(ty.origin, "type", CodeLossKind::SafeIntegers)
            }
            Shape::Object { others: OtherKeys::Allow(_), .. } => {
                printer.export.lose_inherently(ty.origin, "", CodeLossKind::ProtoKey)
            }
            _ => {}
        }
    }
}

fn reference(printer: &Printer, id: TypeId) -> String {
    match printer.texts[id].as_str() {
        "" => format!("z.lazy(() => {})", printer.name(id)),
        text => text.to_owned(),
    }
}

fn converted(printer: &mut Printer, id: TypeId, text: String) -> String {
    printer.conversion(id).map(|call| format!("{call}, {text})")).unwrap_or(text)
}

/// The schema of a key or an item. The root already has its conversion.
fn child(printer: &mut Printer, id: TypeId) -> String {
    let text = reference(printer, id);
    if id == ROOT { text } else { converted(printer, id, text) }
}

fn schema(printer: &mut Printer, id: TypeId) -> String {
    let (ty, coerces) = (&printer.types[id], printer.export.runtime.is_some_and(|runtime| runtime.converts));
    let scalars = if coerces { "z.coerce" } else { "z" };
    let mut text = match &ty.shape {
        Shape::Any => "z.unknown()".to_owned(),
        Shape::Never => "z.never()".to_owned(),
        Shape::Null => "z.null()".to_owned(),
        Shape::Boolean => format!("{scalars}.boolean()"),
        Shape::Number { is_integer, bounds } => {
            let start = match is_integer {
                true if !coerces => "z.int()".to_owned(),
                _ => format!("{scalars}.number(){}", if *is_integer { ".int()" } else { "" }),
            };
            let method = |bound: &Bound| ["min", "gt", "max", "lt", "multipleOf"][bound.rule.test as usize];
            bounds.iter().fold(start, |text, bound| format!("{text}.{}({})", method(bound), bound.limit))
        }
        Shape::String { length, patterns, formats } => {
            let start = match printer.format_type(formats) {
                Some(own) if !coerces => own.to_owned(),
                Some(own) => format!("{scalars}.string().check({own})"),
                None => format!("{scalars}.string()"),
            };
            patterns.iter().fold(start + &bounded(length.counts()), |text, pattern| {
                match printer.is_own_column() {
                    true => format!("{text}.regex(new RegExp({}))", string(&pattern.value)),
                    false => format!("{text}.regex({})", TYPESCRIPT.patterns.literal(&pattern.value)),
                }
            })
        }
        Shape::Choice(values) => choice(printer, values, ty.kinds),
        Shape::Array { prefix, rest, count } if prefix.is_empty() => {
            format!("z.array({}){}", child(printer, *rest), bounded(count.counts()))
        }
        Shape::Array { prefix, rest, count } => tuple(printer, prefix, *rest, count.counts()),
        Shape::Object { fields, others } => object(printer, fields, *others),
        Shape::Union { members, tag, is_exclusive } => union(printer, members, *tag, *is_exclusive),
    };
    for rule in &ty.rules {
        let kind = match ty.kinds {
            TypeSet::OBJECT if !matches!(ty.shape, Shape::Choice(_)) => printer.file.need("JsonObject"),
            TypeSet::ARRAY => "unknown[]",
            kinds if TypeSet::NUMBERS.contains(kinds) => "number",
            _ => "unknown",
        };
        let test = printer.test(&rule.test);
        let body = if test.contains('\n') {
            format!("\n{}", printer.file.indent(&test))
        } else {
            format!(" {test}")
        };
        text += &printer.file.list(
            ".refine(",
            &[format!("(value: {kind}): boolean =>{body}"), string(rule.message)],
            ")",
        );
    }
    described(text, ty.description)
}

fn choice(printer: &mut Printer, values: &[Tree], kinds: TypeSet) -> String {
    let (texts, file) = (printer.file.values(values), &mut *printer.file);
    match texts.as_slice() {
        _ if kinds.intersects(TypeSet::CONTAINERS) => {
            let (canonical, listed) = (file.need("canonical"), file.list("[", &texts, "]"));
            let test = format!("(value) => {listed}.map({canonical}).includes({canonical}(value))");
            file.list(
                &format!("z.custom<{}>(", texts.join(" | ")),
                &[test, string("Not one of the allowed values")],
                ")",
            )
        }
        [only] => format!("z.literal({only})"),
        // `z.enum` keeps its values as an object's keys.
        _ if kinds == TypeSet::STRING && !values.contains(&Tree::string("__proto__")) => {
            file.list("z.enum([", &texts, "])")
        }
        _ => file.list("z.literal([", &texts, "])"),
    }
}

fn tuple(printer: &mut Printer, prefix: &[TypeId], rest: TypeId, count: Counts) -> String {
    let item =
        |(at, &id): (usize, &TypeId)| child(printer, id) + if at < count.min { "" } else { ".optional()" };
    let items: Vec<_> = prefix.iter().enumerate().map(item).collect();
    let mut text = printer.file.list("z.tuple([", &items, "])");
    if count.max > prefix.len() && !matches!(printer.types[rest].shape, Shape::Never) {
        text += &format!(".rest({})", child(printer, rest));
    }
    if count.min > prefix.len() {
        text += &format!(".check(z.minLength({}))", count.min);
    }
    if count.max != usize::MAX && count.max != prefix.len() {
        text += &format!(".check(z.maxLength({}))", count.max);
    }
    text
}

fn object(printer: &mut Printer, fields: &[Field], others: OtherKeys) -> String {
    let lines: Vec<_> =
        fields.iter().map(|own| format!("{}: {}", (TYPESCRIPT.key)(own.name), field(printer, own))).collect();
    let shape = match lines.len() > 1 || lines.concat().len() > SHORT_FIELD {
        true => format!("{{\n{},\n}}", printer.file.indent(&lines.join(",\n"))),
        false => printer.file.list("{", &lines, "}"),
    };
    let mut text = match others {
        OtherKeys::Forbid => format!("z.strictObject({shape})"),
        OtherKeys::Drop => format!("z.object({shape})"),
        OtherKeys::Allow(id) if fields.is_empty() => format!("z.record(z.string(), {})", child(printer, id)),
        OtherKeys::Allow(id) if matches!(printer.types[id].shape, Shape::Any) => {
            format!("z.looseObject({shape})")
        }
        OtherKeys::Allow(id) => format!("z.object({shape}).catchall({})", child(printer, id)),
    };
    if fields.iter().any(|field| field.drops_null) {
        text += &format!(".overwrite({})", printer.file.need("withoutAbsent"));
    }
    if needs_own_keys(printer, fields) {
        format!("z.preprocess({}, {text})", printer.file.need("ownKeys"))
    } else {
        text
    }
}

/// Zod would read an absent key such as `constructor` from the object's prototype.
fn needs_own_keys(printer: &Printer, fields: &[Field]) -> bool {
    !printer.is_own_column() && fields.iter().any(|field| TYPESCRIPT.inherits(field.name))
}

fn field(printer: &mut Printer, field: &Field) -> String {
    let mut text = child(printer, field.type_id);
    match &field.default {
        _ if field.is_required => {}
        _ if field.drops_null => text = format!("{}({text})", printer.file.need("absentIfNull")),
        // Zod delivers a default without checking it.
        Some(value) if printer.is_own_column() => {
            let cast = if printer.is_of_type(value, field.type_id) { "" } else { " as never" };
            text += &format!(".default({}{cast})", printer.file.value(value))
        }
        _ => text += ".optional()",
    }
    // A mode fills in no default, so it is only published.
    if let Some(value) = field.default.as_ref().filter(|_| !printer.is_own_column()) {
        text += &format!(".meta({{ default: {} }})", printer.file.value(value));
    }
    described(
        text,
        if field.description == printer.types[field.type_id].description { "" } else { field.description },
    )
}

fn union(printer: &Printer, members: &[TypeId], tag: Option<&str>, is_exclusive: bool) -> String {
    let (types, file) = (printer.types, &*printer.file);
    let (others, has_null) = split_null(members, types);
    let mut texts: Vec<_> = others.iter().map(|&id| reference(printer, id)).collect();
    if is_exclusive {
        texts.extend(members.iter().filter(|&&id| types[id].is_null()).map(|_| "z.null()".to_owned()));
        return file.list("z.xor([", &texts, "])");
    }
    // Zod finds the tag only in an object schema that is neither lazy nor wrapped.
    let shows = |tag, id: TypeId| {
        let is_wrapped =
            matches!(&types[id].shape, Shape::Object { fields, .. } if needs_own_keys(printer, fields));
        types[id].tag_field(tag, types).is_some()
            && !printer.order.usage[id].is_recursive
            && !is_wrapped
            && id != ROOT
    };
    let text = match (texts.len(), tag.filter(|tag| others.iter().all(|&id| shows(tag, id)))) {
        (0, _) => return if has_null { "z.null()" } else { "z.never()" }.to_owned(),
        (1, _) => texts.remove(0),
        (_, Some(tag)) => file.list(&format!("z.discriminatedUnion({}, [", string(tag)), &texts, "])"),
        (_, None) => file.list("z.union([", &texts, "])"),
    };
    text + if has_null { ".nullable()" } else { "" }
}

fn bounded(count: Counts) -> String {
    let min = if count.min > 0 { format!(".min({})", count.min) } else { String::new() };
    if count.max < usize::MAX { format!("{min}.max({})", count.max) } else { min }
}

fn described(text: String, description: &str) -> String {
    if description.is_empty() { text } else { format!("{text}.describe({})", string(description)) }
}
