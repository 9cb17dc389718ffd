//! Files in each of the forms that are read.

use std::sync::LazyLock;

use crate::board::Cells;

pub const FORMS: usize = 68;

static WIDE_HEADER: LazyLock<String> =
    LazyLock::new(|| format!(",{}level\n", String::from_iter((0..81).map(|at| format!("c{at},")))));

pub fn has_solutions(form: usize) -> bool {
    matches!(form, 4..=10 | 27..=36 | 56..=59 | 62)
}

/// In these, a lost digit is a blank.
pub fn is_sheet(form: usize) -> bool {
    matches!(form, 21..=24 | 43 | 47 | 48 | 54 | 67)
}

/// A file of the samples. `edit` may change the text of each, given its number.
pub fn file(
    form: usize,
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
        Vec::from_iter(samples.iter().enumerate().map(|(n, it)| text(n, &it.1))).join(",")
    };
    match form {
        56 => {
            format!(
                "[{}]",
                each(&|_, (p, s)| format!("{{\"a\":{},\"b\":{}}}", quoted(p), quoted(s)), ",")
            ) + "\n"
        }
        57 => {
            let keyed = |n, cells: &Cells| format!("\"{n}\":{}", quoted(cells));
            format!(
                "{{\"solutions\":{{{}}},\"quizzes\":{{{}}}}}\n",
                solutions(&keyed),
                each(&|n, it| keyed(n, &it.0), ",")
            )
        }
        58 => {
            let puzzles = each(&|_, it| format!("[{}]", line(&it.0, "0", ",")), ",\n");
            format!(
                "{{\"Raw\": [{puzzles}], \"level\": [1], \"Solved\": [{}]}}\n",
                solutions(&|_, it| nested(it, ""))
            )
        }
        59 => {
            let grids = each(
                &|_, (p, s)| {
                    format!("{{\"value\":{},\"solution\":{}}}", nested(p, "0"), nested(s, ""))
                },
                ",",
            );
            format!("{{\"reply\":{{\"grids\":[{grids}],\"results\":1}}}}\n")
        }
        60 => format!("{{\"name\":\"é\",\"easy\":[{}]}}\n", each(&|_, it| quoted(&it.0), ",")),
        61 => {
            let games = each(&|_, it| format!("<game data={}/>", quoted(&it.0)), "\n");
            format!("<?xml version=\"1.0\"?>\n<opensudoku><name>a</name>{games}</opensudoku>\n")
        }
        62 => {
            let (puzzles, solutions) =
                (each(&|_, it| quoted(&it.0), ","), solutions(&|_, it| quoted(it)));
            format!(
                "{{\"columns\":[{{\"values\":[1,2]}},{{\"values\":[{puzzles}]}},{{\"values\":[{solutions}]}}]}}\n"
            )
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
    form: usize,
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
        27 => ("", format!("{p}\n{s}\n")),
        28 => ("", format!("puzzle: {p}\nanswer: {s}\nscore = 1.00\n\n")),
        29 => ("", format!("Puzzle {n}\n{}\nSolution {n}\n{}\n", rows(" "), solved_rows(" "))),
        30 => ("", format!("{}\n{}\n", rows(""), solved_rows(""))),
        31 => ("id,puzzle,solution\n", format!("#{n},{p},{s}\n")),
        32 => ("", format!("{},{}\n", line(cells, blank, ","), line(solution, "", ","))),
        33 => (
            "",
            format!(
                "{{\"puzzle\": {}, \"solution\": {}}},\n",
                nested(cells, "null"),
                nested(solution, "")
            ),
        ),
        34 => {
            ("", format!("{{\n \"id\": {n},\n \"quiz\": \"{p}\",\n \"answer\":\n  \"{s}\"\n}}\n"))
        }
        35 => ("", format!("[{n}, \"{s}\", \"{p}\", \"easy\"]\n")),
        36 => (
            "puzzle,solution\n",
            format!("\"{}\",\"{}\"\n", rows(" ").trim_end(), nested(solution, "")),
        ),
        37 => ("", format!("{p}\nGivens: {n}\nLevel: {}\n", ["easy", "hard"][n % 2])),
        38 => ("", format!("1{n:031} {p}\n")),
        39 => ("", format!("--------{n}--------\n{}", rows(" "))),
        40 => (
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
        41 => (
            "",
            format!(
                "    1 2 3   4 5 6   7 8 9\n  +----------\n{}\n",
                labelled(&|at, row| format!("{} | {}", at + 1, boxed(row, blank, " ", " | ")))
            ),
        ),
        42 => (
            ",0,1,2,3,4,5,6,7,8\n",
            labelled(&|at, row| format!("{},{}", 9 * n + usize::from(at), line(row, blank, ","))),
        ),
        43 => (
            "",
            format!(
                ",0,1,2,3,4,5,6,7,8\n{}",
                labelled(&|at, row| format!("{at},{}", line(row, "", ",")))
            ),
        ),
        44 => ("0,1,2,3,4,5,6,7,8\n", rows(",")),
        45 => (
            "",
            format!(
                "board = np.array({}, dtype=int8)\n",
                nested(cells, "-1").replace("], ", "],\n    ")
            ),
        ),
        46 => ("", block(cells, |row| row.iter().map(|it| format!("{it}.000e+00 ")).collect(), "")),
        47 => {
            let (rows, rule) = (
                |row: &[u8]| format!("| {} |", boxed(row, " ", " ", " | ")),
                "+-------+-------+-------+\n",
            );
            ("", format!("{rule}{}{rule}\n", block(cells, rows, rule)))
        }
        48 => {
            let rows = block(cells, |row| format!("| {} |", line(row, " ", " | ")), "");
            ("", format!("|A|B|C|D|E|F|G|H|I|\n{}|\n{rows}\n", "|---".repeat(9)))
        }
        49 => (
            "",
            format!(
                ":0000:x:{}:::\n",
                p.replacen('5', "+5", 2 * usize::from(!"?$".contains(blank)))
            ),
        ),
        50 => (
            "",
            rows("")
                .chars()
                .map(|it| {
                    it.to_digit(10).and_then(|it| char::from_u32('０' as u32 + it)).unwrap_or(it)
                })
                .collect(),
        ),
        51 => (
            "",
            format!(
                "{{\"question\": \"Solve this:\\n{}Thanks\"}}\n",
                rows(" ").replace('\n', "\\n")
            ),
        ),
        52 => ("", nested(cells, "\"\"").replace(", ", ",\n  ").replace('[', "[\n") + "\n"),
        53 => ("solution\n", format!("{p}\n")),
        54 => (WIDE_HEADER.as_str(), format!("{n},{},easy\n", line(cells, "", ","))),
        55 => ("", format!("#{n},{p}\n")),
        63 => (
            "",
            format!(
                "{}  1 2 3 4 5 6 7 8 9\n\n",
                labelled(&|at, row| format!("Row {} {}", at + 1, line(row, blank, " ")))
            ),
        ),
        64 => ("", format!("Puzzle: {}\n", rows(""))),
        65 => ("", format!("{},easy\n", line(cells, blank, ","))),
        66 => ("", format!("{p}\n{}\n", ["easy", "very hard"][n % 2])),
        67 => ("", block(cells, |row| format!("|{} |", boxed(row, " ", " ", " |")), "") + "\n"),
        _ => return None,
    })
}
