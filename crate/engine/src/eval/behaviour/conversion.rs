//! Follows a subschema's [`TypeRule`](crate::schema::behaviour::TypeRule).

use crate::{
    eval::{Cause, Context, Evaluator, Halt, Result},
    json::{Change, Kind, NodeId},
    schema::{
        SchemaId,
        behaviour::{Converted, Converter, Decision},
    },
};

impl Evaluator<'_> {
    /// If the value has none of the subschema's types, hands it to the first converter that takes its type.
    #[inline(never)]
    pub(in crate::eval) fn convert_by_first(
        &mut self,
        id: SchemaId,
        node: NodeId,
        converters: &[Converter],
    ) -> Result {
        if self.has_type(self.schema.get(id), node) {
            return Ok(());
        }
        let mut answers = converters.iter().map(|converter| converter(&self.tape, node));
        match answers.find(|converted| converted.decision != Decision::WrongType) {
            Some(converted) => self.carry_out(id, node, converted).map(drop),
            None => Ok(()),
        }
    }

    /// Puts the value through each converter in turn, and says whether they all took it.
    #[inline(never)]
    pub(in crate::eval) fn parse(
        &mut self,
        id: SchemaId,
        node: NodeId,
        converters: &[Converter],
    ) -> Result<bool> {
        for converter in converters {
            if !self.carry_out(id, node, converter(&self.tape, node))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes the edit or records the fault that a converter decided on, and says whether the value was taken.
    fn carry_out(&mut self, id: SchemaId, node: NodeId, converted: Converted) -> Result<bool> {
        self.fit.limit_to(converted.exactness);
        self.notes.extend(converted.note.map(|note| (node, note)));
        let cause = match converted.decision {
            Decision::Accept => return Ok(true),
            Decision::Replace(json) => {
                let Some(value) = self.tape.push_json(&json, self.tape.node(node).span()) else {
                    return self.give_up(Halt::OddValue(id, node));
                };
                self.tape.replace(node, value, Change::Converted, id);
                return Ok(true);
            }
            Decision::Round(text) => {
                let kind = if text.contains(['.', 'e']) { Kind::Decimal } else { self.tape.kind(node) };
                let number = self.tape.push_leaf(kind, &text);
                self.tape.replace(node, number, Change::Rounded, id);
                return Ok(true);
            }
            Decision::Unknown(reason) => return self.halt_for(id, node, reason),
            Decision::WrongType => Cause::wrong_type(self.schema.get(id).types),
            Decision::WrongFormat => Cause::Format,
            Decision::Reject => Cause::Runtime,
        };
        self.fail::<true>(id, node, || cause).map(|()| false)
    }

    /// Lets `const` or `enum` alone decide.
    #[inline(never)]
    pub(in crate::eval) fn literal(&mut self, id: SchemaId, node: NodeId) -> Result {
        let (subschema, faults) = (self.schema.get(id), self.faults.len());
        self.choices::<true>(id, node)?;
        if self.faults.len() > faults {
            return Ok(());
        }
        self.keywords_for_kind::<true>(id, node, Context::default())?;
        if self.faults.len() > faults || !self.has_type(subschema, node) {
            let keyword = subschema.choices.first().map_or("type", |choices| choices.keyword);
            return self.give_up(Halt::NoModel(id, keyword));
        }
        Ok(())
    }
}
