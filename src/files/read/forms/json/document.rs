//! An object that stands in no other value. It is one row, or it has lists.
//!
//! Lists of one length are the columns of a table. Lists that only group their items, as by level,
//! are read one after another. The text is stored, since columns must be read side by side.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

use super::skeleton::{Container, take_value};
use super::value::{Look, with_value};
use crate::base::spill::cannot_spill;
use crate::files::encode::Field;
use crate::files::read::error::{Parsed, ReadError};
use crate::files::read::lines::Lines;
use crate::files::read::names::{Role, last_key, rule_field};
use crate::files::read::options::Options;
use crate::files::read::rows::{Value, gives_rules};

/// A longer text is stored in a temporary file. A longer value is no board.
const SHORT: usize = 1 << 20;

/// An object with more members than this is a list with keys. So many items tell what a list holds.
const MOST_MEMBERS: usize = 256;

/// Lists are not sought in objects that lie deeper.
const DEEPEST: usize = 4;

pub enum Document {
    /// The document is a single row, with this text.
    Row(Lines),
    /// The document holds tables. Each table consists of one or more lists.
    Tables(VecDeque<Vec<OpenList>>),
}

/// A list that is being read, with the JSON that goes before each item to name it. That JSON is empty if the
/// items are whole rows.
type OpenList = (String, Lines, Container);

/// A part of the stored text. Reading it moves its start.
#[derive(Clone)]
struct Stretch {
    stored: Arc<Mutex<SpooledTempFile>>,
    start: u64,
    end: u64,
    /// How many lines of the file come before this stretch.
    lines: u64,
}

struct List {
    name: String,
    text: Stretch,
    count: u64,
    /// What the first item with a board looks like.
    look: Look,
    /// True for the rules of a variant. If those are no list, the count is 0.
    gives_rules: bool,
}

impl Document {
    pub fn read(lines: &mut Lines, is_one_line: bool, options: &Options) -> Parsed<Self> {
        let (before, mut stored) = (lines.number(), SpooledTempFile::new(SHORT));
        take_value(lines, is_one_line, |piece| {
            Ok(stored.write_all(piece).map_err(cannot_spill)?)
        })?;
        let end = stored.stream_position()?;
        let whole = Stretch { stored: Mutex::new(stored).into(), start: 0, end, lines: before };
        let mut lists = vec![];
        // If a short text is damaged, the parser of its row will say how.
        let has_board = match add_lists("", &whole, options, &mut lists) {
            Err(error) if error.line.is_some() && end <= SHORT as u64 => true,
            has_board => has_board?,
        };
        let is_named =
            |list: &&List| list.count > 1 && options.expects_boards_in(last_key(&list.name));
        let main = Vec::from_iter(lists.iter().filter(|it| it.look != Look::Other || is_named(it)));
        // A board beside the list of puzzles is an example.
        let has_puzzles =
            main.iter().any(|it| it.count > 1 && options.has_role(&it.name, Role::Puzzle));
        if has_board && !has_puzzles || main.is_empty() {
            return Ok(Self::Row(whole.open()));
        }
        // Rules that stand outside the rows would be lost, unless they are a column.
        let check_rules = |is_column: &dyn Fn(&List) -> bool| {
            let is_stated = |it: &List| {
                options.variant.is_some() && rule_field(&it.name) == Some(Field::Variant)
            };
            let lost = lists.iter().find(|it| it.gives_rules && !is_column(it) && !is_stated(it));
            lost.map_or(Ok(()), |List { name, .. }| {
                Err(ReadError::of_file(format!(
                    "the key {name:?} gives rules outside the records; put it in each of them"
                )))
            })
        };
        // pandas may give the names of the columns apart from its rows.
        if let ([data], Some(names)) = (&main[..], lists.iter().find(|it| it.name == "columns"))
            && data.name == "data"
            && let Ok(names) = serde_json::from_reader::<_, Vec<String>>(names.text.clone())
        {
            check_rules(&|_| false)?;
            let (_, lines, rows) = data.open(false)?;
            let key = format!("\"\":{},\"\":", serde_json::Value::from(names));
            return Ok(Self::Tables([vec![(key, lines, rows)]].into()));
        }
        let has = |look| main.iter().any(|list| list.look == look);
        let are_columns = main.iter().any(|list| list.look != Look::Rows && is_named(list))
            || !has(Look::Rows) && (main.len() == 1 || has(Look::Puzzle) && has(Look::Grid));
        if !are_columns {
            check_rules(&|_| false)?;
            return main
                .iter()
                .map(|list| Ok(vec![list.open(false)?]))
                .collect::<Parsed<_>>()
                .map(Self::Tables);
        }
        let chosen = main.iter().find(|list| options.chooses(&list.name));
        let count = chosen.unwrap_or(&main[0]).count;
        if chosen.is_none() && main.iter().any(|list| list.count != count) {
            let names = main.iter().map(|list| &*list.name);
            return Err(
                ReadError::of_file("the lists differ in length").asking_for("puzzle", names)
            );
        }
        check_rules(&|list| list.count == count)?;
        let columns = lists.iter().filter(|list| list.count == count).map(|list| list.open(true));
        Ok(Self::Tables([columns.collect::<Parsed<_>>()?].into()))
    }
}

/// Appends the text of the next row, and returns its line. Items that have names make an object.
pub fn append_row(
    tables: &mut VecDeque<Vec<OpenList>>,
    bytes: &mut Vec<u8>,
) -> Parsed<Option<u64>> {
    let start = bytes.len();
    while let Some(table) = tables.front_mut() {
        let (mut line, has_names) = (None, !table[0].0.is_empty());
        bytes.extend(has_names.then_some(b'{'));
        for (at, (key, lines, list)) in table.iter_mut().enumerate() {
            bytes.extend((at > 0).then_some(b',').into_iter().chain(key.bytes()));
            line = line.or(list.append_item(lines, bytes)?);
        }
        bytes.extend(has_names.then_some(b'}'));
        if line.is_some() {
            return Ok(line);
        }
        bytes.truncate(start);
        tables.pop_front();
    }
    Ok(None)
}

/// Adds the lists in a value, by their dotted names. Returns whether it has a board outside them.
fn add_lists(name: &str, text: &Stretch, options: &Options, lists: &mut Vec<List>) -> Parsed<bool> {
    let mut lines = text.open();
    let is_of_rules = rule_field(name).is_some();
    let gives_rules = is_of_rules && text.with_value(gives_rules)?.unwrap_or(true);
    let mut add = |count, look| {
        lists.push(List { name: name.into(), text: text.clone(), count, look, gives_rules })
    };
    let own = if is_of_rules { Look::Other } else { text.look(options)? };
    if matches!(own, Look::Puzzle | Look::Grid)
        || !matches!(lines.peek(|_| true)?, [b'[' | b'{', ..])
    {
        gives_rules.then(|| add(0, Look::Other));
        return Ok(own != Look::Other);
    }
    let container = Container::open(&mut lines)?;
    let (mut count, mut items) = (0, vec![]);
    while let Some(key) = container.next_key(&mut lines)? {
        let (start, before) = (text.start + lines.offset(), lines.number());
        take_value(&mut lines, false, |_| Ok(()))?;
        let item =
            Stretch { start, end: text.start + lines.offset(), lines: before, ..text.clone() };
        items.extend((count < MOST_MEMBERS as u64).then_some((key, item)));
        count += 1;
    }
    if is_of_rules {
        add(count, Look::Other);
        return Ok(false);
    }
    // pandas writes a list as an object whose keys are numbers. Others name each puzzle or row.
    let mut looks = items.iter().map(|(_, item)| item.look(options).unwrap_or(Look::Other));
    let is_index =
        |key: &String| key.is_empty() || key.parse::<u64>().is_ok() && !options.chooses(key);
    let is_all = |look| {
        looks.clone().all(|own| own == look)
            && !items.iter().any(|it| options.expects_boards_in(&it.0))
    };
    let is_list = count > MOST_MEMBERS as u64 || items.iter().all(|(key, _)| is_index(key));
    let has_lists = |row| {
        add_lists(&format!("{name}."), row, options, &mut vec![]).is_ok_and(|has_board| !has_board)
    };
    if is_list
        || count > 1
            && (is_all(Look::Puzzle)
                || is_all(Look::Rows) && !items.iter().any(|(_, row)| has_lists(row)))
    {
        let look = looks.find(|&look| look != Look::Other).unwrap_or(Look::Other);
        let look = if look == Look::List { Look::Rows } else { look };
        add(count, look);
        return Ok(false);
    }
    let mut has_board = false;
    for (key, item) in items.iter().filter(|_| name.matches('.').count() < DEEPEST) {
        let name = if name.is_empty() { key.clone() } else { format!("{name}.{key}") };
        has_board |= add_lists(&name, item, options, lists)?;
    }
    Ok(has_board)
}

impl List {
    fn open(&self, is_column: bool) -> Parsed<OpenList> {
        let (mut lines, key) = (self.text.open(), serde_json::Value::from(&*self.name));
        let container = Container::open(&mut lines)?;
        Ok((if is_column { format!("{key}:") } else { String::new() }, lines, container))
    }
}

impl Stretch {
    fn open(&self) -> Lines {
        let mut lines = Lines::new(Box::new(self.clone()));
        lines.skip(0, self.lines);
        lines
    }

    /// What it holds, if it is short.
    fn look(&self, options: &Options) -> Parsed<Look> {
        Ok(self.with_value(|value| Look::of(value, &options.spellings()))?.unwrap_or(Look::Other))
    }

    /// It gives `None` if the text is long or damaged.
    fn with_value<T>(&self, take: impl FnOnce(&Value<'_>) -> T) -> Parsed<Option<T>> {
        let mut text = vec![];
        self.clone().take(SHORT as u64).read_to_end(&mut text)?;
        Ok(with_value(&text, |value| value.ok().as_ref().map(take)))
    }
}

impl Read for Stretch {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut stored = self.stored.lock().unwrap_or_else(PoisonError::into_inner);
        stored.seek(SeekFrom::Start(self.start))?;
        let size = (&mut *stored).take(self.end - self.start).read(buffer)?;
        self.start += size as u64;
        Ok(size)
    }
}
