//! Static types.

use ajar_analysis::model::{Field, OtherKeys, Shape, TypeId, split_null};

use super::{
    file::{File, WIDTH},
    printer::Printer,
    syntax::TYPESCRIPT,
    target::{Form, Target, TypeSystem},
};

pub static TARGET: Target = Target {
    file_name: "types.ts",
    syntax: &TYPESCRIPT,
    library: None,
    form: Form::Types(TypeSystem {
        print,
        declares_objects: false,
        has_exclusive_unions: false,
        bounds_integers_by_any_number: false,
        format_types: &[],
        formats_stay_strings: true,
    }),
    verdict: None,
};

fn print(printer: &mut Printer) {
    let declarations = declarations(printer);
    for &id in printer.order.sequence.iter().filter(|&&id| !declarations[id].is_empty()) {
        printer.file.add(&(printer.file.documentation(printer.types[id].description) + &declarations[id]));
    }
}

/// The declaration of each named type, by type.
pub fn declarations(printer: &Printer) -> Vec<String> {
    let mut declarations = vec![String::new(); printer.types.len()];
    let mut texts: Vec<_> = printer.order.usage.iter().map(|usage| usage.name.clone()).collect();
    for &id in &printer.order.sequence {
        let text = static_type(printer, &texts, id);
        match printer.name(id) {
            "" => texts[id] = text,
            name => declarations[id] = format!("{}type {name} ={};", printer.file.export(), spaced(&text)),
        }
    }
    declarations
}

fn static_type(printer: &Printer, texts: &[String], id: TypeId) -> String {
    let (types, file) = (printer.types, &*printer.file);
    // A union needs brackets before `[]` or `?`.
    let element = |id: TypeId| match types[id].shape {
        Shape::Union { .. } | Shape::Choice(_) if printer.name(id).is_empty() => format!("({})", texts[id]),
        _ => texts[id].clone(),
    };
    match &types[id].shape {
        Shape::Any => "unknown".to_owned(),
        Shape::Never => "never".to_owned(),
        Shape::Null => "null".to_owned(),
        Shape::Boolean => "boolean".to_owned(),
        Shape::Number { .. } => "number".to_owned(),
        Shape::String { .. } => "string".to_owned(),
        Shape::Choice(values) => alternatives(file, file.values(values)),
        Shape::Array { prefix, rest, .. } if prefix.is_empty() => element(*rest) + "[]",
        Shape::Array { prefix, rest, count } => {
            let item =
                |(at, &id): (usize, &TypeId)| element(id) + if at < count.counts().min { "" } else { "?" };
            let mut items: Vec<_> = prefix.iter().enumerate().map(item).collect();
            if count.counts().max > prefix.len() && !matches!(types[*rest].shape, Shape::Never) {
                items.push(format!("...{}[]", element(*rest)));
            }
            file.list("[", &items, "]")
        }
        Shape::Object { fields, others } => object(printer, texts, fields, *others),
        Shape::Union { members, .. } => {
            let (members, has_null) = split_null(members, types);
            let members = members.into_iter().map(|id| texts[id].clone());
            alternatives(file, members.chain(has_null.then(|| "null".to_owned())).collect())
        }
    }
}

fn object(printer: &Printer, texts: &[String], fields: &[Field], others: OtherKeys) -> String {
    // An index signature must take the fields' types too.
    let rest = match others {
        OtherKeys::Allow(id) if fields.is_empty() => Some(texts[id].as_str()),
        OtherKeys::Allow(_) => Some("unknown"),
        _ => fields.is_empty().then_some("never"),
    };
    if let Some(rest) = rest.filter(|rest| fields.is_empty() && !rest.contains('\n')) {
        return format!("{{ [key: string]: {rest} }}");
    }
    let line = |field: &Field| {
        let is_inline = field.description.is_empty() && printer.name(field.type_id).is_empty();
        let comment = printer.file.documentation(if is_inline {
            printer.types[field.type_id].description
        } else {
            field.description
        });
        let (key, mark) = ((TYPESCRIPT.key)(field.name), if field.is_required { "" } else { "?" });
        format!("{comment}{key}{mark}:{};", spaced(&texts[field.type_id]))
    };
    let lines: Vec<_> =
        fields.iter().map(line).chain(rest.map(|rest| format!("[key: string]: {rest};"))).collect();
    format!("{{\n{}\n}}", printer.file.indent(&lines.join("\n")))
}

fn alternatives(file: &File, parts: Vec<String>) -> String {
    let line =
        |part: &String| format!("| {}", part.trim_start_matches(['\n', ' ', '|']).replace('\n', "\n  "));
    match parts.join(" | ") {
        _ if parts.is_empty() => "never".to_owned(),
        inline if inline.len() <= WIDTH || parts.len() == 1 || parts[1..] == ["null"] => inline,
        _ => format!("\n{}", file.indent(&parts.iter().map(line).collect::<Vec<_>>().join("\n"))),
    }
}

/// A type after `=` or `:`, where a long union starts on a line of its own.
fn spaced(text: &str) -> String {
    [if text.starts_with('\n') { "" } else { " " }, text].concat()
}
