//! The input's own columns in the output.

use serde_json::{Value, json};

use crate::{Folder, GRID, NONE, TWO, UNIQUE, json};

fn rows(jsonl: &str) -> Vec<Value> {
    jsonl.lines().map(json).collect()
}

/// A table with an id, a source that needs quotes, and a rating that is not ours.
fn downloaded(folder: &Folder, flags: &str, count: usize) -> String {
    let made = folder.ok(&format!(
        "puzzles {flags} -c {count} --seed 1 --columns puzzle,solution --blank 0 -qo-"
    ));
    let row = |(at, pair)| format!("{at:05},\"a, \"\"b\"\"\n{at}\",{pair},-{at}.50\n");
    let table = String::from_iter(made.lines().skip(1).enumerate().map(row));
    folder.write("mine.csv", format!("id,source,quizzes,solutions,rating\n{table}"));
    folder.read("mine.csv")
}

#[test]
fn a_table_keeps_its_columns_through_every_step_and_at_every_size() {
    for flags in ["--size 4", "--size 9", "--size 16 --difficulty easy"] {
        let folder = Folder::new();
        let table = downloaded(&folder, flags, 60);
        assert_eq!(folder.ok("convert mine.csv --format csv"), table);
        assert_eq!(
            folder.ok("convert mine.csv mine.csv --valid --dedupe exact --format csv"),
            table
        );

        let all = rows(&folder.ok("convert mine.csv --format jsonl"));
        assert_eq!([&all[7]["id"], &all[7]["rating"]], ["00007", "-7.50"]);
        let formats = ["csv", "jsonl", "json", "parquet"];
        for format in formats.into_iter().filter(|&it| it != "parquet" || cfg!(feature = "parquet"))
        {
            folder.ok(&format!("convert mine.csv --sort random --splits a=50%,b=50% --seed 1 --format {format} -o {format}"));
            let mut back =
                rows(&folder.ok(&format!("convert {format}/a {format}/b --format jsonl")));
            assert_ne!(back, all);
            back.sort_by_key(|row| row["id"].to_string());
            assert_eq!(back, all, "{flags} {format}");
            folder.ok(&format!("verify {format}"));
        }
    }
}

#[test]
fn the_bound_on_memory_and_the_threads_change_nothing() {
    let folder = Folder::new();
    let grids = folder.ok("-c 3000 --seed 1 --format line -qo-");
    let row =
        |(at, grid)| json!({"grid": grid, "id": at, "note": "n".repeat(at)}).to_string() + "\n";
    folder.write("wide.jsonl", String::from_iter(grids.lines().enumerate().map(row)));
    let line = "convert wide.jsonl --dedupe exact --sort random --seed 1 --format csv";
    let sorted = folder.ok(line);
    assert!(sorted == folder.ok(&format!("{line} --memory 16M -t1")));
    let grids = Vec::from_iter(grids.lines());
    for row in sorted.lines().skip(1) {
        let at: usize = row.split(',').nth(1).unwrap().parse().unwrap();
        assert_eq!(row, format!("{},{at},{}", grids[at], "n".repeat(at)));
    }
}

#[test]
fn names_choose_between_the_inputs_columns_and_ours() {
    let folder = Folder::new();
    folder.write("in.csv", format!("id,Rating,source,question\n007,99,web,{UNIQUE}\n"));
    for (line, expected) in [
        ("convert --columns id,puzzle", format!("id,puzzle\n007,{UNIQUE}")),
        ("convert --columns rating,ours=rating,clues", "Rating,ours,clues\n99,1,77".into()),
        (
            "convert --columns *,se",
            format!("id,Rating,source,question,se\n007,99,web,{UNIQUE},1.0"),
        ),
        ("grade --columns question,*", format!("question,id,Rating,source\n{UNIQUE},007,99,web")),
        ("grade --columns id,source,rating", "id,source,rating\n007,web,1".into()),
        (
            "grade --columns clues,*",
            format!("clues,id,Rating,source,question\n77,007,99,web,{UNIQUE}"),
        ),
        ("solve --columns id,solution", format!("id,solution\n007,{GRID}")),
        ("solve --all --columns id,solution", format!("id,solution\n007,{GRID}")),
        (
            "convert --format csv --blank 0",
            format!("id,Rating,source,question\n007,99,web,{}", UNIQUE.replace('.', "0")),
        ),
    ] {
        assert_eq!(folder.ok(&format!("{line} in.csv")), expected + "\n", "{line}");
    }
    assert_eq!(
        folder.pipe("grade - --columns *,clues", UNIQUE).out,
        format!("puzzle,clues\n{UNIQUE},77\n")
    );
    folder.run("grade in.csv --columns *,source=clues").fails(&["two columns", "our_clues=clues"]);
    folder.run("convert in.csv --columns *,source").fails(&["two columns", "our_source=source"]);
    folder
        .run("convert in.csv --columns puzle")
        .fails(&["no column \"puzle\"", "did you mean puzzle"]);
    folder.run("puzzles -c 1 --columns id -o-").fails(&["\"id\" is not one of"]);
    folder.run("puzzles -c 1 --columns * -o-").fails(&["needs an input"]);
    folder
        .pipe("convert - --format csv", format!("a,a,puzzle\n1,2,{UNIQUE}"))
        .fails(&["named \"a\""]);
}

#[test]
fn changed_puzzles_lose_other_columns_unless_asked_and_get_fresh_labels() {
    let folder = Folder::new();
    folder.write("in.csv", format!("id,clues,quiz,answer\n007,99,{UNIQUE},{GRID}\n"));
    for (step, clues) in [("--augment 1", "77"), ("--canonical", "77"), ("--clues 80", "80")] {
        let line = format!("convert in.csv {step} --seed 1 --format csv");
        let usual = folder.run(&line).exits(0);
        assert!(usual.err.contains("left behind: \"id\", \"clues\""), "{}", usual.err);
        let pair = usual.out.strip_prefix("puzzle,solution\n").unwrap();
        assert!(!pair.starts_with(UNIQUE));
        assert_eq!(
            folder.ok(&format!("{line} --columns *")),
            format!("id,clues,quiz,answer\n007,{clues},{pair}")
        );
        assert_eq!(
            folder.ok(&format!("{line} --columns id,clues,quiz,answer")),
            format!("id,clues,quiz,answer\n007,{clues},{pair}")
        );
    }
}

#[test]
fn boards_in_symbols_that_only_the_input_states_get_plain_digits() {
    let folder = Folder::new();
    let made = "puzzles --size 4 -c 5 --seed 1 --format csv";
    folder.ok(&format!("{made} --symbols 4321 --parts 1 -o set"));
    assert_eq!(folder.ok("convert set --format csv"), folder.ok(&format!("{made} -qo-")));
}

#[test]
fn a_wrong_solution_is_not_kept_as_a_label() {
    let table = format!("id,puzzle,solution\n1,{NONE},{GRID}\n");
    Folder::new().pipe("convert - --format jsonl", table).fails(&[":2:", "does not solve"]);
}

#[test]
fn json_keeps_every_value_as_it_is_spelled() {
    let first = format!(
        r#"{{"n":1.10,"rank":6670903752021072936959,"puzzle":"{UNIQUE}","more":{{"z":[true,null],"a":"é\n"}}}}"#
    );
    let text = format!("{first}\n{{\"puzzle\":\"{TWO}\",\"late\":false}}\n");
    let folder = Folder::new();
    assert_eq!(folder.pipe("convert - --format jsonl", &text).exits(0).out, text);
    let indented = format!("[{}]", first.replace(',', ",\r\n  "));
    assert_eq!(folder.pipe("convert - --format jsonl", indented).exits(0).out, first + "\n");
    assert_eq!(
        folder.pipe("convert - --columns more.a,late", text).exits(0).out,
        "more.a,late\n\"é\n\",\n,false\n"
    );
}

#[test]
fn columns_that_come_late_are_kept_or_named() {
    let folder = Folder::new();
    let row = |more| format!("{{\"puzzle\":\"{UNIQUE}\"{more}}}\n");
    folder.write("late.jsonl", row(",\"id\":1").repeat(3_000) + &row(",\"id\":0.5,\"note\":\"x\""));
    let table = folder.ok("convert late.jsonl --format csv");
    assert!(
        table.starts_with(&format!("puzzle,id,note\n{UNIQUE},1,\n")) && table.ends_with(",0.5,x\n")
    );
    folder.run("grade late.jsonl --columns *").fails(&["late.jsonl:3001", "\"note\""]);

    folder.write("a.csv", format!("id,quiz\n1,{UNIQUE}\n"));
    folder.write("b.csv", format!("puzzle,source\n{TWO},web\n"));
    folder.write("c.txt", NONE);
    let joined = format!("id,quiz,source\n1,{UNIQUE},\n,{TWO},web\n,{NONE},\n");
    assert_eq!(folder.ok("convert a.csv b.csv c.txt --format csv"), joined);
    folder.run("convert c.txt a.csv --format csv").fails(&["a.csv:2", "\"id\""]);
    assert_eq!(folder.ok("convert c.txt a.csv --columns *,id").lines().count(), 3);
}

#[test]
fn what_a_format_cannot_hold_is_refused_by_name() {
    let folder = Folder::new();
    let convert = |value: &str, format| {
        let text = format!("{{\"puzzle\":\"{UNIQUE}\",\"odd\":{value}}}\n");
        folder.pipe(&format!("convert - --format {format}"), text)
    };
    for value in ["\"=1+1\"", "\"@a\"", "\" -2+3\"", "[1]", "{\"a\":1}", "\"\\ud800\""] {
        assert!(!convert(value, "csv").fails(&["\"odd\"", "--columns"]).out.contains(UNIQUE));
    }
    for value in ["-5", "\"-5\""] {
        assert!(convert(value, "csv").exits(0).out.ends_with(",-5\n"));
    }
    let own = format!("puzzle,odd\n{UNIQUE},=1+1\n");
    assert_eq!(folder.pipe("convert - --format csv", &own).exits(0).out, own);
    for (start, end) in [
        (format!("puzzle,odd\n{UNIQUE},Jos"), ""),
        (format!("{{\"puzzle\":\"{UNIQUE}\",\"odd\":\"Jos"), "\"}"),
    ] {
        let latin = [start.as_bytes(), b"\xe9", end.as_bytes()].concat();
        folder.pipe("convert - --format jsonl", &latin).fails(&["\"odd\"", "UTF-8"]);
        folder.pipe("convert - --columns puzzle", &latin).exits(0);
    }
    if cfg!(feature = "parquet") {
        for value in ["[1,\"a\"]", "{}", "6670903752021072936959", "[0.5,9007199254740993]"] {
            convert(value, "parquet").fails(&["\"odd\"", "jsonl"]);
        }
    }
}

#[test]
fn a_board_that_csv_cannot_hold_gets_our_spelling_and_prose_stays() {
    let cells = Vec::from_iter(UNIQUE.chars().map(|cell| cell.to_digit(10).unwrap_or(0)));
    let folder = Folder::new();
    for board in [json!(cells), json!(UNIQUE.replace('.', "-"))] {
        let text = json!({"id": 1, "quiz": board}).to_string();
        assert_eq!(
            folder.pipe("convert - --format csv", text).exits(0).out,
            format!("id,quiz\n1,{UNIQUE}\n")
        );
    }
    let text = json!({"question": format!("Solve {UNIQUE}")}).to_string();
    assert_eq!(
        folder.pipe("convert - --format csv", text).out,
        format!("question,puzzle\nSolve {UNIQUE},{UNIQUE}\n")
    );
}

#[test]
fn grading_goes_on_past_a_bad_row_if_asked() {
    let text = format!("id,puzzle\na,{UNIQUE}\nb,123\nc,{GRID}\n");
    let folder = Folder::new();
    folder.pipe("grade -", &text).fails(&[":3:"]);
    let run = folder.pipe("grade - --keep-going --columns index,id,clues", &text).exits(1);
    assert_eq!(run.out, "index,id,clues\n0,a,77\n2,c,81\n");
    assert!(run.err.contains("standard input:3: unreadable"), "{}", run.err);
    folder.write("in.csv", &text);
    folder.run("grade in.csv --keep-going -o in.csv").exits(1);
    assert_eq!(folder.read("in.csv"), text);
}
