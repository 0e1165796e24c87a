//! The start of an input, from which its layout is told. It may not all have arrived.

use crate::read::columns::Wanted;

pub enum Failure {
    NeedsMore,
    IsText,
    Refusal(String),
}

pub struct Head<'a> {
    pub text: &'a [u8],
    /// Whether nothing follows `text`.
    pub ended: bool,
    /// Whether no more will be looked at.
    pub is_all_there_is: bool,
    pub wanted: &'a Wanted,
}

impl Head<'_> {
    pub fn wait_unless(&self, is_known: bool) -> Result<(), Failure> {
        if is_known || self.is_all_there_is { Ok(()) } else { Err(Failure::NeedsMore) }
    }
}
