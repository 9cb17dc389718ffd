//! `README.md` beside the splits: a dataset card, whose header tells `datasets` how to load them.
//!
//! Names are users' text, so they are quoted for YAML and for Markdown in turn.

use super::command::command;
use super::manifest::RunManifest;
use crate::board::{Size, Variant};
use crate::classic::generate::Solutions;
use crate::files::encode::{BoardStyle, Column, Field, Format, Layout, ValueType};
use crate::tasks::run::{Run, sorted_json};

const FEATURE_OF_CHATS: &str =
    "    list:\n    - name: role\n      dtype: string\n    - name: content\n      dtype: string\n";

pub struct Card<'a> {
    /// The layout, with the size of the boards.
    pub layout: Layout,
    /// Names and counts.
    pub splits: Vec<(&'a str, u128)>,
    /// The cache of `datasets` is keyed on the header, so this must tell one folder from another.
    pub description: String,
    /// What the records are, and where they are from, in prose.
    pub records: &'static str,
    pub origin: String,
    /// The whole numbers that some record may lack.
    pub may_be_empty: Vec<Field>,
}

impl<'a> Card<'a> {
    pub fn of_run(manifest @ RunManifest { run, layout, .. }: &'a RunManifest) -> Self {
        Self {
            layout: Layout {
                variants: Vec::from_iter(run.recipe().variant),
                ..layout.at_size(run.recipe().size)
            },
            splits: run.counts().collect(),
            description: sorted_json(manifest).map_or(String::new(), |json| json.to_string()),
            records: records_of(run),
            origin: origin_of(manifest),
            may_be_empty: match run.recipe().solutions {
                Solutions::One => vec![],
                Solutions::Many => vec![Field::Rating],
                Solutions::None => vec![Field::Rating, Field::Guesses],
            },
        }
    }

    pub fn text(&self) -> String {
        let sections = [introduction(self), self.origin.clone(), columns(&self.layout)];
        format!("---\n{}---\n\n{}", header(self), sections.join("\n"))
    }
}

fn header(card @ Card { layout, .. }: &Card<'_>) -> String {
    if layout.format == Format::Npy {
        // `datasets` has no loader for arrays.
        return "tags:\n- sudoku\nviewer: false\n".into();
    }
    let mut files = String::new();
    let mut sizes = String::new();
    for (name, count) in &card.splits {
        let path = yaml(&format!("{name}/part-*.{}", layout.extension()));
        let name = yaml(name);
        files += &format!("  - split: {name}\n    path: {path}\n");
        // `datasets` requires `num_bytes`, but takes 0 for unknown and then checks only the count.
        sizes += &format!("  - name: {name}\n    num_bytes: 0\n    num_examples: {count}\n");
    }
    let description = yaml(&card.description);
    let mut header = format!(
        "tags:\n- sudoku\nconfigs:\n- config_name: default\n  description: {description}\n  data_files:\n{files}"
    );
    if matches!(layout.format, Format::Text | Format::Pretty) {
        header += "  sample_by: paragraph\n";
    }
    if layout.no_header {
        let names = Vec::from_iter(layout.columns.iter().map(|column| yaml(&column.name)));
        header += &format!("  column_names: [{}]\n", names.join(", "));
    }
    let mut info = String::from("dataset_info:\n");
    // The types of the input's own columns are left to the files, except in CSV, where all of them are text.
    if layout.format == Format::Csv || layout.format.is_table() && !layout.has_kept_columns() {
        let feature = |column: &Column| {
            // The CSV parser refuses an empty integer.
            let dtype = match column.field() {
                Some(field)
                    if card.may_be_empty.contains(&field) && layout.format == Format::Csv =>
                {
                    ValueType::Float64
                }
                field => field.map_or(ValueType::String, Field::value_type),
            };
            let name = yaml(&column.name);
            match dtype {
                ValueType::List => format!("  - name: {name}\n{FEATURE_OF_CHATS}"),
                _ => format!("  - name: {name}\n    dtype: {dtype}\n"),
            }
        };
        let features = String::from_iter(layout.columns.iter().map(feature));
        // The CSV parser of `datasets` sees only the types in the config. Without those types, it reads
        // boards as numbers.
        if layout.format == Format::Csv {
            header += &format!("  features:\n{features}");
        }
        info += &format!("  features:\n{features}");
    }
    format!("{header}{info}  splits:\n{sizes}")
}

fn records_of(run: &Run) -> &'static str {
    match run.recipe().solutions {
        _ if run.recipe().has_grids() => "Solved sudoku grids, all distinct.",
        _ if run.recipe().hardest => {
            "Minimal sudoku puzzles of SE 10.0 and up, with one solution each. No solution or \
            family is in two splits. They are grown from one pattern, the tridagon, which a solver \
            that knows it can exploit."
        }
        _ if run.repeats_solutions_across_splits() => {
            "Sudoku puzzles with one solution each. No puzzle is in two splits, but solutions are, \
            since there are only 288 grids."
        }
        Solutions::One => "Sudoku puzzles with one solution each. No solution is in two splits.",
        Solutions::None => "Sudoku puzzles that have no solution.",
        Solutions::Many => "Sudoku puzzles that have several solutions.",
    }
}

fn introduction(Card { layout, splits, records, .. }: &Card<'_>) -> String {
    let size = layout.size;
    let board = match size == Size::default() {
        true => String::new(),
        false if layout.variants == [Variant::Jigsaw] => format!(" A board is {size}."),
        false => {
            let (side, rows, columns) = (size.side(), size.box_rows(), size.box_columns());
            format!(" A board is {side} x {side}, and a box has {rows} rows and {columns} columns.")
        }
    };
    let rules = String::from_iter(layout.variants.iter().map(|&variant| match variant {
        Variant::Killer => " In a killer, the digits of each cage differ, and add up to its sum.",
        Variant::Jigsaw => " A jigsaw has regions in place of boxes.",
        Variant::Diagonal => {
            " In a diagonal sudoku, each of the two main diagonals holds every digit."
        }
    }));
    let mut text =
        format!("# Sudoku\n\n{records}{board}{rules}\n\n| Split | Records |\n|---|---|\n");
    text.extend(splits.iter().map(|(name, count)| format!("| `{name}` | {count} |\n")));
    text
}

fn origin_of(manifest: &RunManifest) -> String {
    let Some(line) = command(manifest) else {
        return "The library sudoku-gen makes these records again from `manifest.json`.\n".into();
    };
    let longest_run = line.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest_run + 1));
    format!(
        "This command, from the Rust crate sudoku-gen, makes the same records again:\n\n\
        {fence}sh\n{line} -o dataset\n{fence}\n"
    )
}

fn columns(layout: &Layout) -> String {
    let shown = Vec::from_iter(layout.shown().map(|field| field.to_string())).join(" and the ");
    let blank = layout.blank;
    let format = layout.format;
    let side = layout.size.side();
    if format == Format::Npy {
        return format!(
            "Each record is the {shown}, as {side} x {side} of `uint8`. A blank is 0. Load a part with `numpy.load`.\n"
        );
    }
    let has_numbers = matches!(format, Format::Text | Format::Pretty)
        || matches!(layout.board, BoardStyle::Text | BoardStyle::Pretty);
    let digits = match layout.symbols {
        Some(symbols) => format!("The digits from 1 to {side} are written `{symbols}`.\n\n"),
        None if side > 9 && !has_numbers => {
            "The digits from 10 on are written `A`, `B` and so on.\n\n".into()
        }
        None => String::new(),
    };
    if !format.is_table() {
        return format!("{digits}Each record is the {shown}, row by row. A blank is `{blank}`.\n");
    }
    let mut text = format!("{digits}| Column | Type | Meaning |\n|---|---|---|\n");
    for column in &layout.columns {
        let (kind, meaning) = match (column.field(), column.board()) {
            (Some(field), _) => (field.value_type().to_string(), meaning(field, layout)),
            (None, Some(board)) => ("as in the input".into(), format!("The {board}")),
            (None, None) => ("as in the input".into(), "Kept from the input".into()),
        };
        text += &format!("| {} | {kind} | {meaning} |\n", markdown(&column.name));
    }
    text
}

fn meaning(field: Field, layout: &Layout) -> String {
    let (cells, blank) = (layout.size.cells(), layout.blank);
    let meaning = match field {
        Field::Puzzle => {
            return format!("The puzzle's {cells} cells, row by row. A blank is `{blank}`");
        }
        Field::Index => "The position in the seed's sequence or in the input, from 0",
        Field::Source => "The word sudoku-gen",
        Field::Solution => return format!("The {cells} digits of the solved grid, row by row"),
        Field::Box => "The rows and columns of a box",
        Field::Variant => "killer, jigsaw or diagonal, or empty for plain sudoku",
        Field::Cages => "A killer's cages, each as its sum and its cells: `15=r1c1+r2c1`",
        Field::Regions => "A jigsaw's regions: a letter for each cell, row by row",
        Field::Prompt => "A request to solve the puzzle",
        Field::Completion => {
            "A right reply: any reasoning in think tags, then the grid in answer tags"
        }
        Field::Messages => "A request to solve the puzzle and a right reply, as a chat",
        Field::Trace => {
            "A depth-first search: `r4c7=5` fills a single, `r4c7?5` guesses, and `r4c7!5` takes a guess back"
        }
        Field::Guesses => "How many guesses a plain depth-first search makes",
        Field::Clues => "The number of given cells",
        Field::Difficulty => {
            "easy, medium, hard, expert or extreme, by the hardest technique needed"
        }
        Field::Rating => {
            "The hardest technique needed, from 1 (hidden single) to 15 (past XYZ-wing)"
        }
        Field::Remark => "multiple, none or empty, by the number of solutions",
        Field::Se => "The rating on the scale of Sudoku Explainer",
        Field::Technique => "The technique of the hardest step",
        Field::Order => {
            "The blank cells in the order in which a person can fill them, as r4c7 r1c2"
        }
        Field::SolutionCount => "The number of solutions, or empty if that is over a million",
        Field::Family => "The search that it came from. Puzzles of one family are alike",
        Field::Answer | Field::Solved | Field::CellAccuracy => "Part of a score",
    };
    meaning.into()
}

/// A quoted string of printable ASCII, which no parser takes for a number, a truth or a line end.
fn yaml(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        ' '..='~' => character.into(),
        _ => format!("\\U{:08x}", u32::from(character)),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

/// Whatever could be markup becomes a character reference.
fn markdown(text: &str) -> String {
    let is_word =
        text.split('_').all(|part| !part.is_empty() && part.chars().all(char::is_alphanumeric));
    let escaped = |character: char| match is_word || character.is_alphanumeric() || character == ' '
    {
        true => character.into(),
        false => format!("&#{};", u32::from(character)),
    };
    text.chars().map(escaped).collect()
}
