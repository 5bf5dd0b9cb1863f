//! Pydantic models: the classes and their fields.

mod annotation;
mod attributes;

use ajar_analysis::model::{Field, OtherKeys, ROOT, Shape, TypeId, split_null};
use ajar_engine::{
    json::{Kind, Tree},
    schema::Schema,
};

use super::{
    CodeLossKind,
    file::File,
    names::string,
    order::is_class,
    printer::Printer,
    syntax::PYTHON,
    target::{Form, FormatType, Target, TypeSystem},
};
use annotation::{annotation, either_of};
use attributes::attributes;

pub static TARGET: Target = Target {
    file_name: "models.py",
    syntax: &PYTHON,
    library: Some("pydantic"),
    form: Form::Types(TypeSystem {
        print,
        declares_objects: true,
        has_exclusive_unions: false,
        bounds_integers_by_any_number: false,
        format_types: &[
            FormatType::own("date", "datetime.date"),
            FormatType::own("date-time", "datetime.datetime"),
            FormatType::own("time", "datetime.time"),
            FormatType::own("email", "EmailStr"),
            FormatType::own("uuid", "UUID"),
            FormatType::own("uri", "AnyUrl"),
            FormatType::own("ipv4", "IPv4Address"),
        ],
        formats_stay_strings: false,
    }),
    verdict: Some(|file, root| format!("{root}.model_validate_json, {}", file.need("ValidationError"))),
};

/// Pydantic builds the models of a recursion inside one another, on Python's stack.
const MAX_RECURSION_DEPTH: usize = 20;

fn print(printer: &mut Printer) {
    let (types, order) = (printer.types, printer.order);
    // A rule may ask whether a number was written as an integer, which a `float` would forget.
    let keeps_integers =
        types.iter().any(|ty| ty.refuses_decimals) && types.iter().any(|ty| !ty.rules.is_empty());
    for &id in &order.sequence {
        let declaration = match &types[id].shape {
            Shape::Object { fields, others } if is_class(&types[id]) => class(printer, id, fields, *others),
            _ => {
                let text = annotation(printer, id, keeps_integers);
                if printer.name(id).is_empty() {
                    printer.texts[id] = text;
                    continue;
                }
                if id == ROOT { root_model(printer, text) } else { alias(printer, id, text) }
            }
        };
        printer.file.add(&declaration);
        printer.texts[id] = printer.name(id).to_owned();
    }
    if order.recursion_depth > MAX_RECURSION_DEPTH {
        printer.export.lose(Schema::ROOT, "", CodeLossKind::DeepRecursion);
    }
    if order.has_recursion() {
        let models = order.sequence.iter().filter(|&&id| id == ROOT || is_class(&types[id]));
        let calls: Vec<_> = models.map(|&id| format!("{}.model_rebuild()", printer.name(id))).collect();
        printer.file.add(&calls.join("\n"));
    }
}

fn is_strict(printer: &Printer) -> bool {
    printer.export.runtime.is_none_or(|runtime| !runtime.converts)
}

fn root_model(printer: &mut Printer, text: String) -> String {
    let mut body = vec![printer.file.documentation(printer.types[ROOT].description)];
    body.extend(
        is_strict(printer)
            .then(|| format!("model_config = {}(strict=True)", printer.file.need("ConfigDict"))),
    );
    body.push(format!("root: {}", annotation::converted(printer, ROOT, text)));
    let base = format!("{}[{}]", printer.file.need("RootModel"), printer.file.need("Any"));
    declare(printer.file, printer.name(ROOT), &base, body)
}

fn alias(printer: &mut Printer, id: TypeId, mut text: String) -> String {
    let (types, name, is_recursive) = (printer.types, printer.name(id), printer.order.usage[id].is_recursive);
    // A type checker follows an alias back to itself only through a class, or inside a string.
    let are_classes = |members| split_null(members, types).0.iter().all(|&id| is_class(&types[id]));
    if is_recursive && !matches!(&types[id].shape, Shape::Union { members, .. } if are_classes(members)) {
        text = string(&text.lines().map(str::trim).collect::<Vec<_>>().join(" "));
    }
    // A bare `None` or string would be a variable.
    if is_recursive || text == "None" || text.starts_with('"') {
        text = printer.file.call("TypeAliasType", &[string(name), text]);
    }
    format!("{name} = {text}")
}

fn declare(file: &File, name: &str, base: &str, mut body: Vec<String>) -> String {
    body.retain(|part| !part.is_empty());
    format!("class {name}({base}):\n{}", file.indent(&body.join("\n\n")))
}

fn class(printer: &mut Printer, id: TypeId, fields: &[Field], others: OtherKeys) -> String {
    let (ty, names) = (&printer.types[id], attributes(fields));
    let mut lines: Vec<_> = fields.iter().zip(&names).map(|(own, name)| field(printer, own, name)).collect();
    let extra = match others {
        OtherKeys::Forbid => "forbid",
        OtherKeys::Drop => "ignore",
        OtherKeys::Allow(value) => {
            if !printer.is_own_column() && fields.iter().zip(&names).any(|(field, name)| field.name != name) {
                printer.export.lose_inherently(Schema::ROOT, "", CodeLossKind::AttributeName);
            }
            if !matches!(printer.types[value].shape, Shape::Any) {
                let (value, field) = (annotation::child(printer, value), printer.file.need("Field"));
                lines.push(format!("__pydantic_extra__: dict[str, {value}] = {field}(init=False)"));
            }
            "allow"
        }
    };
    let strict = if is_strict(printer) { ", strict=True" } else { "" };
    let config = format!("model_config = {}(extra=\"{extra}\"{strict})", printer.file.need("ConfigDict"));
    let mut body = vec![printer.file.documentation(ty.description), config, lines.join("\n")];
    let dropped: Vec<_> =
        fields.iter().filter(|field| field.drops_null).map(|field| string(field.name)).collect();
    if !dropped.is_empty() {
        body.push(format!("_nulls = {}", printer.file.call("absent_if_null", &dropped)));
    }
    if id == ROOT && !ty.converts.is_empty() {
        let [validator, any, convert] =
            ["model_validator", "Any", "convert"].map(|name| printer.file.need(name));
        body.push(format!(
            "@{validator}(mode=\"before\")\n@classmethod\ndef _convert(cls, data: {any}) -> {any}:\n    return {convert}(data, [\"object\"])"
        ));
    }
    if !ty.rules.is_empty() {
        let [validator, own, plain] =
            ["model_validator", "Self", "plain"].map(|name| printer.file.need(name));
        let mut lines = vec![format!("value = {plain}(self)")];
        for rule in &ty.rules {
            let test = printer.test(&rule.test);
            let test = if test.contains('\n') { format!("\n{}\n", printer.file.indent(&test)) } else { test };
            lines.push(format!("if not ({test}):\n    raise ValueError({})", string(rule.message)));
        }
        let lines = printer.file.indent(&(lines.join("\n") + "\nreturn self"));
        body.push(format!("@{validator}(mode=\"after\")\ndef _check(self) -> {own}:\n{lines}"));
    }
    let base = printer.file.need("BaseModel");
    declare(printer.file, printer.name(id), base, body)
}

fn field(printer: &mut Printer, field: &Field, name: &str) -> String {
    let (ty, mut text) = (&printer.types[field.type_id], annotation::child(printer, field.type_id));
    // A model at the root holds its value, and is not one.
    let fits = |value: &Tree| field.type_id != ROOT && printer.is_of_type(value, field.type_id);
    let cast =
        |file: &mut File, value: String| format!("{}({}, {value})", file.need("cast"), file.need("Any"));
    let default = match &field.default {
        _ if field.is_required => None,
        Some(value) if fits(value) => Some(printer.file.value(value)),
        Some(value) if printer.is_own_column() => {
            let value = printer.file.value(value);
            Some(cast(printer.file, value))
        }
        _ if fits(&Tree::scalar("null")) => Some("None".to_owned()),
        // Only the type knows whether it takes null, and a default is not validated.
        _ if ty.kinds.has(Kind::Null) && !field.drops_null => Some(cast(printer.file, "None".to_owned())),
        _ => {
            text = match field.drops_null && !ty.kinds.is_empty() {
                true => either_of(printer.file, &[text, "None".to_owned()]),
                false => format!("{}[{text}]", printer.file.need("Omittable")),
            };
            Some("None".to_owned())
        }
    };
    // A class has its description as its docstring.
    let description = match (field.description, is_class(ty)) {
        ("", false) => ty.description,
        (own, true) if own == ty.description => "",
        (own, _) => own,
    };
    let mut arguments = Vec::from_iter((name != field.name).then(|| format!("alias={}", string(field.name))));
    arguments.extend((!description.is_empty()).then(|| format!("description={}", string(description))));
    if arguments.is_empty() {
        return format!("{name}: {text}{}", default.map_or(String::new(), |value| format!(" = {value}")));
    }
    arguments.splice(..0, default.map(|value| format!("default={value}")));
    let start = format!("{name}: {text} = {}(", printer.file.need("Field"));
    printer.file.list(&start, &arguments, ")")
}
