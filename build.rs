//! Notes the compiler's version, for bench records, and whether it optimises.

use std::env;
use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let version = Command::new(env::var("RUSTC")?).arg("--version").output()?.stdout;
    println!("cargo::rustc-env=NINEFOLD_COMPILER={}", String::from_utf8(version)?.trim());
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    if env::var("OPT_LEVEL")? == "0" {
        println!("cargo::rustc-cfg=unoptimised");
    }
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
