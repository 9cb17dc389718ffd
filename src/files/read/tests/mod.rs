mod binary;
mod forms;
mod json;
mod pairs;
mod replies;
mod sizes;
mod tables;

use std::io::{Cursor, Read};

use strum::VariantArray;

use super::*;
use crate::base::random::Rng;
use crate::board::Cells;
use crate::testing::{rng, thinned};
use crate::{Format, Grids, Puzzle};
use forms::FileForm::{self, *};
use forms::{block, file, has_empty_fields, has_solutions, is_sheet, line};

fn read_stream(stream: impl Read + Send + 'static) -> Result<Vec<Record>, String> {
    Reader::new("f", stream).collect::<Result<_, _>>().map_err(|error| error.to_string())
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Record>, String> {
    read_stream(Cursor::new(bytes.as_ref().to_vec()))
}

fn boards(records: &[Record]) -> impl Iterator<Item = (Cells, Option<Cells>)> {
    records.iter().map(|record| (record.puzzle.0, record.solution.map(|solution| solution.0)))
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, start: &str) {
    let shown = String::from_utf8_lossy(&bytes.as_ref()[..bytes.as_ref().len().min(2_000)]);
    match read(&bytes) {
        Ok(records) => panic!("{} records in\n{shown}", records.len()),
        Err(error) => assert!(error.starts_with(start), "{error}\n{shown}"),
    }
}

/// Lists all that fail, and not only the first.
#[track_caller]
fn assert_all_refused(cases: impl IntoIterator<Item = (String, &'static str)>) {
    let outcomes = cases.into_iter().map(|(text, start)| (read(text).map(|all| all.len()), start));
    let wrong =
        outcomes.filter(|(found, start)| !found.as_ref().is_err_and(|it| it.starts_with(start)));
    let wrong =
        String::from_iter(wrong.map(|(found, start)| format!("\n{start:?}, but {found:?}")));
    assert!(wrong.is_empty(), "{wrong}");
}

/// Hands over a byte at a time, so that the fast path never has a whole record.
struct Trickle(Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

/// Puzzles and their solutions. Some have a row of blanks: first, last or inside.
fn samples(count: usize, rng: &mut Rng) -> Vec<(Cells, Cells)> {
    let sample = |grid: crate::Grid| {
        let mut cells = thinned(&grid.0, 50, rng);
        if let Some(row) = cells.chunks_mut(9).nth(rng.below(14)) {
            row.fill(0);
        }
        (cells, grid.0)
    };
    Grids::new(1).iter().take(count).map(sample).collect()
}

fn encoded(text: &str, rng: &mut Rng) -> Vec<u8> {
    let text = if rng.below(2) == 0 { text } else { text.strip_suffix('\n').unwrap() };
    let text = text.replace('\n', ["\n", "\r\n", "\r"][rng.below(3)]);
    let marked = format!("\u{feff}{text}");
    match rng.below(6) {
        0 => marked.into_bytes(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        3 if !text.starts_with('<') => [b"# caf\xe9\n", text.as_bytes()].concat(),
        _ => text.into_bytes(),
    }
}

#[test]
fn every_form_gives_its_records() {
    let mut rng = rng(10);
    let blanks = ["0", ".", "_", "x", "X", "*", "-", "$", "?", "·", "–"];
    for (form, blank) in
        FileForm::VARIANTS.iter().copied().flat_map(|form| blanks.map(|blank| (form, blank)))
    {
        for _ in 0..6 {
            let samples = samples(12, &mut rng);
            let text = file(form, &samples, blank, |_, piece| piece);
            let records = match read(encoded(&text, &mut rng)) {
                Ok(records) => records,
                // A sheet's empty row may be a gap, and the reader does not guess.
                Err(_)
                    if has_empty_fields(form)
                        && samples.iter().any(|it| it.0[..9] == [0; 9] || it.0[72..] == [0; 9]) =>
                {
                    continue;
                }
                Err(error) => panic!("{form:?}: {error}\n{text}"),
            };
            let expected = samples
                .iter()
                .map(|&(cells, solution)| (cells, has_solutions(form).then_some(solution)));
            assert!(boards(&records).eq(expected), "{form:?}:\n{text}");
        }
    }
}

#[test]
fn a_lost_added_or_mistyped_cell_is_always_an_error() {
    let mut rng = rng(11);
    for form in FileForm::VARIANTS.iter().copied().filter(|&form| !is_sheet(form)) {
        for case in 0..90 {
            let samples = samples(12, &mut rng);
            let victim = rng.below(12);
            let text = file(form, &samples, "_", |n, mut piece| {
                let blanks: Vec<_> = piece.match_indices('_').map(|(at, _)| at).collect();
                if n == victim && !blanks.is_empty() {
                    let at = blanks[rng.below(blanks.len())];
                    piece.replace_range(at..=at, ["", "__", "o"][case % 3]);
                }
                piece
            });
            assert!(!text.contains('_') || read(&text).is_err(), "{form:?}:\n{text}");
        }
    }
}

/// Spoils a few characters of a record, or all its blanks, or puts a word in a board's place.
fn spoil(piece: &str, rng: &mut Rng) -> String {
    const STRAYS: [&str; 12] = ["", "o", "l", "?", "@", "~", "é", "7", ".", " ", "ab", "%"];
    let mut characters: Vec<String> = piece.chars().map(String::from).collect();
    let cells: Vec<_> =
        (0..characters.len()).filter(|&at| "0123456789.".contains(&characters[at])).collect();
    let board = piece
        .split(|character: char| !character.is_ascii_digit() && character != '.')
        .find(|word| word.len() == 81)
        .unwrap_or("");
    match rng.below(8) {
        0 => return piece.replace('.', ["o", "@", "×", "#"][rng.below(4)]),
        1 if !board.is_empty() => {
            return piece.replacen(board, ["NaN", "#N/A", "null", "4.3E+80"][rng.below(4)], 1);
        }
        _ => {}
    }
    for _ in 0..[1, 2, 3, 12, 25][rng.below(5)] {
        characters[cells[rng.below(cells.len())]] = STRAYS[rng.below(STRAYS.len())].into();
    }
    characters.concat()
}

#[test]
fn a_damaged_record_gives_an_error_or_as_many_records() {
    let (mut rng, mut misread) = (rng(20), String::new());
    for &form in FileForm::VARIANTS {
        let mut errors = 0;
        for _ in 0..200 {
            let samples = samples(4, &mut rng);
            let victim = rng.below(4);
            let text = file(form, &samples, ".", |n, piece| {
                if n == victim { spoil(&piece, &mut rng) } else { piece }
            });
            match read(&text) {
                Ok(records) if records.len() == 4 => {}
                Ok(_) => misread += &format!("{form:?}:\n{text}"),
                Err(_) => errors += 1,
            }
        }
        assert!(errors > 100, "{form:?}");
    }
    assert!(misread.is_empty(), "{misread}");
}

#[test]
fn damage_is_named_with_its_line() {
    let (cells, solution) = samples(1, &mut rng(12))[0];
    let (p, s) = (Puzzle(cells).to_string(), Puzzle(solution).to_string());
    let b = block(&solution, |row| line(row, "", ""), "");
    let cases = [
        (format!("{p}\n{}\n", &p[1..]), "f:2: 80 cells instead of 81"),
        (format!("7 {}\n", &p[1..]), "f:1: 80 cells instead of 81"),
        (format!("{p}1,{s}\n"), "f:1: column 1: 82 cells instead of 81"),
        (
            format!("{p}\n{}", &p[..12]),
            "f:2: a row has 9 cells and a board 81, but this line has 12",
        ),
        (format!("{p}\n123"), "f:2: this is not a record"),
        (format!("{p},{s}\n{p},{}", &s[..5]), "f:2: column 2: expected a board, found"),
        (format!("{p}\nq{}\n", &p[1..]), "f:2: stray character 'q' at cell 1"),
        (format!("{p}\nN/A\n{p}\n"), "f:2: expected a puzzle, found a missing value"),
        (format!("{p} {}\n", p.replace('1', ".")), "f:1: two puzzles on one line"),
        (format!("3\n{p}\n{p}\n"), "f:1: this line promises 3 records, but the file has 2"),
        (format!("{b}\n{}\n{b}", &b[10..]), "f:11: this block has 8 rows instead of 9"),
        (format!("{b}{}\n{}", &b[..10], &b[10..]), "f:10: this block has 1 row instead of 9"),
        (format!("Grid 1\n{b}Grid 2\n{}", &b[..40]), "f:12: this block has 4 rows"),
        (format!("Grid 1\n{b}Grid 2\n"), "f:11: the file ends after this title"),
        (
            format!("quizzes,solutions\n4.3E+80,{s}\n"),
            "f:2: quizzes: 4.3E+80 is a number that a spreadsheet",
        ),
        ("4,3E+80;8,6E+80\n".into(), "f:1: 3E+80 is a number"),
        (format!("puzzle,note\n{p},\"a\n{p},\"b\n"), "f:2: a quote opens"),
        (format!(",,,,,,,,\n{},,,,,,,,\n", "1,,,,,,,,\n".repeat(8)), "f:1: cannot tell"),
        ("{\"puzzle\": 5}\n".into(), "f:1: puzzle: expected a board, found \"5\""),
        ("# nothing\nHello\n".into(), "f: no grids or puzzles found"),
        (String::new(), "f: no grids or puzzles found"),
        ("PK\x03\x04".into(), "f: cannot unpack the zip archive"),
        (format!("{}\n{p}\n", p.replace('.', "o")), "f:1: stray character 'o'"),
        (format!("#1,{p}\n#2,#N/A\n"), "f:2: column 2: expected a board"),
        (format!("#{}\n{p}\n", &p[1..]), "f:1: stray character '#'"),
        (format!("{}\n{b}", b.replace(['1', '2'], "o")), "f:1: this starts a block with unknown"),
        (format!("{}\n", p.replacen('1', "?", 1)), "f:1: this board has '?' beside another"),
        (format!("puzzle,solution\n{p},{s}\n#N/A,{s}\n"), "f:3: puzzle: expected a board"),
        (format!("puzzle,solution\n{p},NaN\n"), "f:2: solution: expected a board"),
        (format!("puzzle,solution\n{p},{s}\n-,-\n"), "f:3: puzzle: expected a board"),
        (format!("solution\nNaN\n{s}\n"), "f:2: solution: expected a board"),
        (format!("solution\nlost\n{s}\n"), "f:2: solution: expected a board"),
        (format!("{p}\nLevel: 1\n{p}\n{p}\nLevel: 1\n"), "f:2: this is not a record"),
        (format!("[Puzzle]\n{b}[State]\n{b}"), "f:11: what follows is a game in progress"),
        (format!("puzzle: {p}\npuzzle: NaN\npuzzle: {p}\npuzzle: {p}\n"), "f:2: expected a puzzle"),
        ("1 25 3 478 9 6 25 478 478\n".repeat(9), "f:1: these are pencil marks"),
        (format!("{}\n", "1.3.5.7.9".repeat(81)), "f:1: these are pencil marks"),
        ("version https://git-lfs.github.com/spec/v1\nsize 8\n".into(), "f: is a Git LFS pointer"),
        (
            "<opensudoku>\n<game data='version: 1&#10;0|-|1|'/>".into(),
            "f:2: this game's data is not 81 cells",
        ),
        ("<opensudoku>\n<game data='12'/>".into(), "f:2: this game's data"),
        ("\x7fELF\x02\0\0\0".into(), "f: is binary"),
    ];
    assert_all_refused(cases);
}

#[test]
fn a_refusal_shows_the_line_and_what_to_do() {
    let p = Puzzle(samples(1, &mut rng(12))[0].0);
    let expected = "f:2: this is not a record; if it is a comment, start it with #; mend or remove the line \"oops\"";
    assert_eq!(read(format!("{p}\noops\n{p}\n{p}\n")).unwrap_err(), expected);
    assert!(
        read("# a\n3x3:2b3a6d8c9b\n")
            .unwrap_err()
            .contains("line 2 reads \"3x3:2b3a6d8c9b\", but a puzzle is")
    );
}

#[test]
fn titles_and_notes_count_as_passed_over_and_nothing_else_does() {
    let samples = samples(12, &mut rng(21));
    for (form, expected) in [
        (CountThenIndentedLines, 1),
        (HashPuzzleRating, 0),
        (TitledLinesWithComments, 1),
        (SemicolonCsvUnderTitle, 1),
        (EulerBlocks, 12),
        (NumberedTabBlocks, 12),
        (BoxDrawing, 0),
        (LinesWithNotes, 24),
        (PandasSheet, 0),
        (PuzzlesUnderSolutionHeader, 0),
    ] {
        let mut reader = Reader::new("f", Cursor::new(file(form, &samples, ".", |_, piece| piece)));
        assert_eq!(
            (reader.by_ref().flatten().count(), reader.passed_over()),
            (12, expected),
            "{form:?}"
        );
    }
}

#[test]
fn under_a_header_a_hash_starts_a_comment_only_where_no_row_could_be() {
    let (p, s) = samples(1, &mut rng(12))
        .iter()
        .map(|sample| (Puzzle(sample.0), Puzzle(sample.1)))
        .next()
        .unwrap();
    let records = read(format!("puzzle,solution\n# one, two\n#{p},{s}\n{p},\n")).unwrap();
    assert!(matches!(records[..], [Record { line: 4, solution: None, lacks_solution: true, .. }]));
}

#[test]
fn a_long_quoted_field_is_read() {
    let p = Puzzle(samples(1, &mut rng(12))[0].0);
    // In quadratic time, this would outlast all the other tests together.
    let note = "\"\"\n".repeat(300_000);
    assert_eq!(read(format!("note,puzzle\n\"{note}\",{p}\n,{p}\n")).unwrap()[1].line, 300_003);
}

#[test]
fn many_empty_lines_are_read_in_linear_time() {
    let p = Puzzle(samples(1, &mut rng(12))[0].0);
    let gap = "\n".repeat(1_000_000);
    assert_eq!(read(format!("{gap}{p}{gap}{p}")).unwrap()[1].line, 2_000_001);
}

#[test]
fn the_dash_of_a_yaml_item_is_no_cell() {
    let (cells, _) = samples(1, &mut rng(12))[0];
    let spaced = block(&cells, |row| format!("  - [{}]", line(row, "0", ", ")), "");
    let packed = block(&cells, |row| format!("- {}", line(row, "0", "")), "");
    for text in [format!("puzzle:\n{spaced}"), packed, format!("- {}\n", Puzzle(cells))] {
        assert!(boards(&read(&text).unwrap()).eq([(cells, None)]), "{text}");
    }
}

#[test]
fn an_endless_line_is_refused() {
    assert_eq!(
        read_stream(std::io::repeat(b'1')).unwrap_err(),
        "f:1: the line is longer than the limit of 4 MiB"
    );
}

#[test]
fn a_sheet_is_read_unless_an_empty_row_could_be_a_gap() {
    let mut samples = samples(300, &mut rng(13));
    for (cells, solution) in &mut samples {
        (cells[0], cells[80]) = (solution[0], solution[80]);
    }
    for form in [CommaSheet, SemicolonSheet, TitledSheets, TabSheet] {
        let records = read(file(form, &samples, "", |_, piece| piece)).unwrap();
        assert!(boards(&records).eq(samples.iter().map(|sample| (sample.0, None))), "{form:?}");
    }
    let sheet = |cells: &Cells| block(cells, |row| line(row, "", ","), "");
    for blank_row in [0..9, 72..81] {
        let mut cells = samples[0].0;
        cells[blank_row].fill(0);
        assert!(boards(&read(sheet(&cells)).unwrap()).eq([(cells, None)]));
        let gap = ",,,,,,,,\n";
        assert_refused([gap, &sheet(&cells), gap].concat(), "f:1: cannot tell");
    }
}

#[test]
fn the_fast_path_reads_what_the_general_path_reads_even_in_mangled_files() {
    let mut rng = rng(14);
    let mut files = vec![];
    for format in [Format::Text, Format::Line, Format::Pretty] {
        let mut bytes = vec![];
        Grids::new(1).write(0..20, format, &mut bytes).unwrap();
        files.push(String::from_utf8_lossy(&bytes).replace('\n', "\r\n").into_bytes());
        files.push(bytes);
    }
    for case in 0..2_000 {
        let mut bytes = files[case % 6].clone();
        for _ in 0..case / 6 % 3 {
            let at = rng.below(bytes.len());
            bytes[at] = b"0.- \n\r#x/:5"[rng.below(11)];
        }
        assert_eq!(read(&bytes), read_stream(Trickle(Cursor::new(bytes.clone()))));
    }
}
