//! Static types.

use super::{
    model::{Others, Shape, TypeId, split_null},
    printer::Printer,
};

impl Printer<'_, '_> {
    pub fn typescript(&mut self) {
        let declarations = self.type_declarations();
        for &id in self.order.sequence.iter().filter(|&&id| !declarations[id].is_empty()) {
            self.file.add(&(self.file.documentation(self.types[id].description) + &declarations[id]));
        }
    }

    /// The declaration of each named type, by type.
    pub fn type_declarations(&mut self) -> Vec<String> {
        let mut declarations = vec![String::new(); self.types.len()];
        self.texts.clone_from(&self.order.names);
        for &id in &self.order.sequence {
            let (text, name) = (self.static_type(id), &self.order.names[id]);
            if name.is_empty() {
                self.texts[id] = text;
            } else {
                declarations[id] =
                    format!("{}type {name} = {text};", self.file.export).replacen("= \n", "=\n", 1);
            }
        }
        declarations
    }

    fn static_type(&self, id: TypeId) -> String {
        let alternatives = |parts: Vec<String>| match parts.join(" | ") {
            _ if parts.is_empty() => "never".to_owned(),
            inline if inline.len() <= 80 || parts.len() == 1 || (parts.len() == 2 && parts[1] == "null") => {
                inline
            }
            _ => {
                let lines: Vec<_> = parts
                    .iter()
                    .map(|part| {
                        format!("| {}", part.trim_start_matches(['\n', ' ', '|']).replace('\n', "\n  "))
                    })
                    .collect();
                format!("\n{}", self.file.indent(&lines.join("\n")))
            }
        };
        match &self.types[id].shape {
            Shape::Any => "unknown".to_owned(),
            Shape::Never => "never".to_owned(),
            Shape::Null => "null".to_owned(),
            Shape::Boolean => "boolean".to_owned(),
            Shape::Number { .. } => "number".to_owned(),
            Shape::Text { .. } => "string".to_owned(),
            Shape::Choice(values) => alternatives(self.file.values(values)),
            Shape::List { prefix, rest, .. } if prefix.is_empty() => self.element(*rest) + "[]",
            Shape::List { prefix, rest, count } => {
                let item =
                    |(at, &id): (usize, &TypeId)| self.element(id) + if at < count.min { "" } else { "?" };
                let mut items: Vec<_> = prefix.iter().enumerate().map(item).collect();
                if count.max > prefix.len() && !matches!(self.types[*rest].shape, Shape::Never) {
                    items.push(format!("...{}[]", self.element(*rest)));
                }
                self.file.list("[", &items, "]")
            }
            Shape::Object { fields, others } => {
                let mut lines = Vec::new();
                for field in fields {
                    let is_inline = field.description.is_empty() && self.order.names[field.ty].is_empty();
                    let description =
                        if is_inline { self.types[field.ty].description } else { field.description };
                    let (key, mark) = (self.file.key(field.name), if field.is_required { "" } else { "?" });
                    let (text, comment) = (&self.texts[field.ty], self.file.documentation(description));
                    lines.push(format!(
                        "{comment}{key}{mark}:{}{text};",
                        if text.starts_with('\n') { "" } else { " " }
                    ));
                }
                // An index signature must take the fields' types too.
                let rest = match others {
                    Others::Allow(id) if fields.is_empty() => Some(self.texts[*id].as_str()),
                    Others::Allow(_) => Some("unknown"),
                    _ => fields.is_empty().then_some("never"),
                };
                match rest {
                    Some(rest) if fields.is_empty() && !rest.contains('\n') => {
                        format!("{{ [key: string]: {rest} }}")
                    }
                    _ => {
                        lines.extend(rest.map(|rest| format!("[key: string]: {rest};")));
                        format!("{{\n{}\n}}", self.file.indent(&lines.join("\n")))
                    }
                }
            }
            Shape::Union { members, .. } => {
                let (members, has_null) = split_null(members, self.types);
                alternatives(
                    members
                        .into_iter()
                        .map(|id| self.texts[id].clone())
                        .chain(has_null.then(|| "null".to_owned()))
                        .collect(),
                )
            }
        }
    }

    /// A type before `[]` or `?`.
    fn element(&self, id: TypeId) -> String {
        let is_loose = self.order.names[id].is_empty()
            && matches!(self.types[id].shape, Shape::Union { .. } | Shape::Choice(_));
        if is_loose { format!("({})", self.texts[id]) } else { self.texts[id].clone() }
    }
}
