//! The calls that fill the table.

mod large;

use ajar_engine::{
    json::Source,
    report::{Outcome, Row},
};
use ajar_jobs::complete;
use ajar_session::{Detail, Session, scenario::Scenario};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::crossing::{plain, schema_source, typed};

/// The table shows the start of each list, and the editor underlines a few more.
const IN_TABLE: Detail = Detail { limit: 8, values: false };
const IN_INSPECTOR: Detail = Detail { limit: 200, values: true };

#[wasm_bindgen]
#[derive(Default)]
pub struct Core(Session);

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = setSchema)]
    pub fn set_schema(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
    ) -> Result<(), JsError> {
        self.0.set_schema(schema_source(source)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = setPayloads)]
    pub fn set_payloads(&mut self, utf8: Vec<u8>) -> Result<(), JsError> {
        self.0.set_payloads(Source::from_utf8(utf8).ok_or_else(|| JsError::new("not UTF-8"))?);
        Ok(())
    }

    #[wasm_bindgen(js_name = setColumns)]
    pub fn set_columns(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Column[]")] columns: JsValue,
    ) -> Result<(), JsError> {
        self.0.set_columns(typed(columns)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = setPins)]
    pub fn set_pins(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Pin[]")] pins: JsValue,
    ) -> Result<(), JsError> {
        self.0.set_pins(typed(pins)?);
        Ok(())
    }

    #[wasm_bindgen(unchecked_return_type = "Pin[]")]
    pub fn repinned(
        &self,
        column: usize,
        #[wasm_bindgen(unchecked_param_type = "PinChange")] change: JsValue,
    ) -> Result<JsValue, JsError> {
        plain(&self.0.repinned(column, typed(change)?))
    }

    #[wasm_bindgen(js_name = setHandler)]
    pub fn set_handler(&mut self, signature: Option<String>) {
        self.0.set_handler(signature);
    }

    /// Judges about `bytes` more of the payloads, and returns the share that is done: exactly 1 at the end.
    pub fn advance(&mut self, bytes: usize) -> f64 {
        self.0.advance(bytes)
    }

    #[wasm_bindgen(unchecked_return_type = "Summary")]
    pub fn summary(&self) -> Result<JsValue, JsError> {
        plain(&self.0.summary())
    }

    /// One byte per cell, row by row: 1 where the payload passes.
    pub fn passes(&self) -> Vec<u8> {
        Outcome::passes(self.0.outcomes())
    }

    /// The rows at positions `from..to` of the table. It may be filtered to one of the inventory's groups, or else to
    /// the rows whose columns disagree.
    #[wasm_bindgen(unchecked_return_type = "{ count: number; rows: Row[] }")]
    pub fn rows(
        &self,
        from: usize,
        to: usize,
        only_disagreements: bool,
        group: Option<String>,
    ) -> Result<JsValue, JsError> {
        #[derive(Serialize)]
        struct Window {
            count: usize,
            rows: Vec<Row>,
        }
        let filter = group.map(|id| self.0.group(&id)).or(only_disagreements.then(|| self.0.disagreements()));
        let count = filter.map_or(self.0.row_count(), <[u32]>::len);
        let indexes =
            (from..to.min(count)).map(|position| filter.map_or(position, |rows| rows[position] as usize));
        plain(&Window { count, rows: self.0.rows(indexes, IN_TABLE).collect() })
    }

    /// As `advance`, for the inventory, once every row is judged.
    #[wasm_bindgen(js_name = advanceInventory)]
    pub fn advance_inventory(&mut self, column: usize, bytes: usize) -> f64 {
        self.0.advance_inventory(column, bytes)
    }

    #[wasm_bindgen(unchecked_return_type = "Inventory | null")]
    pub fn inventory(&self) -> Result<JsValue, JsError> {
        plain(&self.0.inventory())
    }

    #[wasm_bindgen(unchecked_return_type = "Inspection | null")]
    pub fn inspect(&self, row: usize, column: usize) -> Result<JsValue, JsError> {
        plain(&self.0.inspect(row, column, IN_INSPECTOR))
    }

    #[wasm_bindgen(js_name = completePayload, unchecked_return_type = "Completion[]")]
    pub fn complete_payload(&self, before: &str) -> Result<JsValue, JsError> {
        plain(&self.0.schema().map(|schema| complete::in_payloads(before, schema)).unwrap_or_default())
    }
}

#[wasm_bindgen(js_name = completeSchema, unchecked_return_type = "Completion[]")]
pub fn complete_schema(
    before: &str,
    #[wasm_bindgen(unchecked_param_type = "Draft")] draft: JsValue,
) -> Result<JsValue, JsError> {
    plain(&complete::in_schema(before, typed(draft)?))
}

#[wasm_bindgen(js_name = openScenario, unchecked_return_type = "{ Ok: Scenario } | { Err: OpenError }")]
pub fn open_scenario(json: &str) -> Result<JsValue, JsError> {
    plain(&Scenario::parse(json))
}

/// For each row of the earlier text, its index in the later one, or -1.
#[wasm_bindgen(js_name = followRows)]
pub fn follow_rows(
    #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
    before: String,
    after: String,
) -> Result<Vec<i32>, JsError> {
    let source = schema_source(source)?;
    let [before, after] = [before, after].map(|payloads| {
        let mut session = Session::default();
        session.set_schema(source.clone());
        session.set_payloads(payloads);
        session.advance(usize::MAX);
        session
    });
    Ok(before.rows_in(&after).into_iter().map(|row| row.map_or(-1, |row| row as i32)).collect())
}
