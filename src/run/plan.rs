//! What all pieces of one job share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::paired::Paired;
use super::portions::Portions;
use crate::engine::Finding;
use crate::operation::Operation;
use crate::read::Records;
use crate::stash::Stash;
use crate::write::{Compression, Encoder};

pub struct Plan {
    pub operation: Arc<dyn Operation>,
    pub encoder: Arc<dyn Encoder>,
    /// The encoder's, worked out once.
    pub row_bytes: usize,
    /// The frame's, for between the batches of one piece.
    pub joint: Vec<u8>,
    pub compression: Option<Compression>,
    /// Whether the job keeps a journal, which needs checksums.
    pub is_resumable: bool,
    pub warns_of_other_grids: bool,
    pub portions: Portions,
    pub buffers: Buffers,
    /// Only one step at a time uses it.
    pub paired: Option<Mutex<Paired>>,
}

impl Plan {
    pub fn paired(&self) -> Option<MutexGuard<'_, Paired>> {
        self.paired.as_ref().map(|it| it.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Fresh memory costs more than an easy puzzle does, so buffers go round.
#[derive(Default)]
pub struct Buffers {
    pub outputs: Stash<Vec<u8>>,
    pub batches: Stash<Records>,
    pub findings: Stash<Vec<Finding>>,
}

impl Buffers {
    pub fn output(&self) -> Vec<u8> {
        let mut output = self.outputs.take().unwrap_or_default();
        output.clear();
        output
    }
}
