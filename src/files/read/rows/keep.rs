//! Keeping the values of a row beside its record.

use super::boards::is_only_a_board;
use super::pick::Places;
use super::value::InputRow;
use crate::files::kept::{Keeping, KeptEntry, KeptValue, Role};
use crate::files::read::names::{BOX_COLUMN, FAMILY_COLUMN};
use crate::files::read::options::Options;
use crate::files::read::spelling::Spelling;

/// The places of the fields that are nothing but the record's puzzle, and nothing but its solution.
pub fn places_of_bare_boards(row: &InputRow<'_>, places: Places, spelling: &Spelling) -> Places {
    // A solved grid that stands alone is the record's puzzle.
    let places = if places[0].is_none() && !row.has_cages() { [places[1], None] } else { places };
    places.map(|at| at.filter(|&at| is_only_a_board(&row.fields[at].1, spelling)))
}

impl InputRow<'_> {
    /// Whether `keeping` wants any of its values. `boards` gives the places of the bare boards.
    #[inline]
    pub fn has_any_of(&self, keeping: &Keeping, boards: impl FnOnce() -> Places) -> bool {
        let mut names = self.fields.iter().chain(&self.rule_fields).map(|(name, _)| &**name);
        match keeping {
            _ if self.as_stored.is_none() => false,
            Keeping::Nothing => false,
            Keeping::MoreThanBoards => {
                let boards = boards();
                names.enumerate().any(|(at, name)| {
                    !boards.contains(&Some(at)) && ![BOX_COLUMN, FAMILY_COLUMN].contains(&name)
                })
            }
            _ => names.any(|name| keeping.includes(name)),
        }
    }

    /// Packs the values that the options want. `boards` has the places of the bare boards, and `solution` that of the
    /// field from which the solution was read.
    pub fn keep(
        &self,
        options: &Options,
        boards: Places,
        solution: Option<usize>,
        out: &mut Vec<u8>,
    ) {
        let keeping = &options.keeps;
        let solution = solution.map(|at| &*self.fields[at].0);
        // A board that has a column for each cell is not the value of its first column.
        let boards = if self.has_cell_columns { [None; 2] } else { boards };
        let mut names = boards.map(|at| Some(&*self.fields[at?].0));
        let mut pack = |name: &str, value: KeptValue<'_>| {
            let mut roles = [Role::Puzzle, Role::Solution].into_iter().zip(&mut names);
            let role = roles.find_map(|(role, own)| own.take_if(|own| *own == name).map(|_| role));
            let is_garbled = name.contains(char::REPLACEMENT_CHARACTER);
            // The output may not state the symbols that the input does, so such a board must be spelled anew.
            let is_in_symbols = role.is_some() && options.symbols.is_some();
            let value = if is_garbled || is_in_symbols { KeptValue::GARBLED } else { value };
            if keeping.includes(name) {
                let within = solution.and_then(|field| field.strip_prefix(name));
                let gives_solution = within.is_some_and(|it| it.is_empty() || it.starts_with('.'));
                KeptEntry { name: name.as_bytes(), role, gives_solution, value }.pack(out);
            }
        };
        self.as_stored
            .iter()
            .filter(|_| *keeping != Keeping::Nothing)
            .for_each(|visit| visit(&mut pack));
    }
}
