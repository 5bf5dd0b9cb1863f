//! Embeds the official meta-schemas, as the `referencing` crate publishes them, as compact text.

use std::{env, fs, io, path::Path};

use referencing::meta;

fn main() -> io::Result<()> {
    let documents = [
        &meta::DRAFT4,
        &meta::DRAFT6,
        &meta::DRAFT7,
        &meta::DRAFT201909,
        &meta::DRAFT201909_APPLICATOR,
        &meta::DRAFT201909_CONTENT,
        &meta::DRAFT201909_CORE,
        &meta::DRAFT201909_FORMAT,
        &meta::DRAFT201909_META_DATA,
        &meta::DRAFT201909_VALIDATION,
        &meta::DRAFT202012,
        &meta::DRAFT202012_APPLICATOR,
        &meta::DRAFT202012_CONTENT,
        &meta::DRAFT202012_CORE,
        &meta::DRAFT202012_FORMAT_ANNOTATION,
        &meta::DRAFT202012_FORMAT_ASSERTION,
        &meta::DRAFT202012_META_DATA,
        &meta::DRAFT202012_UNEVALUATED,
        &meta::DRAFT202012_VALIDATION,
    ];
    let entries: Vec<(&str, String)> = documents
        .iter()
        .map(|document| {
            let uri =
                document["$id"].as_str().or(document["id"].as_str()).expect("a meta-schema names itself");
            (uri.trim_end_matches('#'), document.to_string())
        })
        .collect();
    let folder = env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(Path::new(&folder).join("meta_schemas.rs"), format!("&{entries:?}"))
}
