//! Sets `cfg(shared_data)` where `AJAR_SHARED` names the public test data. Elsewhere its tests are reported as ignored.

fn main() {
    println!("cargo::rerun-if-env-changed=AJAR_SHARED");
    println!("cargo::rustc-check-cfg=cfg(shared_data)");
    if std::env::var_os("AJAR_SHARED").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=shared_data");
    }
}
