//! Which columns of a table are read, and where its rows end.

use super::*;

/// Two puzzles, each with its solution.
fn pairs() -> [Puzzle; 4] {
    let [(p, s), (q, t)] = samples(2, &mut rng(30))[..] else { unreachable!() };
    [p, s, q, t].map(Puzzle)
}

fn rows_of(board: Puzzle) -> String {
    block(&board.0, |row| line(row, ".", " "), "").trim_end().into()
}

fn reader(text: &str) -> Reader {
    Reader::new("f", Cursor::new(text.to_owned()))
}

#[track_caller]
fn assert_pairs(reader: Reader, expected: &[(Puzzle, Puzzle)]) {
    let pair = |record: Result<Record, _>| record.map(|record| (record.puzzle, record.solution));
    let expected = expected.iter().map(|&(puzzle, solution)| Ok((puzzle, Some(solution))));
    assert_eq!(Vec::from_iter(reader.map(pair)), Vec::from_iter(expected));
}

#[test]
fn named_columns_outrank_the_usual_ones_in_every_form() {
    let [p, s, q, t] = pairs();
    let row = format!(r#"{{"puzzle":"{q}","a":"{p}","solution":"{t}","b":"{s}"}}"#);
    for text in [
        format!("puzzle,a,solution,b\n{q},{p},{t},{s}\n"),
        format!("sep=;\nA title\nB;x;A\n{s};{q};{p}\n"),
        format!("[{row}]"),
        format!(r#"{{"rows":[{row}]}}"#),
        format!(r#"{{"puzzle":["{q}"],"a":["{p}"],"b":["{s}"]}}"#),
        row,
    ] {
        assert_pairs(reader(&text).puzzle_column("a").solution_column("b"), &[(p, s)]);
    }
}

#[test]
fn candidates_are_no_solution() {
    let [puzzle, ..] = pairs();
    let marks = ["123"; 27].join(" ");
    let records = read(format!("cells,candidates\n{puzzle},{marks}\n")).unwrap();
    assert!(boards(&records).eq([(puzzle.0, None)]));
}

#[test]
fn a_named_column_must_be_there() {
    let [p, s, ..] = pairs();
    for text in [format!("puzzle,b\n{p},{s}\n"), format!("{p}\n"), format!(r#"{{"c":"{p}"}}"#)] {
        for mut reader in [reader(&text).puzzle_column("a"), reader(&text).solution_column("a")] {
            let error = reader.next().unwrap().unwrap_err();
            assert!(error.cause.contains("named \"a\""), "{error}\n{text}");
        }
    }
}

#[test]
fn two_records_that_cat_has_joined_are_refused() {
    let [p, s, q, t] = pairs();
    let joined = "f:2: this row is longer than the header";
    assert_refused(format!("puzzle,solution,n\n{p},{s},1{q},{t},2\n"), joined);
    assert_refused(format!("n,puzzle,note\n1,{p},a2,{q},b\n"), joined);
    let [first, second] = [p, q].map(|puzzle| format!(r#"{{"puzzle":"{puzzle}"}}"#));
    assert_refused(format!("{first}#{second}\n"), "f:1: a second JSON value follows");
    assert_eq!(read(format!("{first}{second} # the end\n")).unwrap().len(), 2);
}

#[test]
fn boards_over_quoted_lines_stay_in_their_row() {
    let [p, _, q, t] = pairs();
    let row = |a, b| format!("\"{}\",\"{}\"\n", rows_of(a), rows_of(b));
    for header in ["", "given,full\n", "puzzle,solution\n"] {
        let text = format!("{header}{}{}", row(p, t), row(q, t));
        assert_pairs(reader(&text), &[(p, t), (q, t)]);
    }
    let prompt = |board| format!("\"Here, look:\n{}\"", rows_of(board));
    assert_pairs(reader(&format!("a;b\n{};{}\n", prompt(t), prompt(p))), &[(p, t)]);
}

#[test]
fn a_board_inside_a_quoted_note_is_no_record() {
    let [p, s, q, _] = pairs();
    let text = format!("puzzle,solution,note\n{p},{s},\"like\n{q}\nbut easier\"\n");
    assert_pairs(reader(&text), &[(p, s)]);
}

#[test]
fn columns_of_cells_are_read_in_the_order_of_their_numbers() {
    let [p, ..] = pairs();
    let mut cells = Vec::from_iter(0..81);
    cells.sort_by_key(usize::to_string);
    let names = String::from_iter(cells.iter().map(|cell| format!("c{cell},")));
    let values = String::from_iter(cells.iter().map(|&cell| format!("{},", p[cell])));
    let records = read(format!("{names}__index_level_0__\n{values}7\n")).unwrap();
    assert!(boards(&records).eq([(p.0, None)]));
}

#[test]
fn a_puzzle_of_objects_does_not_vanish() {
    let [p, s, ..] = pairs();
    let cells = Vec::from_iter(p.0.map(|cell| format!(r#"{{"value":{cell}}}"#))).join(",");
    assert_refused(
        format!(r#"{{"cells":[{cells}],"solution":"{s}"}}"#),
        "f:1: cells: a board is 81 cells",
    );
}

#[test]
fn what_python_writes_in_other_fields_does_no_harm() {
    let [p, s, ..] = pairs();
    for other in ["NaN", "Infinity", "[-Infinity, NaN]", r#""a \ud83d b""#, r#"{"\udc00": 1}"#] {
        let row = format!(r#"{{"a": {other}, "puzzle": "{p}", "solution": "{s}", "z": {other}}}"#);
        assert_pairs(reader(&format!("{row}\n{row}\n")), &[(p, s); 2]);
    }
}

#[test]
fn a_chat_is_a_puzzle_and_its_solution() {
    let [p, s, ..] = pairs();
    let message = |role, content: String| serde_json::json!({"role": role, "content": content});
    let messages = [
        message("system", "You solve sudoku.".into()),
        message("user", format!("Solve this:\n{}", rows_of(p))),
        message("assistant", format!("<think>Hm.</think><answer>{s}</answer>")),
    ];
    let row = serde_json::json!({"messages": messages});
    assert_pairs(reader(&format!("{row}\n{row}\n")), &[(p, s); 2]);
}
