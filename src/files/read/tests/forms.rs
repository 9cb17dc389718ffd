//! Files in each of the forms that are read.

use std::sync::LazyLock;

use strum::VariantArray;

use crate::board::Cells;
use FileForm::*;

#[derive(Clone, Copy, Debug, VariantArray)]
pub enum FileForm {
    Lines,
    CountThenIndentedLines,
    HashPuzzleRating,
    TitledLinesWithComments,
    PuzzleCountSolution,
    CsvWithoutHeader,
    SemicolonCsvUnderTitle,
    CsvWithQuotedNotes,
    TsvWithEmptyIndex,
    CsvWithBoardColumn,
    JsonLinesWithUnknownKeys,
    EulerBlocks,
    PackedBlocks,
    SpacedBlocks,
    CommaBlocksUnderTitle,
    NumberedTabBlocks,
    RuledBlocks,
    BlocksWithGapsBetweenBands,
    PackedRuledBlocks,
    BlocksWithDashRules,
    BoxDrawing,
    CommaSheet,
    SemicolonSheet,
    TitledSheets,
    TabSheet,
    FlatLists,
    TitledLines,
    AlternatingLines,
    LabelledLinesWithScores,
    TitledBlockPairs,
    AlternatingBlocks,
    CsvWithHashIds,
    CellFieldsOfBothBoards,
    JsonLinesWithNulls,
    IndentedJsonObjects,
    JsonRowLists,
    CsvWithQuotedBlocks,
    LinesWithNotes,
    LinesWithLongIds,
    BlocksUnderNumberedRules,
    LetteredRows,
    NumberedRowsInFrame,
    PandasSheet,
    PandasSheetForEach,
    CommaBlocksUnderColumnNumbers,
    NumpyArrayText,
    NumpySavedFloats,
    RuledBlocksWithSpaceBlanks,
    MarkdownTables,
    HodokuLibrary,
    FullWidthDigits,
    BlockInsidePrompt,
    JsonWithCellOnEachLine,
    PuzzlesUnderSolutionHeader,
    CsvWithColumnForEachCell,
    LinesWithHashIds,
    JsonListOfObjects,
    PandasJsonByColumn,
    JsonListsWithUnknownKeys,
    JsonApiReply,
    JsonListByLevel,
    OpenSudokuXml,
    WordLabelledRows,
    LabelBeforeFirstRow,
    CellFieldsWithLevel,
    LinesWithLevelsBelow,
    NarrowBlocksWithSpaceBlanks,
}

static WIDE_HEADER: LazyLock<String> =
    LazyLock::new(|| format!(",{}level\n", String::from_iter((0..81).map(|at| format!("c{at},")))));

pub fn has_solutions(form: FileForm) -> bool {
    matches!(
        form,
        PuzzleCountSolution
            | CsvWithoutHeader
            | SemicolonCsvUnderTitle
            | CsvWithQuotedNotes
            | TsvWithEmptyIndex
            | CsvWithBoardColumn
            | JsonLinesWithUnknownKeys
            | AlternatingLines
            | LabelledLinesWithScores
            | TitledBlockPairs
            | AlternatingBlocks
            | CsvWithHashIds
            | CellFieldsOfBothBoards
            | JsonLinesWithNulls
            | IndentedJsonObjects
            | JsonRowLists
            | CsvWithQuotedBlocks
            | JsonListOfObjects
            | PandasJsonByColumn
            | JsonListsWithUnknownKeys
            | JsonApiReply
    )
}

pub fn has_empty_fields(form: FileForm) -> bool {
    matches!(form, CommaSheet | SemicolonSheet | TitledSheets | TabSheet)
}

/// In these, a lost digit is a blank.
pub fn is_sheet(form: FileForm) -> bool {
    matches!(
        form,
        CommaSheet
            | SemicolonSheet
            | TitledSheets
            | TabSheet
            | PandasSheetForEach
            | RuledBlocksWithSpaceBlanks
            | MarkdownTables
            | CsvWithColumnForEachCell
            | NarrowBlocksWithSpaceBlanks
    )
}

/// A file of the samples. `edit` may change the text of each, given its number.
pub fn file(
    form: FileForm,
    samples: &[(Cells, Cells)],
    blank: &str,
    mut edit: impl FnMut(usize, String) -> String,
) -> String {
    let mut each = |text: &dyn Fn(usize, &(Cells, Cells)) -> String, between: &str| {
        let pieces = samples.iter().enumerate().map(|(n, sample)| edit(n, text(n, sample)));
        Vec::from_iter(pieces).join(between)
    };
    let quoted = |cells: &Cells| format!("\"{}\"", line(cells, blank, ""));
    let solutions = |text: &dyn Fn(usize, &Cells) -> String| {
        Vec::from_iter(samples.iter().enumerate().map(|(n, sample)| text(n, &sample.1))).join(",")
    };
    match form {
        JsonListOfObjects => {
            format!(
                "[{}]",
                each(&|_, (p, s)| format!("{{\"a\":{},\"b\":{}}}", quoted(p), quoted(s)), ",")
            ) + "\n"
        }
        PandasJsonByColumn => {
            let keyed = |n, cells: &Cells| format!("\"{n}\":{}", quoted(cells));
            format!(
                "{{\"solutions\":{{{}}},\"quizzes\":{{{}}}}}\n",
                solutions(&keyed),
                each(&|n, sample| keyed(n, &sample.0), ",")
            )
        }
        JsonListsWithUnknownKeys => {
            let puzzles = each(&|_, sample| format!("[{}]", line(&sample.0, "0", ",")), ",\n");
            format!(
                "{{\"Raw\": [{puzzles}], \"level\": [1], \"Solved\": [{}]}}\n",
                solutions(&|_, solution| nested(solution, ""))
            )
        }
        JsonApiReply => {
            let grids = each(
                &|_, (p, s)| {
                    format!("{{\"value\":{},\"solution\":{}}}", nested(p, "0"), nested(s, ""))
                },
                ",",
            );
            format!("{{\"reply\":{{\"grids\":[{grids}],\"results\":1}}}}\n")
        }
        JsonListByLevel => {
            format!("{{\"name\":\"é\",\"easy\":[{}]}}\n", each(&|_, sample| quoted(&sample.0), ","))
        }
        OpenSudokuXml => {
            let games = each(&|_, sample| format!("<game data={}/>", quoted(&sample.0)), "\n");
            format!("<?xml version=\"1.0\"?>\n<opensudoku><name>a</name>{games}</opensudoku>\n")
        }
        _ => {
            let head = piece(form, 0, &samples[0], blank).unwrap().0;
            head.to_owned() + &each(&|n, sample| piece(form, n, sample, blank).unwrap().1, "")
        }
    }
}

pub fn nested(cells: &Cells, blank: &str) -> String {
    format!(
        "[[{}]]",
        Vec::from_iter(cells.chunks(9).map(|row| line(row, blank, ", "))).join("], [")
    )
}

pub fn line(cells: &[u8], blank: &str, between: &str) -> String {
    let cell = |&cell: &u8| if cell == 0 { blank.into() } else { cell.to_string() };
    cells.iter().map(cell).collect::<Vec<_>>().join(between)
}

pub fn block(cells: &Cells, row: impl Fn(&[u8]) -> String, rule: &str) -> String {
    let band = |band: &[u8]| band.chunks(9).map(|cells| row(cells) + "\n").collect::<String>();
    cells.chunks(27).map(band).collect::<Vec<_>>().join(rule)
}

fn boxed(cells: &[u8], blank: &str, space: &str, bar: &str) -> String {
    cells.chunks(3).map(|three| line(three, blank, space)).collect::<Vec<_>>().join(bar)
}

/// The head of a file, and record number `n` of it, in each of many forms.
fn piece(
    form: FileForm,
    n: usize,
    (cells, solution): &(Cells, Cells),
    blank: &str,
) -> Option<(&'static str, String)> {
    let (p, s) = (line(cells, blank, ""), line(solution, "", ""));
    let rows = |between: &str| block(cells, |row| line(row, blank, between), "");
    let solved_rows = |between: &str| block(solution, |row| line(row, "", between), "");
    let labelled = |row: &dyn Fn(u8, &[u8]) -> String| {
        String::from_iter((0..).zip(cells.chunks(9)).map(|(at, cells)| row(at, cells) + "\n"))
    };
    Some(match form {
        Lines => ("", format!("{p}\n")),
        CountThenIndentedLines => ("12\n", format!("  {p}\n\n")),
        HashPuzzleRating => ("# 123456789\n// note\n", format!("00a{n}e45 {p}  7.2\n")),
        TitledLinesWithComments => ("Hard ones\n", format!("Puzzle #{n}: {p} # from 2011\n")),
        PuzzleCountSolution => ("", format!("{p}:1:{s}\n")),
        CsvWithoutHeader => ("", format!("{n},{s},{p},\n")),
        SemicolonCsvUnderTitle => {
            ("Our set;;\nID;Solutions;QUIZZES;\n", format!("{n};\"{s}\";\"{p}\";\n;;;\n"))
        }
        CsvWithQuotedNotes => ("note,answer,question\n", format!("\"a, \"\"b\"\"\nc\",{s},{p}\n")),
        TsvWithEmptyIndex => ("\tpuzzle\tsolution\n", format!("\t{p}\t{s}\n")),
        CsvWithBoardColumn => ("board,solution\n", format!("{p},{s}\n")),
        JsonLinesWithUnknownKeys => ("", format!("{{\"a\":\"{s}\",\"b\":\"{p}\",\"n\":{n}}}\n")),
        EulerBlocks => ("", format!("Grid {n:02}\n{}", rows(""))),
        PackedBlocks => ("", rows("")),
        SpacedBlocks => ("", rows(" ") + "\n"),
        CommaBlocksUnderTitle => ("Puzzle, easy\n", rows(",") + ",,,,,,,,\n"),
        NumberedTabBlocks => ("", format!("{}\n{}", n + 1, rows("\t"))),
        RuledBlocks => (
            "",
            block(cells, |row| boxed(row, blank, " ", " | "), "------+-------+------\n") + "\n",
        ),
        BlocksWithGapsBetweenBands => {
            ("", block(cells, |row| boxed(row, blank, "", " "), "\n") + "\n")
        }
        PackedRuledBlocks => ("", block(cells, |row| boxed(row, blank, "", "|"), "---+---+---\n")),
        BlocksWithDashRules => {
            ("", block(cells, |row| line(row, blank, " "), "---------\n") + "\n")
        }
        BoxDrawing => {
            let rows = block(
                cells,
                |row| format!("║ {} ║", boxed(row, blank, " ", " │ ")),
                "╟───┼───┼───╢\n",
            );
            ("", format!("╔═══╤═══╤═══╗\n{rows}╚═══╧═══╧═══╝\n"))
        }
        CommaSheet => ("", block(cells, |row| line(row, "", ","), "")),
        SemicolonSheet => ("", block(cells, |row| line(row, "", ";"), "") + ";;;;;;;;\n"),
        TitledSheets => {
            ("", format!("Sheet {n},,,,,,,,\n") + &block(cells, |row| line(row, "", ",") + ",", ""))
        }
        TabSheet => ("", block(cells, |row| line(row, "", "\t"), "") + "\n"),
        FlatLists => ("", format!("[{}]\n", line(cells, blank, ", "))),
        TitledLines => ("", format!("Grid {n}\n{p}\n")),
        AlternatingLines => ("", format!("{p}\n{s}\n")),
        LabelledLinesWithScores => ("", format!("puzzle: {p}\nanswer: {s}\nscore = 1.00\n\n")),
        TitledBlockPairs => {
            ("", format!("Puzzle {n}\n{}\nSolution {n}\n{}\n", rows(" "), solved_rows(" ")))
        }
        AlternatingBlocks => ("", format!("{}\n{}\n", rows(""), solved_rows(""))),
        CsvWithHashIds => ("id,puzzle,solution\n", format!("#{n},{p},{s}\n")),
        CellFieldsOfBothBoards => {
            ("", format!("{},{}\n", line(cells, blank, ","), line(solution, "", ",")))
        }
        JsonLinesWithNulls => (
            "",
            format!(
                "{{\"puzzle\": {}, \"solution\": {}}},\n",
                nested(cells, "null"),
                nested(solution, "")
            ),
        ),
        IndentedJsonObjects => {
            ("", format!("{{\n \"id\": {n},\n \"quiz\": \"{p}\",\n \"answer\":\n  \"{s}\"\n}}\n"))
        }
        JsonRowLists => ("", format!("[{n}, \"{s}\", \"{p}\", \"easy\"]\n")),
        CsvWithQuotedBlocks => (
            "puzzle,solution\n",
            format!("\"{}\",\"{}\"\n", rows(" ").trim_end(), nested(solution, "")),
        ),
        LinesWithNotes => ("", format!("{p}\nGivens: {n}\nLevel: {}\n", ["easy", "hard"][n % 2])),
        LinesWithLongIds => ("", format!("1{n:031} {p}\n")),
        BlocksUnderNumberedRules => ("", format!("--------{n}--------\n{}", rows(" "))),
        LetteredRows => (
            "",
            format!(
                "   1 2 3 4 5 6 7 8 9\n{}\n",
                labelled(&|at, row| format!(
                    "{}  {}",
                    char::from(b'A' + at),
                    line(row, blank, " ")
                ))
            ),
        ),
        NumberedRowsInFrame => (
            "",
            format!(
                "    1 2 3   4 5 6   7 8 9\n  +----------\n{}\n",
                labelled(&|at, row| format!("{} | {}", at + 1, boxed(row, blank, " ", " | ")))
            ),
        ),
        PandasSheet => (
            ",0,1,2,3,4,5,6,7,8\n",
            labelled(&|at, row| format!("{},{}", 9 * n + usize::from(at), line(row, blank, ","))),
        ),
        PandasSheetForEach => (
            "",
            format!(
                ",0,1,2,3,4,5,6,7,8\n{}",
                labelled(&|at, row| format!("{at},{}", line(row, "", ",")))
            ),
        ),
        CommaBlocksUnderColumnNumbers => ("0,1,2,3,4,5,6,7,8\n", rows(",")),
        NumpyArrayText => (
            "",
            format!(
                "board = np.array({}, dtype=int8)\n",
                nested(cells, "-1").replace("], ", "],\n    ")
            ),
        ),
        NumpySavedFloats => (
            "",
            block(cells, |row| row.iter().map(|cell| format!("{cell}.000e+00 ")).collect(), ""),
        ),
        RuledBlocksWithSpaceBlanks => {
            let rows = |row: &[u8]| format!("| {} |", boxed(row, " ", " ", " | "));
            let rule = "+-------+-------+-------+\n";
            ("", format!("{rule}{}{rule}\n", block(cells, rows, rule)))
        }
        MarkdownTables => {
            let rows = block(cells, |row| format!("| {} |", line(row, " ", " | ")), "");
            ("", format!("|A|B|C|D|E|F|G|H|I|\n{}|\n{rows}\n", "|---".repeat(9)))
        }
        HodokuLibrary => (
            "",
            format!(
                ":0000:x:{}:::\n",
                p.replacen('5', "+5", 2 * usize::from(!"?$".contains(blank)))
            ),
        ),
        FullWidthDigits => (
            "",
            rows("")
                .chars()
                .map(|character| {
                    character
                        .to_digit(10)
                        .and_then(|digit| char::from_u32('０' as u32 + digit))
                        .unwrap_or(character)
                })
                .collect(),
        ),
        BlockInsidePrompt => (
            "",
            format!(
                "{{\"question\": \"Solve this:\\n{}Thanks\"}}\n",
                rows(" ").replace('\n', "\\n")
            ),
        ),
        JsonWithCellOnEachLine => {
            ("", nested(cells, "\"\"").replace(", ", ",\n  ").replace('[', "[\n") + "\n")
        }
        PuzzlesUnderSolutionHeader => ("solution\n", format!("{p}\n")),
        CsvWithColumnForEachCell => {
            (WIDE_HEADER.as_str(), format!("{n},{},easy\n", line(cells, "", ",")))
        }
        LinesWithHashIds => ("", format!("#{n},{p}\n")),
        WordLabelledRows => (
            "",
            format!(
                "{}  1 2 3 4 5 6 7 8 9\n\n",
                labelled(&|at, row| format!("Row {} {}", at + 1, line(row, blank, " ")))
            ),
        ),
        LabelBeforeFirstRow => ("", format!("Puzzle: {}\n", rows(""))),
        CellFieldsWithLevel => ("", format!("{},easy\n", line(cells, blank, ","))),
        LinesWithLevelsBelow => ("", format!("{p}\n{}\n", ["easy", "very hard"][n % 2])),
        NarrowBlocksWithSpaceBlanks => {
            ("", block(cells, |row| format!("|{} |", boxed(row, " ", " ", " |")), "") + "\n")
        }
        _ => return None,
    })
}
