use serde_json::json;

use crate::{Folder, GRID, NONE, TWO, UNIQUE, json};

/// Which of the answers in `text` solve `UNIQUE`, as + and -.
#[track_caller]
fn verdicts(text: &str, expected: &str) {
    let folder = Folder::new();
    folder.write("puzzles", format!("{UNIQUE}\n").repeat(expected.len()));
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let run = folder.pipe("score puzzles - -o - --columns solved", &text);
        let found = run.out.replace("solved", "").replace("true", "+").replace("false", "-");
        assert_eq!(found.replace('\n', ""), expected, "{text}\n{}", run.err);
        run.exits(expected.contains('-').into());
    }
}

fn block(cells: &str) -> String {
    cells.as_bytes().chunks(9).map(|row| String::from_utf8_lossy(row) + "\n").collect()
}

#[test]
fn a_bad_line_is_a_wrong_answer_in_its_place() {
    let (short, long) = (&GRID[1..], format!("{GRID}1"));
    verdicts(
        &format!("timeout\n{GRID}\n\n{short}\n{long}\nnone\n123\n{GRID} multiple\n\n\n"),
        "-+-----+",
    );
    verdicts(&format!("# a comment\n{GRID}\n\n"), "+-");
    verdicts(&format!("{UNIQUE},{GRID}\n{UNIQUE},timeout\n{UNIQUE}\n"), "+--");
    verdicts("timeout\ntimeout", "--");
    let numbers = Vec::from_iter(GRID.bytes().map(|it| it - b'0'));
    verdicts(&format!("{numbers:?}\n[1, 2]\n{numbers:?}\n"), "+-+");
}

#[test]
fn a_table_is_scored_by_its_answers_and_not_by_the_true_solutions() {
    verdicts(
        &format!("solution,prediction\n{GRID},\n{GRID},{GRID}\n{GRID},\"no,\nidea\"\n{GRID}\n"),
        "-+--",
    );
    verdicts(&format!("answer;model_answer\n{GRID};timeout\n;{GRID}\n"), "-+");
    verdicts(&format!("answer\n\n{GRID}\n\"\"\n"), "-+-");
    verdicts(&format!("id,guess\n1,timeout\n2,{GRID}\n"), "-+");
    verdicts(&format!("id,response\n1,\"Here it is:\n{}\"\n2,timeout\n", block(GRID)), "+-");
}

#[test]
fn a_further_column_of_boards_is_the_models() {
    for key in ["solution", "answer"] {
        let rows = [GRID, "I give up", UNIQUE];
        let csv = rows.map(|mine| format!("{UNIQUE},{GRID},{mine}\n")).concat();
        verdicts(&format!("puzzle,{key},mine\n{csv}"), "+--");
        verdicts(&format!("sep=,\nResults of run 7\n\npuzzle,{key},mine\n{csv}"), "+--");
        let objects = rows.map(|mine| json!({"puzzle": UNIQUE, key: GRID, "model_ans": mine}));
        verdicts(&objects.each_ref().map(|row| format!("{row}\n")).concat(), "+--");
        verdicts(&format!("{:#}", json!({"model": "m", "results": objects})), "+--");
        verdicts(&json!({key: [GRID, GRID, GRID], "mine": rows}).to_string(), "+--");
    }
    verdicts(&format!("solution,model_ans\n{GRID},no idea\n{GRID},\n"), "--");
}

#[test]
fn a_table_of_answers_may_be_saved_in_any_way() {
    let lines = block(GRID);
    verdicts(&format!("\"n\";\"output\"\n\"1\";\"{lines}\"\n\"2\";\"no\"\n"), "+-");
    verdicts(&format!("My run, again\n\nmine,seconds,\n{GRID},1.5,\nlost,2,\n"), "+-");
    verdicts(&format!("1,\"{lines}\"\n2,lost\n"), "+-");
    verdicts(&format!("# Run 7\n```json\n[\n [\n  \"{GRID}\",\n  1.5\n ],\n null\n]\n```\n"), "+-");
    let unnamed = Folder::new().pipe(&format!("score {UNIQUE} -"), format!("7,{GRID},{GRID}"));
    unnamed.fails(&["several columns", r#""2", "3""#]);
}

#[test]
fn the_column_is_named_in_the_report_and_a_doubt_is_an_error() {
    let folder = Folder::new();
    folder.write("set.csv", format!("quiz,solution,a,b\n{UNIQUE},{GRID},{GRID},{TWO}\n"));
    let score = |flags: &str| folder.run(&format!("score set.csv set.csv {flags}"));
    score("").fails(&["several columns", r#""a", "b""#]);
    score("--answer-column c").fails(&[r#"no column is named "c""#, r#""a", "b""#]);
    assert!(score("--answer-column a").exits(0).out.contains(r#"from the column "a""#));
    assert_eq!(json(&score("--answer-column b --json").exits(1).out)["answer_column"], "b");
}

#[test]
fn a_column_that_starts_late_is_not_overlooked() {
    let folder = Folder::new();
    folder.write("puzzles", format!("{UNIQUE}\n").repeat(2_001));
    let rows = format!("{GRID},timeout\n").repeat(2_000) + &format!("{GRID},{GRID}\n");
    folder.pipe("score puzzles -", format!("solution,mine\n{rows}")).fails(&["\"mine\""]);
}

#[test]
fn the_final_board_of_a_reply_or_a_chat_counts() {
    let wrong = GRID.replacen("12", "21", 1);
    let message = |role: &str, content: &str| json!({"role": role, "content": content});
    let replies = [
        json!(format!("First {wrong}. No:\n{}", block(GRID))),
        json!(format!("First {GRID}. No:\n{}", block(&wrong))),
        json!(format!("<think>{GRID}</think>")),
        json!([message("system", &wrong), message("assistant", GRID), message("user", &wrong)]),
        json!([message("assistant", GRID), message("user", GRID), message("assistant", "No.")]),
    ];
    let rows = replies.map(|reply| json!({"solution": GRID, "response": reply}).to_string());
    verdicts(&rows.join("\n"), "+--+-");
    verdicts(&format!(r#"{{"loss": NaN, "note": "\ud83d", "response": "{GRID}"}}"#), "+");
}

#[test]
fn json_may_have_nulls_and_broken_lines() {
    let row = |answer: &str| format!(r#"{{"solution": "{GRID}", "reply": {answer}}}"#);
    let [right, null, cut] = [row(&format!("\"{GRID}\"")), row("null"), row("\"12")];
    verdicts(&format!("{cut}\n{right}\n{null}\n{}\n", row("NaN")), "-+--");
    verdicts(&format!("[\n{null},\n{right}\n]\n"), "-+");
    verdicts(&format!(r#"[null, "{GRID}", "time]out\"", 7]"#), "-+--");
    verdicts(&format!(r#"{{"answers": ["timeout", "{GRID}"]}}"#), "-+");
    let rows = Vec::from_iter(
        GRID.as_bytes().chunks(9).map(|row| Vec::from_iter(row.iter().map(|it| it - b'0'))),
    );
    verdicts(&format!("[{rows:?}, [], {rows:?}]"), "+-+");
    verdicts(&format!("{{\"answer\": {rows:?}}}"), "+");
}

#[test]
fn a_block_may_be_short_or_stand_beside_a_word() {
    let (whole, short, band) = (block(GRID), block(&GRID[9..]), block(&GRID[..27]));
    verdicts(&format!("{whole}\ntimeout\n\n{short}\n{whole}\n{band}\n{whole}"), "+--+-+");
    verdicts(
        &format!("Grid 1\n{whole}Grid 2\n{}Grid 3\n{whole}", whole.replacen('5', "", 1)),
        "+-+",
    );
    verdicts(&Folder::new().pipe("solve - --format pretty", UNIQUE).out.repeat(2), "++");
}

#[test]
fn the_report_has_shares_in_all_and_by_difficulty() {
    let folder = Folder::new();
    folder.write("puzzles", [UNIQUE, UNIQUE, UNIQUE, TWO, TWO, TWO, NONE].join("\n"));
    let other = GRID.replacen("12", "21", 1).replacen("214", "124", 1);
    let [half, changed_clue] = [GRID.replacen("12", "..", 1), GRID.replacen('9', "8", 1)];
    let answers = [GRID, &half, &changed_clue, GRID, &other, &other.replacen('2', ".", 1), GRID];
    folder.write("answers", answers.join("\n"));

    let report = json(&folder.run("score puzzles answers --json -o rows.csv").exits(1).out);
    assert_eq!([&report["puzzles"], &report["answers"], &report["solved"]], [3, 7, 3]);
    assert_eq!(report["cell_accuracy"], 21.0 / (24.0 + 72.0));
    assert_eq!(report["by_difficulty"]["easy"]["cell_accuracy"], 10.0 / 12.0);
    assert_eq!(report["by_difficulty"]["ungraded"]["solved"], 2);
    let rows = folder.read("rows.csv");
    assert!(rows.starts_with("index,puzzle,answer,difficulty,solved,cell_accuracy\n"));
    assert!(rows.contains(&format!("\n1,{UNIQUE},{half},easy,false,0.5\n2,")));
    assert!(
        folder
            .run("score puzzles answers")
            .out
            .contains("\neasy               1           3   33.3%   83.3%\n")
    );
}

#[test]
fn what_solve_writes_is_right_in_every_format() {
    let folder = Folder::new();
    folder.ok("puzzles -c 500 --seed 1 --parts 2 -o set");
    folder.ok("convert set -o a.csv");
    let mut formats = vec!["text", "line", "pretty", "csv", "jsonl", "npy"];
    formats.extend(cfg!(feature = "parquet").then_some("parquet"));
    for format in formats {
        folder.ok(&format!("solve a.csv --format {format} -o answers"));
        assert_eq!(folder.ok("score set answers -q"), "", "{format}");
    }
    folder.ok("solve a.csv -o b.npy");
    let mut array = folder.bytes("b.npy");
    array[200] = 77;
    folder.write("b.npy", array);
    assert_eq!(json(&folder.run("score a.csv b.npy --json").exits(1).out)["solved"], 499);
}

#[test]
fn different_counts_are_an_error_and_no_file_is_touched() {
    let folder = Folder::new();
    folder.write("two", format!("{UNIQUE}\n").repeat(2));
    folder.write("many", format!("{GRID}\n").repeat(900));
    folder.write("rows.csv", "old");
    folder.run("score two many -o rows.csv").fails(&["2 puzzles,", "900 answers in many"]);
    folder.run("score many two").fails(&["900 puzzles,", "2 answers in two"]);
    folder.run("score two two -o two").fails(&["replace"]);
    folder.run("score two two -o rows.npy").fails(&["scores need"]);
    assert_eq!(folder.read("rows.csv"), "old");
}
