//! Notes the compiler's version, for bench records.

use std::env;
use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let version = Command::new(env::var("RUSTC")?).arg("--version").output()?.stdout;
    println!("cargo::rustc-env=NINEFOLD_COMPILER={}", String::from_utf8(version)?.trim());
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
