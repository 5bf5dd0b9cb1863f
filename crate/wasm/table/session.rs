//! The session that the page's table shows.

use ajar_engine::{json::Source, report::Verdict};
use ajar_input::payloads::decode;
use ajar_jobs::complete;
use ajar_session::{CopyRequest, Detail, Row, Session};
use ajar_wasm::{as_text, from_js, source_from_js, to_js};
use js_sys::{Function, Object};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// The table shows the start of each list, and the editor underlines a few more.
const IN_TABLE: Detail = Detail { limit: 8, values: false };
const IN_INSPECTOR: Detail = Detail { limit: 200, values: true };

#[wasm_bindgen(js_name = Session)]
pub struct TableSession {
    session: Session,
}

#[wasm_bindgen(js_class = Session)]
impl TableSession {
    /// This module cannot convert a schema for a provider, so `make_copy` is asked for each copy that a column needs.
    /// Without it, a provider's column is unknown.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(
            unchecked_optional_param_type = "(tool: number, profile: Data.Profile) => string | undefined"
        )]
        make_copy: Option<Function>,
    ) -> Self {
        let ask = move |request: CopyRequest| {
            let make_copy = make_copy.as_ref()?;
            let text = to_js(request.profile)
                .and_then(|profile| make_copy.call2(&JsValue::UNDEFINED, &request.tool.into(), &profile));
            text.unwrap_or_else(|error| wasm_bindgen::throw_val(error)).as_string()
        };
        Self { session: Session::with_copy_maker(ask) }
    }

    #[wasm_bindgen(js_name = setSchema)]
    pub fn set_schema(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Data.SchemaSource")] source: &Object,
    ) -> Result<(), JsValue> {
        self.session.set_schema(source_from_js(source)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = setPayloads)]
    pub fn set_payloads(&mut self, utf8: &[u8]) -> Result<(), JsValue> {
        self.session.set_payloads(as_text(utf8)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = takePayloads)]
    pub fn take_payloads(&mut self, upload: Upload) {
        self.session.set_payloads(upload.into_text());
    }

    #[wasm_bindgen(js_name = setColumns)]
    pub fn set_columns(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Data.Column[]")] columns: JsValue,
    ) -> Result<(), JsValue> {
        self.session.set_columns(from_js(columns)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = setPins)]
    pub fn set_pins(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Data.Pin[]")] pins: JsValue,
    ) -> Result<(), JsValue> {
        self.session.set_pins(from_js(pins)?);
        Ok(())
    }

    #[wasm_bindgen(unchecked_return_type = "Data.Pin[]")]
    pub fn repinned(
        &self,
        column: usize,
        #[wasm_bindgen(unchecked_param_type = "Data.PinChange")] change: JsValue,
    ) -> Result<JsValue, JsValue> {
        to_js(&self.session.repinned(column, from_js(change)?))
    }

    #[wasm_bindgen(js_name = setHandler)]
    pub fn set_handler(&mut self, signature: Option<String>) {
        self.session.set_handler(signature);
    }

    /// Judges about `bytes` more of the payloads, and returns the share that is done: exactly 1 at the end.
    pub fn advance(&mut self, bytes: usize) -> f64 {
        self.session.advance(bytes)
    }

    #[wasm_bindgen(unchecked_return_type = "Data.Summary")]
    pub fn summary(&self) -> Result<JsValue, JsValue> {
        to_js(&self.session.summary())
    }

    /// One byte per cell, row by row: 1 where the payload passes.
    pub fn passes(&self) -> Vec<u8> {
        self.session.outcomes().iter().map(|outcome| u8::from(outcome.verdict() == Verdict::Pass)).collect()
    }

    /// The rows at positions `from..to` of the table. It may be filtered to one of the inventory's groups, or else to
    /// the rows whose columns disagree.
    #[wasm_bindgen(unchecked_return_type = "{ count: number; rows: Data.Row[] }")]
    pub fn rows(
        &self,
        from: usize,
        to: usize,
        only_disagreements: bool,
        group: Option<String>,
    ) -> Result<JsValue, JsValue> {
        #[derive(Serialize)]
        struct Window {
            count: usize,
            rows: Vec<Row>,
        }
        let filter = group
            .map(|id| self.session.group(&id))
            .or(only_disagreements.then(|| self.session.disagreements()));
        let count = filter.map_or(self.session.row_count(), <[u32]>::len);
        let indexes =
            (from..to.min(count)).map(|position| filter.map_or(position, |rows| rows[position] as usize));
        to_js(&Window { count, rows: self.session.rows(indexes, IN_TABLE).collect() })
    }

    /// The first `count` records of one kind that give no row.
    #[wasm_bindgen(unchecked_return_type = "Data.SkippedRecord[]")]
    pub fn skipped(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Data.Skip")] kind: JsValue,
        count: usize,
    ) -> Result<JsValue, JsValue> {
        to_js(&Vec::from_iter(self.session.skipped(from_js(kind)?).take(count)))
    }

    /// As `advance`, for the inventory, once every row is judged.
    #[wasm_bindgen(js_name = advanceInventory)]
    pub fn advance_inventory(&mut self, column: usize, bytes: usize) -> f64 {
        self.session.advance_inventory(column, bytes)
    }

    #[wasm_bindgen(unchecked_return_type = "Data.Inventory | null")]
    pub fn inventory(&self) -> Result<JsValue, JsValue> {
        to_js(&self.session.inventory())
    }

    #[wasm_bindgen(unchecked_return_type = "Data.Inspection | null")]
    pub fn inspect(&self, row: usize, column: usize) -> Result<JsValue, JsValue> {
        to_js(&self.session.inspect(row, column, IN_INSPECTOR))
    }

    /// The text around a row, for a file that is too large for the page to hold.
    #[wasm_bindgen(unchecked_return_type = "Data.Excerpt")]
    pub fn excerpt(&self, row: usize) -> Result<JsValue, JsValue> {
        to_js(&self.session.excerpt(row))
    }

    #[wasm_bindgen(js_name = completePayload, unchecked_return_type = "Data.Completion[]")]
    pub fn complete_payload(&self, before: &str) -> Result<JsValue, JsValue> {
        to_js(&self.session.schema().map(|schema| complete::in_payloads(before, schema)).unwrap_or_default())
    }
}

/// A large text that arrives in pieces, so that JavaScript never holds the whole of it.
#[wasm_bindgen]
pub struct Upload {
    bytes: Vec<u8>,
}

#[wasm_bindgen]
impl Upload {
    #[wasm_bindgen(constructor)]
    pub fn new(size: usize) -> Self {
        Self { bytes: Vec::with_capacity(size + Source::PADDING) }
    }

    pub fn push(&mut self, piece: &[u8]) {
        self.bytes.extend_from_slice(piece);
    }

    /// Bytes that are not UTF-8 are marked, so that their rows are unreadable.
    #[wasm_bindgen(js_name = intoText)]
    pub fn into_text(self) -> String {
        decode(self.bytes)
    }
}
