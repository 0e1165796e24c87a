//! Holds the source to the layers that `docs/development.md` draws.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each may use only those before it.
const LAYERS: [&str; 7] = ["puzzle", "engine", "analysis", "read", "write", "operation", "run"];

/// Each source file under `folder`, less its tests and comments.
fn sources(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("mod tests {").next().unwrap().lines();
            found.insert(path, code.filter(|line| !line.trim().starts_with("//")).collect());
        }
    }
    found
}

/// The names that follow `prefix` in `code`.
fn after<'a>(prefix: &'a str, code: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(prefix)
        .skip(1)
        .map(|rest| rest.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap())
}

#[test]
fn each_folder_uses_only_those_above_it() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        for (path, code) in sources(&Path::new("src").join(layer)) {
            for used in after("crate::", &code) {
                let is_base =
                    ["cancel", "error", "names", "prefetch", "random", "stash"].contains(&used);
                assert!(is_base || LAYERS[..=depth].contains(&used), "{path:?} uses crate::{used}");
            }
        }
    }
}

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    let mut imports = BTreeSet::new();
    for (path, code) in sources(Path::new("src")) {
        imports.extend(
            after("super::", &code)
                .map(|used| (path.clone(), path.with_file_name(format!("{used}.rs")))),
        );
    }
    assert!(imports.len() > 100);
    for (user, used) in &imports {
        assert!(!imports.contains(&(used.clone(), user.clone())), "{user:?} and {used:?}");
    }
}

#[test]
fn only_the_benchmark_reaches_into_the_library() {
    for (path, code) in sources(Path::new("src/bin")) {
        assert!(
            path.starts_with("src/bin/ninefold/bench") || !code.contains("internals"),
            "{path:?}"
        );
    }
}
