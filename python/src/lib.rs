//! The native half of the Python package: arguments in, arrays out. All sudoku is the library's.

mod answers;
mod arguments;
mod arrays;
mod board_value;
mod boards;
mod calls;
mod columns;
mod files;
mod prompts;
mod replies;
mod reward;
mod rules;
mod score;
mod sequence;
mod steps;
mod trace;

// `calls` is safe across a fork only because a fork holds the GIL.
#[pyo3::pymodule(gil_used = true)]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::answers::{augment, canonical, count_solutions, rank, solve, unrank};
    #[pymodule_export]
    use crate::boards::{to_array, to_line, to_svg};
    #[pymodule_export]
    use crate::columns::{grade, rate};
    #[pymodule_export]
    use crate::files::{convert, read, stats, verify, write};
    #[pymodule_export]
    use crate::prompts::{completion, prompt};
    #[pymodule_export]
    use crate::reward::reward;
    #[pymodule_export]
    use crate::score::score;
    #[pymodule_export]
    use crate::sequence::Source;
    #[pymodule_export]
    use crate::steps::{Step, explain, moves};
    #[pymodule_export]
    use crate::trace::trace;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("TECHNIQUES", crate::steps::techniques(module.py())?)
    }
}
