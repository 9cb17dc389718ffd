//! Other sizes, as people type and save them.

use std::io::Cursor;

use crate::SizedGrids;
use crate::base::error::ReadError;
use crate::board::{Board, Size, character_of};
use crate::files::read::Reader;
use crate::testing::rng;

fn puzzle_of(size: Size) -> Board {
    let mut puzzle = SizedGrids::new(1, size).unwrap().get(0).unwrap();
    let mut rng = rng(1);
    puzzle.cells_mut().iter_mut().filter(|_| rng.below(2) == 0).for_each(|cell| *cell = 0);
    puzzle
}

fn read(text: &str, size: Option<Size>) -> Result<Vec<Board>, ReadError> {
    let reader = Reader::new("a", Cursor::new(text.to_owned()));
    let records = size.into_iter().fold(reader, Reader::size).boards();
    records.map(|record| record.map(|record| record.puzzle)).collect()
}

fn number(blank: &'static str) -> impl Fn(u8) -> String {
    move |cell| if cell == 0 { blank.into() } else { cell.to_string() }
}

fn letter(cell: u8) -> String {
    char::from(if cell == 0 { b'.' } else { character_of(cell) }).into()
}

/// `pattern` has `@` where the cells of a row go.
fn rows(board: &Board, word: impl Fn(u8) -> String, between: &str, pattern: &str) -> String {
    let row = |row: &[u8]| Vec::from_iter(row.iter().map(|&cell| word(cell))).join(between);
    board
        .cells()
        .chunks(board.size().side())
        .map(|cells| pattern.replace('@', &row(cells)))
        .collect()
}

fn forms(board: &Board) -> Vec<String> {
    let side = board.size().side();
    let padded = |cell| format!("{cell:02}");
    let small = |cell| letter(cell).to_lowercase();
    vec![
        format!("{board}\n"),
        format!("Puzzle 1 (hard)\r\n{board} # a comment\r\n"),
        format!("17,{board},0.5\n"),
        rows(board, letter, "", "@\n"),
        rows(board, small, " ", "@\n"),
        rows(board, padded, " ", "@\n"),
        rows(board, number("_"), "  ", " @ \n"),
        rows(board, number("0"), ",", "@\r\n"),
        rows(board, number("-1"), "\t", "@\t\n"),
        rows(board, number("*"), " | ", "| @ |\n+---+---+\n"),
        rows(board, number("0"), " ", "@ ") + "\n",
        format!("{side}\n{}", rows(board, number("."), " ", "@\n")),
        format!("Grid 01, {side}x{side}\n\n{}\n", rows(board, number("x"), ";", "@\n")),
        format!("int board[][] = {{\n{}}};\n", rows(board, number("0"), ", ", "  {@},\n")),
        format!("[\n{}]\n", rows(board, number("None"), ", ", "  [@],\n")),
        format!(
            "{side}x{side}\n{}",
            rows(board, number(if side > 9 { "xx" } else { "x" }), " ", "@\n")
        ),
        format!("N={side}\n{}", rows(board, number(if side > 9 { "**" } else { "*" }), " ", "@\n")),
        format!("A = [{}];\n", rows(board, number("0"), " ", "@;\n")),
        format!("board:\n{}", rows(board, number("0"), ", ", "- [@]\n")),
        format!("Puzzle: {}\n", rows(board, number("0"), " ", "@ ")),
        rows(board, number("0"), " ", "Next row: @\n"),
        rows(board, letter, "", "\"@\" +\n"),
        rows(board, number(" "), " | ", "| @ |\n"),
    ]
}

#[test]
fn every_form_gives_its_board_alone_and_twice() {
    for size in [4, 6, 10, 16, 25].map(|side| Size::new(side).unwrap()) {
        let board = puzzle_of(size);
        for form in forms(&board) {
            assert_eq!(read(&form, Some(size)).unwrap(), std::slice::from_ref(&board), "{form}");
            assert_eq!(read(&form.repeat(2), Some(size)).unwrap(), [board.clone(), board.clone()]);
        }
    }
}

#[test]
fn without_a_size_no_form_is_misread() {
    for size in [4, 6, 10, 16, 25].map(|side| Size::new(side).unwrap()) {
        let board = puzzle_of(size);
        for form in forms(&board) {
            match read(&form, None) {
                Ok(boards) => assert_eq!(boards, std::slice::from_ref(&board), "{form}"),
                Err(error) => {
                    assert!(error.cause.ends_with(&format!("--size {}", size.side())), "{error}")
                }
            }
        }
    }
}

#[test]
fn a_block_that_has_lost_a_row_or_a_cell_is_an_error() {
    for size in [4, 12, 16].map(|side| Size::new(side).unwrap()) {
        let block = rows(&puzzle_of(size), number("0"), " ", "@\n");
        let lines = Vec::from_iter(block.lines());
        for at in 0..lines.len() {
            let shorter = lines[at].split_once(' ').unwrap().1;
            let with_stray = format!("26 {shorter}");
            for replacement in [&[][..], &[shorter], &[&with_stray]] {
                let damaged = [&lines[..at], replacement, &lines[at + 1..]].concat().join("\n");
                let text = format!("{block}\n{damaged}\n\n{block}");
                assert!(read(&text, Some(size)).is_err(), "{text}");
            }
        }
    }
}

#[test]
fn dashes_are_a_rule_only_beside_another_blank() {
    let board = |text| read(text, Size::new(4).ok()).unwrap()[0].to_string();
    assert_eq!(board("1 0 0 4\n0 0 0 0\n- - - -\n2 0 0 0\n0 0 0 1\n"), "1..4....2......1");
    assert_eq!(board("1 - - 4\n- - - -\n2 - - -\n- - - 1\n"), "1..4....2......1");
}

#[test]
fn a_table_whose_first_solution_is_damaged_says_so() {
    let error = read("puzzle,solution\n0000001210030300,2.13E+15\n", None).unwrap_err();
    assert!(error.cause.contains("solution") && error.line == Some(2), "{error}");
}

#[test]
fn a_0_beside_another_blank_asks_for_the_symbols() {
    let text = "0..3 .... 2... ...1";
    let size = Size::new(4).ok();
    assert!(read(text, size).unwrap_err().cause.contains("give --symbols 0123"));
    let reader = Reader::new("a", Cursor::new(text)).symbols("0123".parse().unwrap());
    assert_eq!(reader.boards().next().unwrap().unwrap().puzzle.to_string(), "1..4....3......2");
}

#[test]
fn without_a_size_the_error_names_a_common_alphabet() {
    for symbols in ["ABCD", "0123456789ABCDEF", "ABCDEFGHIJKLMNOP", "ABCDEFGHIJKLMNOPQRSTUVWXY"] {
        let board = puzzle_of(Size::new(symbols.len()).unwrap());
        let symbol = |cell: u8| format!(".{symbols}")[cell.into()..][..1].to_owned();
        let line = rows(&board, symbol, "", "@");
        for text in [rows(&board, symbol, " ", "@\n"), line] {
            let error = read(&text, None).unwrap_err();
            assert!(error.cause.ends_with(&format!("--symbols {symbols}")), "{error}");
        }
    }
}

#[test]
fn a_reply_gives_its_last_board() {
    for size in [4, 16].map(|side| Size::new(side).unwrap()) {
        let grid = SizedGrids::new(1, size).unwrap().get(0).unwrap();
        let puzzle = puzzle_of(size);
        for answer in [
            grid.to_string(),
            rows(&grid, number("0"), " ", "@\n"),
            rows(&grid, number("0"), ",", "[@],"),
        ] {
            let reply =
                format!("<think>{puzzle}</think> In 3 steps I got:\n{answer}\nA fine puzzle.");
            assert_eq!(Board::in_reply(&reply, size), Some(grid.clone()), "{reply}");
        }
        assert_eq!(Board::in_reply("I give up after 1234 tries.", size), None);
    }
}
