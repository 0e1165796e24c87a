//! The target that `scripts/fuzz` runs.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    ninefold::internals::check_reader(text, 1 + text.len() % 97);
});
