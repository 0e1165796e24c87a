//! NumPy's `.npy` and `.npz`.
//!
//! An array in C order is read as it lies. The arrays of an archive, or one in Fortran order, are first
//! turned into a stream of that kind (`gather`).

mod gather;
mod header;
mod item;
mod layout;

pub use gather::{gather_archive, gather_array};
pub use header::{Array, Arrays, Packing, is_in_fortran_order};
pub use layout::sniff;
