//! The columns of an input that its records do not hold.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::board::Size;
use crate::files::read::{BOX_COLUMN, Reader};

/// Some files have a key of its own for each record.
const MOST_NAMES: usize = 32;

/// Collects the columns that readers pass over, and that a file of their records would lack.
///
/// ```
/// use sudoku_gen::{Grid, OtherColumns, Reader};
///
/// let csv = format!("id,solution,clues\nmine,{},81\n", Grid::default());
/// let others = OtherColumns::default();
/// assert_eq!(others.watch(Reader::new("set.csv", std::io::Cursor::new(csv))).count(), 1);
/// assert_eq!(others.all(), ["id", "clues"]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct OtherColumns(Arc<Mutex<Vec<Vec<u8>>>>);

impl OtherColumns {
    /// The same reader, which now adds to these as it reads.
    #[must_use]
    pub fn watch(&self, mut reader: Reader) -> Reader {
        let others = self.clone();
        reader.options.on_other_column = Some(Arc::new(move |name, text| others.add(name, text)));
        reader
    }

    /// The names of up to 32 of them. One without a name has its number, from 1.
    pub fn all(&self) -> Vec<String> {
        self.lock().iter().map(|name| String::from_utf8_lossy(name).into_owned()).collect()
    }

    fn add(&self, name: &[u8], text: Option<&[u8]>) {
        let is_box = |text| str::from_utf8(text).is_ok_and(|text| Size::parse_box(text).is_ok());
        if name == BOX_COLUMN && text.is_none_or(is_box) {
            // The reader takes this as part of the boards.
            return;
        }
        let mut names = self.lock();
        if names.len() < MOST_NAMES && !names.iter().any(|known| known == name) {
            names.push(name.into());
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
