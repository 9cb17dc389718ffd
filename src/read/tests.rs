use std::io::{Cursor, Read};

use super::*;
use crate::board::Cells;
use crate::random::Rng;
use crate::testing::{rng, thinned};
use crate::{Format, Grids, Puzzle};

fn read_stream(stream: impl Read + Send + 'static) -> Result<Vec<Record>, String> {
    Reader::new("f", stream).collect::<Result<_, _>>().map_err(|error| error.to_string())
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Record>, String> {
    read_stream(Cursor::new(bytes.as_ref().to_vec()))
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

fn line(cells: &[u8], blank: &str, between: &str) -> String {
    let cell = |&cell: &u8| if cell == 0 { blank.into() } else { cell.to_string() };
    cells.iter().map(cell).collect::<Vec<_>>().join(between)
}

fn block(cells: &Cells, row: impl Fn(&[u8]) -> String, rule: &str) -> String {
    let band = |band: &[u8]| band.chunks(9).map(|cells| row(cells) + "\n").collect::<String>();
    cells.chunks(27).map(band).collect::<Vec<_>>().join(rule)
}

fn boxed(cells: &[u8], blank: &str, space: &str, bar: &str) -> String {
    cells.chunks(3).map(|three| line(three, blank, space)).collect::<Vec<_>>().join(bar)
}

/// The head of a file, and record number `n` of it, in each of many forms.
fn form(
    form: usize,
    n: usize,
    (cells, solution): &(Cells, Cells),
    blank: &str,
) -> Option<(&'static str, String)> {
    let (p, s) = (line(cells, blank, ""), line(solution, "", ""));
    let rows = |between: &str| block(cells, |row| line(row, blank, between), "");
    Some(match form {
        0 => ("", format!("{p}\n")),
        1 => ("12\n", format!("  {p}\n\n")),
        2 => ("# 123456789\n// note\n", format!("00a{n}e45 {p}  7.2\n")),
        3 => ("Hard ones\n", format!("Puzzle #{n}: {p} # from 2011\n")),
        4 => ("", format!("{p}:1:{s}\n")),
        5 => ("", format!("{n},{s},{p},\n")),
        6 => ("Our set;;\nID;Solutions;QUIZZES;\n", format!("{n};\"{s}\";\"{p}\";\n;;;\n")),
        7 => ("note,answer,question\n", format!("\"a, \"\"b\"\"\nc\",{s},{p}\n")),
        8 => ("\tpuzzle\tsolution\n", format!("\t{p}\t{s}\n")),
        9 => ("board,solution\n", format!("{p},{s}\n")),
        10 => ("", format!("{{\"a\":\"{s}\",\"b\":\"{p}\",\"n\":{n}}}\n")),
        11 => ("", format!("Grid {n:02}\n{}", rows(""))),
        12 => ("", rows("")),
        13 => ("", rows(" ") + "\n"),
        14 => ("Puzzle, easy\n", rows(",") + ",,,,,,,,\n"),
        15 => ("", format!("{}\n{}", n + 1, rows("\t"))),
        16 => (
            "",
            block(cells, |row| boxed(row, blank, " ", " | "), "------+-------+------\n") + "\n",
        ),
        17 => ("", block(cells, |row| boxed(row, blank, "", " "), "\n") + "\n"),
        18 => ("", block(cells, |row| boxed(row, blank, "", "|"), "---+---+---\n")),
        19 => ("", block(cells, |row| line(row, blank, " "), "---------\n") + "\n"),
        20 => {
            let rows = block(
                cells,
                |row| format!("║ {} ║", boxed(row, blank, " ", " │ ")),
                "╟───┼───┼───╢\n",
            );
            ("", format!("╔═══╤═══╤═══╗\n{rows}╚═══╧═══╧═══╝\n"))
        }
        21 => ("", block(cells, |row| line(row, "", ","), "")),
        22 => ("", block(cells, |row| line(row, "", ";"), "") + ";;;;;;;;\n"),
        23 => {
            ("", format!("Sheet {n},,,,,,,,\n") + &block(cells, |row| line(row, "", ",") + ",", ""))
        }
        24 => ("", block(cells, |row| line(row, "", "\t"), "") + "\n"),
        25 => ("", format!("[{}]\n", line(cells, blank, ", "))),
        26 => ("", format!("Grid {n}\n{p}\n")),
        _ => return None,
    })
}

fn encoded(text: &str, rng: &mut Rng) -> Vec<u8> {
    let text = if rng.below(2) == 0 { text } else { text.strip_suffix('\n').unwrap() };
    let text = text.replace('\n', ["\n", "\r\n", "\r"][rng.below(3)]);
    let marked = format!("\u{feff}{text}");
    match rng.below(6) {
        0 => marked.into_bytes(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        3 if text.is_ascii() => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        4 => [b"# caf\xe9\n", text.as_bytes()].concat(),
        _ => text.into_bytes(),
    }
}

#[test]
fn every_form_gives_its_records() {
    let mut rng = rng(10);
    for (number, blank) in (0..27).flat_map(|n| ["0", ".", "_", "x", "X", "*", "-"].map(|b| (n, b)))
    {
        for _ in 0..6 {
            let samples = samples(12, &mut rng);
            let parts: Vec<_> =
                (0..12).map(|n| form(number, n, &samples[n], blank).unwrap()).collect();
            let text = parts.iter().fold(parts[0].0.to_owned(), |text, part| text + &part.1);
            let records =
                read(encoded(&text, &mut rng)).unwrap_or_else(|error| panic!("{error}\n{text}"));
            let expected = samples
                .iter()
                .map(|&(cells, solution)| (cells, (4..=10).contains(&number).then_some(solution)));
            assert!(
                records.iter().map(|it| (it.puzzle.0, it.solution.map(|it| it.0))).eq(expected),
                "{text}"
            );
        }
    }
}

#[test]
fn a_lost_added_or_mistyped_cell_is_always_an_error() {
    let mut rng = rng(11);
    // Sheets are left out, since there a lost digit is a blank.
    for number in (0..27).filter(|number| !matches!(number, 21..=24)) {
        for case in 0..90 {
            let samples = samples(12, &mut rng);
            let victim = rng.below(12);
            let mut text = form(number, 0, &samples[0], ".").unwrap().0.to_owned();
            for (n, sample) in samples.iter().enumerate() {
                let mut part = form(number, n, sample, "_").unwrap().1;
                if n == victim {
                    let blanks: Vec<_> = part.match_indices('_').map(|(at, _)| at).collect();
                    let at = blanks[rng.below(blanks.len())];
                    part.replace_range(at..=at, ["", "__", "o"][case % 3]);
                }
                text += &part;
            }
            assert!(read(&text).is_err(), "{text}");
        }
    }
}

#[test]
fn damage_is_named_with_its_line() {
    let (cells, solution) = samples(1, &mut rng(12))[0];
    let (p, s) = (Puzzle(cells).to_string(), Puzzle(solution).to_string());
    let b = block(&solution, |row| line(row, "", ""), "");
    let cases = [
        (format!("{p}\n{}\n", &p[1..]), "f:2: 80 cells instead of 81"),
        (format!("7 {}\n", &p[1..]), "f:1: 80 cells instead of 81"),
        (format!("{p}1,{s}\n"), "f:1: 82 cells instead of 81"),
        (
            format!("{p}\n{}", &p[..12]),
            "f:2: a row has 9 cells and a record 81, but this line has 12",
        ),
        (format!("{p}\n123"), "f:2: a row has 9 cells"),
        (format!("{p},{s}\n{p},{}", &s[..5]), "f:2: the file ends in the middle of a solution"),
        (format!("{p}\nq{}\n", &p[1..]), "f:2: stray character 'q' at cell 1"),
        (format!("{p}\nN/A\n{p}\n"), "f:2: this is not a record"),
        (format!("{p} {}\n", p.replace('1', ".")), "f:1: two puzzles on one line"),
        (format!("3\n{p}\n{p}\n"), "f:1: this line promises 3 records, but the file has 2"),
        (format!("{b}\n{}\n{b}", &b[10..]), "f:11: this block has 8 rows instead of 9"),
        (format!("{b}{}\n{}", &b[..10], &b[10..]), "f:10: this block has 1 row instead of 9"),
        (format!("Grid 1\n{b}Grid 2\n{}", &b[..40]), "f:12: this block has 4 rows"),
        (format!("Grid 1\n{b}Grid 2\n"), "f:11: the file ends after this title"),
        (
            format!("quizzes,solutions\n4.3E+80,{s}\n"),
            "f:2: puzzle: 4.3E+80 is a number that a spreadsheet",
        ),
        ("4,3E+80;8,6E+80\n".into(), "f:1: 3E+80 is a number"),
        (format!("puzzle,solution\n{p}\n"), "f:2: the row ends before its solution"),
        (format!("puzzle,note\n{p},\"a\n{p},\"b\n"), "f:2: a quote opens"),
        (format!(",,,,,,,,\n{},,,,,,,,\n", "1,,,,,,,,\n".repeat(8)), "f:1: cannot tell"),
        ("{\"puzzle\": 5}\n".into(), "f:1: \"puzzle\" must be a string"),
        ("# nothing\nHello\n".into(), "f: no grids or puzzles found"),
        (String::new(), "f: no grids or puzzles found"),
        ("PK\x03\x04".into(), "f: is a compressed zip archive"),
        ("\x7fELF\x02\0\0\0".into(), "f: is binary"),
    ];
    for (text, expected) in cases {
        let error = read(&text).unwrap_err();
        assert!(error.starts_with(expected), "{error}\n{text}");
    }
}

#[test]
fn an_endless_line_is_refused() {
    assert_eq!(
        read_stream(std::io::repeat(b'1')).unwrap_err(),
        "f:1: the line is longer than the limit of 1 MiB"
    );
}

#[test]
fn a_long_sheet_streams_past_the_lookahead() {
    let mut samples = samples(8_000, &mut rng(13));
    // A blank first row could be a gap, and only the end of the file would tell.
    samples[0].0[0] = 1;
    for number in [21, 22] {
        let text: String =
            samples.iter().map(|sample| form(number, 0, sample, "").unwrap().1).collect();
        assert!(read(text).unwrap().iter().map(|it| it.puzzle.0).eq(samples.iter().map(|it| it.0)));
    }
}

#[test]
fn the_fast_path_reads_what_the_general_path_reads_even_in_mangled_files() {
    let mut rng = rng(14);
    let mut files = vec![];
    for format in [Format::Text, Format::Line] {
        let mut bytes = vec![];
        Grids::new(1).write(0..20, format, &mut bytes).unwrap();
        files.push(String::from_utf8_lossy(&bytes).replace('\n', "\r\n").into_bytes());
        files.push(bytes);
    }
    for case in 0..2_000 {
        let mut bytes = files[case % 4].clone();
        for _ in 0..case % 3 {
            let at = rng.below(bytes.len());
            bytes[at] = b"0.- \n\r#x/:5"[rng.below(11)];
        }
        assert_eq!(read(&bytes), read_stream(Trickle(Cursor::new(bytes.clone()))));
    }
}
