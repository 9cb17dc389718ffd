//! What is written as a solution is one, and boards keep their box.

use crate::{Folder, GRID, UNIQUE, json};

/// Three puzzles in `good.csv`. In `bad.csv`, the second has the solution of the third.
fn with_a_wrong_solution(size: usize) -> Folder {
    let folder = Folder::new();
    folder
        .ok(&format!("puzzles -c 3 --seed 1 --size {size} --columns puzzle,solution -o good.csv"));
    let good = folder.read("good.csv");
    let solutions = Vec::from_iter(good.lines().map(|line| line.split_once(',').unwrap().1));
    folder.write("bad.csv", good.replacen(solutions[2], solutions[3], 1));
    folder
}

#[test]
fn a_wrong_solution_is_never_written() {
    for size in [4, 9, 16] {
        let folder = with_a_wrong_solution(size);
        for flags in [
            "-o a.csv",
            "--augment 20 --sort random -o a.npy",
            "--columns solution -o a.txt",
            "-o a.html",
            "--splits train=100% --format jsonl -o a",
            "--format hrm -o b",
        ] {
            let before = folder.list("");
            folder.run(&format!("convert bad.csv {flags}")).fails(&["bad.csv:3:", "--valid"]);
            assert_eq!(folder.list(""), before);
            let done = folder.run(&format!("convert bad.csv --valid --json {flags}")).exits(0);
            assert_eq!(json(&done.err)["invalid"], 1);
        }
        // The puzzles themselves are sound, and can be solved anew.
        assert_eq!(folder.ok("convert bad.csv"), folder.ok("convert good.csv"));
        assert_eq!(folder.ok("solve bad.csv"), folder.ok("solve good.csv"));
    }
}

#[test]
fn a_wrong_solution_among_words_is_not_kept_either() {
    let folder = Folder::new();
    let wrong = String::from_iter(GRID.chars().rev());
    let reply = format!("<answer>{wrong}</answer>");
    let chat = serde_json::json!([
        {"role": "user", "content": format!("Solve {UNIQUE}")},
        {"role": "assistant", "content": reply},
    ]);
    for (row, columns) in [
        (serde_json::json!({"id": 1, "puzzle": UNIQUE, "completion": reply}), "puzzle,completion"),
        (serde_json::json!({"id": 1, "messages": chat}), "messages"),
    ] {
        folder.write("a.jsonl", row.to_string());
        let convert =
            |columns| folder.run(&format!("convert a.jsonl --format jsonl --columns {columns}"));
        convert(columns).fails(&["a.jsonl:1:", "--valid"]);
        convert("id,puzzle").exits(0);
        assert!(convert("completion=completion").exits(0).out.contains(GRID));
    }
}

#[test]
fn a_puzzle_is_never_written_in_the_column_of_grids() {
    let folder = Folder::new();
    folder.write("grids.txt", GRID);
    folder.write("puzzles.txt", UNIQUE);
    for flags in ["-o a.csv", "--sort clues -o a.json", "--splits a=100% --format csv -o a"] {
        let run = folder.run(&format!("convert grids.txt puzzles.txt {flags}"));
        run.fails(&["puzzles.txt:1:", "--columns puzzle,solution"]);
    }
    let both = folder.ok("convert grids.txt puzzles.txt --columns puzzle,solution");
    assert_eq!(both, format!("puzzle,solution\n{GRID},{GRID}\n{UNIQUE},{GRID}\n"));
}

#[test]
fn a_table_keeps_an_unusual_box_whatever_its_columns() {
    let folder = Folder::new();
    let make = "puzzles --box 2x6 --seed 1 --columns prompt,completion,puzzle";
    let mut names = vec!["a.csv", "a.jsonl", "a.json"];
    names.extend(cfg!(feature = "parquet").then_some("a.parquet"));
    for name in names {
        folder.ok(&format!("{make} -c 3 -o {name}"));
        assert_eq!(json(&folder.ok(&format!("score {name} {name} --json")))["solved"], 3);
    }
    folder.ok(&format!("{make} --splits a=2,b=1 --format jsonl -o d"));
    assert_eq!(json(&folder.read("d/b/part-00001.jsonl"))["box"], "2x6");
    folder.ok("convert d --format hrm -o h");
    folder.ok("verify h --size 12");
    assert!(folder.ok("convert h/b --columns puzzle --format csv").starts_with("puzzle,box\n"));
    assert!(folder.ok("grade a.csv --columns rating").starts_with("rating\n"));
}

#[test]
fn boards_that_all_fit_another_box_are_an_error_that_names_it() {
    let folder = Folder::new();
    for (shape, side) in [("3x2", 6), ("2x6", 12), ("4x3", 12), ("2x8", 16)] {
        folder.ok(&format!("puzzles --box {shape} -c 9 --seed 1 --format line -o a.txt"));
        folder.ok(&format!("puzzles --box {shape} -c 9 --seed 1 -o a.npy"));
        let advice = format!("needs --box {shape}");
        for command in ["solve", "verify", "stats", "convert --augment 2", "score a.txt"] {
            for name in ["a.txt", "a.npy"] {
                folder.run(&format!("{command} {name} --size {side}")).fails(&[&advice]);
            }
        }
        folder.pipe(&format!("grade - --size {side}"), folder.read("a.txt")).fails(&[&advice]);
        folder.ok(&format!("verify a.npy --box {shape}"));
    }
    // The user can state the usual box. And one stray puzzle among others is only invalid.
    folder.run("verify a.npy --box 4x4").exits(1);
    let stray = folder.read("a.txt").lines().next().unwrap().to_owned();
    let usual = folder.ok("puzzles --size 16 -c 3 --seed 1 --format line -o -");
    folder.write("b.txt", format!("{stray}\n{usual}"));
    assert_eq!(json(&folder.run("verify b.txt --size 16 --json").exits(1).out)["records"], 4);
}

#[test]
fn no_cell_of_a_csv_file_starts_as_a_formula() {
    let folder = Folder::new();
    for flags in [
        "--board pretty",
        "--blank -",
        "--size 16 --board rows --blank -",
        "--board pretty --columns prompt --prompt {puzzle}?",
        "--blank - --format csv --parts 1 -o d",
    ] {
        folder.run(&format!("puzzles -c 1 {flags}")).fails(&["formula"]);
    }
    assert!(folder.list("").is_empty());
    for flags in ["--columns prompt,completion --board pretty", "--columns solution"] {
        folder.ok(&format!("puzzles -c 1 --blank - {flags} -o -"));
    }
}

#[test]
fn the_card_declares_a_float_only_where_a_number_is_missing() {
    let folder = Folder::new();
    for (name, puzzle, dtype) in [("a", UNIQUE, "int64"), ("b", crate::TWO, "float64")] {
        let line =
            format!("convert - --splits x=100% --columns puzzle,rating --format csv -o {name}");
        folder.pipe(&line, puzzle).exits(0);
        let card = folder.read(&format!("{name}/README.md"));
        assert!(card.contains(&format!("name: \"rating\"\n    dtype: {dtype}\n")), "{card}");
    }
}
