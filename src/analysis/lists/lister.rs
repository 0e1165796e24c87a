use crate::engine::Search;
use crate::error::Error;
use crate::puzzle::Grid;

/// Makes a list for each of some puzzles. A list and its order depend on its puzzle alone.
pub trait Lister: Send + 'static {
    /// Goes on with the first list that has not ended, in a few milliseconds and a few megabytes.
    fn next(&mut self, search: &mut Search<'_>) -> Result<Next, Error>;
}

pub enum Next {
    /// There may be none, if the work so far has found none.
    Grids(Vec<Grid>),
    End {
        /// Whether a limit has kept grids off the list.
        is_cut: bool,
    },
}
