//! The columns of an input that its records do not hold.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use strum::VariantArray;

use crate::base::names;
use crate::board::{LONGEST_SIDE, Size};
use crate::classic::grade::Difficulty;
use crate::classic::rate::Technique;
use crate::files::encode::Field;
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
/// assert_eq!(others.foreign(), ["id"]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct OtherColumns(Arc<Mutex<Vec<Other>>>);

#[derive(Debug)]
struct Other {
    name: Vec<u8>,
    /// The field of ours that its name and all its values fit.
    field: Option<Field>,
}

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
        self.names(|_| true)
    }

    /// Those that are not ours, by their name or by a value, and so cannot be worked out again.
    pub fn foreign(&self) -> Vec<String> {
        self.names(|other| other.field.is_none())
    }

    fn names(&self, is_wanted: impl Fn(&&Other) -> bool) -> Vec<String> {
        let name = |other: &Other| String::from_utf8_lossy(&other.name).into_owned();
        self.lock().iter().filter(is_wanted).map(name).collect()
    }

    fn add(&self, name: &[u8], text: Option<&[u8]>) {
        let text = text.and_then(|text| str::from_utf8(text).ok());
        if name == BOX_COLUMN && text.is_some_and(|text| Size::parse_box(text).is_ok()) {
            // The reader takes this as part of the boards.
            return;
        }
        let mut others = self.lock();
        let at = others.iter().position(|other| other.name == name).unwrap_or(others.len());
        if at == others.len() && at < MOST_NAMES {
            // `solve` writes this remark in a line, without a name.
            let remark = (text == Some("multiple")).then_some(Field::Remark);
            let field = names::find(&String::from_utf8_lossy(name)).ok().or(remark);
            others.push(Other { name: name.into(), field });
        }
        if let Some(other) = others.get_mut(at) {
            other.field =
                other.field.filter(|&field| text.is_some_and(|text| can_show(field, text)));
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Other>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether we might have written this value.
fn can_show(field: Field, text: &str) -> bool {
    let is_up_to = |most| text.parse::<u64>().is_ok_and(|number| number <= most);
    match field {
        Field::Source => text == "sudoku-gen",
        Field::Clues => is_up_to(LONGEST_SIDE.pow(2) as u64),
        Field::Rating => is_up_to(15) && text != "0",
        Field::Index | Field::SolutionCount => is_up_to(u64::MAX),
        Field::Difficulty => is_name_of(Difficulty::VARIANTS, text),
        Field::Technique => is_name_of(Technique::VARIANTS, text),
        Field::Remark => matches!(text, "multiple" | "none"),
        Field::Se => matches!(text.as_bytes(), [_, b'.', _] | [_, _, b'.', _]),
        Field::Order => matches!(text.as_bytes(), [b'r', _, b'c', ..]),
        _ => false,
    }
}

fn is_name_of<T: Copy + Into<&'static str>>(variants: &[T], text: &str) -> bool {
    variants.iter().any(|&variant| variant.into() == text)
}
