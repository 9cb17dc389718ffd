//! Killers, jigsaws and diagonal sudoku. `scripts/test_variants.py` checks the puzzles themselves.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::{Folder, UNIQUE, json};

const VARIANTS: [&str; 3] = ["killer", "jigsaw", "diagonal"];

/// A killer and a jigsaw of 4 x 4, each with one solution.
const CAGES: &str = "3=r1c1+r1c2 5=r1c3+r2c4 4=r1c4 5=r2c1+r3c1 5=r2c2+r2c3 4=r3c2+r4c2 7=r3c3+r3c4 6=r4c1+r4c3 1=r4c4";
const KILLER: &str = "1234341221434321";
const REGIONS: &str = "AAABCABBCCDBCDDD";
const JIGSAW: [&str; 2] = ["1....2....3.....", "1342421321343421"];

fn rows(text: &str) -> Vec<Value> {
    text.lines().map(json).collect()
}

fn column(text: &str, name: &str) -> Vec<String> {
    rows(text).iter().map(|row| row[name].as_str().unwrap().into()).collect()
}

/// `m.jsonl` has a plain puzzle, and two of each variant.
fn mixed(size: usize) -> Folder {
    let folder = Folder::new();
    let make = |flags: String| {
        folder.ok(&format!("puzzles{flags} --size {size} --seed 1 --format jsonl -o -"))
    };
    let variants = VARIANTS.map(|variant| make(format!(" -c 2 --variant {variant}")));
    folder.write("m.jsonl", make(" -c 1".into()) + &variants.concat());
    folder
}

#[test]
fn records_depend_on_their_positions_alone() {
    let folder = Folder::new();
    for (variant, columns) in VARIANTS.into_iter().zip(["puzzle,cages", "puzzle,regions", "puzzle"])
    {
        let line = format!("puzzles --variant {variant} --size 6 --seed 1");
        let all = folder.ok(&format!("{line} -c 70 -t 1 -o -"));
        assert!(
            all.starts_with(&format!("variant,{columns},solution,clues,difficulty\n{variant},"))
        );
        assert_eq!(folder.ok(&format!("{line} -c 70 -t 3 -o -")), all);
        assert!(
            folder
                .ok(&format!("{line} -c 10 --skip 60 -o -"))
                .lines()
                .skip(1)
                .eq(all.lines().skip(61))
        );
        folder.ok(&format!("{line} -c 70 --parts 3 -o {variant}"));
        folder.ok(&format!("verify {variant}"));
        assert_eq!(folder.ok(&format!("convert {variant} --format csv")), all);
        folder
            .run(&format!("puzzles --size 6 --seed 1 -c 70 --parts 3 -o {variant}"))
            .fails(&["variant is"]);
    }
}

#[test]
fn no_solution_is_in_two_splits() {
    let folder = Folder::new();
    for variant in VARIANTS {
        let line = format!("puzzles --variant {variant} --size 6 --seed 2 --format jsonl");
        folder.ok(&format!("{line} --splits train=900,test=300 -o {variant}"));
        assert_eq!(json(&folder.ok(&format!("verify {variant} --json")))["leaks"], 0);
        assert!(
            folder.read(&format!("{variant}/README.md")).contains(&format!("--variant {variant}"))
        );
        folder.ok(&format!("{line} --splits train=10,test=300 -o small-{variant}"));
        let test = |top: &str| folder.read(&format!("{top}{variant}/test/part-00001.jsonl"));
        assert_eq!(test(""), test("small-"));

        folder.ok(&format!(
            "convert {variant}/train --splits a=50%,b=50% --seed 1 --format csv -o dealt-{variant}"
        ));
        assert_eq!(json(&folder.ok(&format!("verify dealt-{variant} --json")))["records"], 900);
    }
    let diagonals = "puzzles --variant diagonal --size 6";
    folder.run(&format!("{diagonals} -c 8641")).fails(&["8640"]);
    folder
        .run(&format!("{diagonals} --splits a=8635,b=5 --format csv -o full"))
        .fails(&["does not fit"]);
}

#[test]
fn each_task_obeys_each_records_rules() {
    for size in [6, 9] {
        let folder = mixed(size);
        let made = folder.read("m.jsonl");
        let solutions = column(&made, "solution");
        assert!(folder.ok("solve m.jsonl").lines().eq(&solutions));
        assert!(folder.ok("solve m.jsonl --all").split_whitespace().eq(&solutions));
        assert_eq!(folder.ok("solve m.jsonl --count"), "1\n".repeat(7));
        assert_eq!(column(&folder.ok("explain m.jsonl --format jsonl"), "solution"), solutions);
        assert_eq!(
            column(&folder.ok("grade m.jsonl --format jsonl"), "difficulty"),
            column(&made, "difficulty")
        );

        // Whatever is written reads back with its rules.
        let tables = ["csv", "json", "jsonl", "parquet"]
            .into_iter()
            .filter(|&it| it != "parquet" || cfg!(feature = "parquet"));
        let tasks = [
            "convert",
            "grade",
            "solve",
            "convert --sort clues --dedupe exact",
            "convert --columns messages,prompt",
        ];
        for (task, format) in tables.flat_map(|format| tasks.map(|task| (task, format))) {
            let task = if format == "csv" { task.replace("messages,", "") } else { task.into() };
            folder.ok(&format!("{task} m.jsonl -o out.{format}"));
            let found = folder.ok(&format!("solve out.{format}"));
            assert_eq!(
                HashSet::<_>::from_iter(found.lines()),
                solutions.iter().map(|it| &**it).collect(),
                "{task} {format}"
            );
        }

        let stats = json(&folder.ok("stats m.jsonl m.jsonl --json"));
        let overlap = &stats["overlaps"][0];
        assert_eq!(
            [&overlap["same_puzzles"], &overlap["equivalent_puzzles"]],
            [&json!(7), &Value::Null]
        );
        assert_eq!(
            json(&folder.run("verify m.jsonl m.jsonl --json").exits(1).out)["duplicates"],
            7
        );
        folder.write("first.jsonl", Vec::from_iter(made.lines().take(4)).join("\n"));
        let left = folder.ok("convert m.jsonl --exclude first.jsonl --format jsonl");
        assert_eq!(rows(&left), rows(&made)[4..]);
    }
}

#[test]
fn an_answer_must_keep_the_rules_of_its_own_puzzle() {
    let folder = mixed(9);
    let made = rows(&folder.read("m.jsonl"));
    let score = |line: &str| {
        let report = json(&folder.run(&format!("score {line} --json")).out);
        ["puzzles", "answers", "solved"].map(|key| report[key].as_u64().unwrap())
    };
    // Each killer gets the other's solution, which is a valid grid that keeps all of its clues.
    let replies = [0, 2, 1, 3, 4, 5, 6].map(|at| made[at]["solution"].as_str().unwrap());
    folder.write("replies.txt", replies.join("\n"));
    assert_eq!(score("m.jsonl replies.txt"), [7, 7, 5]);

    let results = |keys: &[&str], order: &[usize]| {
        let row = |&at: &usize| {
            let own = keys.iter().map(|&key| (key.into(), made[at][key].clone()));
            Value::Object(own.chain([("response".into(), made[at]["solution"].clone())]).collect())
                .to_string()
                + "\n"
        };
        folder.write("r.jsonl", String::from_iter(order.iter().map(row)));
    };
    results(&["variant", "puzzle", "cages", "regions"], &[6, 5, 4, 3, 2, 1, 0, 2]);
    assert_eq!([score("m.jsonl r.jsonl"), score("r.jsonl")], [[7, 8, 8]; 2]);
    results(&["puzzle"], &[6, 5, 4, 3, 1, 2, 0, 3]);
    assert_eq!(score("m.jsonl r.jsonl"), [7, 8, 8]);

    let prompts = column(
        &folder.ok("convert m.jsonl --columns prompt --board rows --format jsonl"),
        "prompt",
    );
    let asked = prompts
        .iter()
        .zip(replies)
        .map(|(prompt, reply)| json!({"prompt": prompt, "response": reply}).to_string() + "\n");
    folder.write("r.jsonl", String::from_iter(asked));
    assert_eq!(score("r.jsonl"), [7, 7, 5]);
}

#[test]
fn the_layouts_of_other_projects_are_read() {
    let cages = |cell: fn(usize, usize) -> Value| {
        let cage = |text: &str| {
            let (sum, cells) = text.split_once('=').unwrap();
            let line = |name: &str, at: usize| usize::from(name.as_bytes()[at] - b'1');
            let cells =
                Vec::from_iter(cells.split('+').map(|name| cell(line(name, 1), line(name, 3))));
            json!({"sum": sum.parse::<u8>().unwrap(), "cells": cells})
        };
        Value::from_iter(CAGES.split(' ').map(cage))
    };
    let (pairs, names) = (
        cages(|row, column| json!([row, column])),
        cages(|row, column| json!(format!("R{}C{}", row + 1, column + 1))),
    );
    let cells_of = |region| {
        Vec::from_iter(
            (0..16).filter(|&at| REGIONS.as_bytes()[at] == region).map(|at| [at / 4, at % 4]),
        )
    };
    let matrix = Vec::from_iter(
        REGIONS.as_bytes().chunks(4).map(|row| Vec::from_iter(row.iter().map(|it| it - b'A'))),
    );
    let with_nulls = json!([
        [1, null, null, null],
        [null, 2, null, null],
        [null, null, 3, null],
        [null, null, null, null]
    ]);
    let folder = Folder::new();
    for (row, solution) in [
        (json!({"cages": pairs}), KILLER),
        (json!({"cages": names, "solution": KILLER, "id": 7}), KILLER),
        (json!({"question": "Fill in this killer sudoku.", "meta": {"cages": pairs}}), KILLER),
        (
            json!({"puzzle": null, "killer_cages": CAGES.replace('+', " + ").replace("r1c2 ", "r1c2, ")}),
            KILLER,
        ),
        (json!({"cages": pairs.to_string().replace('"', "'")}), KILLER),
        (json!({"puzzle": JIGSAW[0], "regions": matrix}), JIGSAW[1]),
        (json!({"puzzle": with_nulls, "regions": b"ABCD".map(cells_of)}), JIGSAW[1]),
        (
            json!({"board": JIGSAW[0], "regions": REGIONS.to_lowercase(), "variant": "Jigsaw"}),
            JIGSAW[1],
        ),
    ] {
        let pair = json!([row, row]);
        for (text, count) in [
            (format!("{row:#}"), 1),
            (format!("{row}\n{row}\n"), 2),
            (pair.to_string(), 2),
            (json!({"data": pair}).to_string(), 2),
        ] {
            folder.write("a.json", &text);
            assert_eq!(folder.ok("solve a.json"), format!("{solution}\n").repeat(count), "{text}");
        }
        folder.ok("convert a.json -o b.jsonl");
        assert_eq!(folder.ok("solve b.jsonl"), format!("{solution}\n").repeat(2), "{row}");
    }
    folder.write("a.csv", format!("id;cages\r\n1;{CAGES}\r\n"));
    assert_eq!(folder.ok("solve a.csv").trim(), KILLER);
    folder.write("a.json", json!({"cages": pairs}).to_string());
    assert_eq!(
        folder.ok("convert a.json --format csv"),
        format!("cages,puzzle\n{CAGES},{}\n", ".".repeat(16))
    );
}

#[test]
fn a_file_that_cannot_name_its_variant_takes_the_flag() {
    let folder = Folder::new();
    let made = folder.ok("puzzles --variant diagonal -c 3 --seed 1 --format jsonl -o -");
    folder.write("d.txt", column(&made, "puzzle").join("\n"));
    folder.run("verify d.txt").exits(1);
    folder.ok("convert d.txt --variant diagonal -o d.csv");
    assert!(folder.ok("solve d.csv").lines().eq(column(&made, "solution")));
    folder.run("solve d.txt --variant killer").fails(&["d.txt:1", "no cages"]);
    folder.run("solve d.csv --variant jigsaw").fails(&["d.csv:2", "not a jigsaw"]);

    folder.write(
        "d.json",
        json!({"variant": "diagonal", "puzzles": column(&made, "puzzle")}).to_string(),
    );
    folder.run("solve d.json").fails(&["outside the records"]);
    folder.ok("verify d.json --variant diagonal");
}

#[test]
fn rules_without_their_name_are_not_passed_over() {
    let (folder, [jigsaw, _]) = (Folder::new(), JIGSAW);
    let sums = [0, 1].map(|row| json!({"sum": 3, "cells": [[row, 0], [row, 1]]}));
    let listed = json!({"puzzle": UNIQUE, "sums": sums});
    for (text, name, needed) in [
        (format!("diagonal,{UNIQUE}\n"), "\"1\"", "name it variant"),
        (format!("{UNIQUE},{CAGES}\n"), "\"2\"", "name it cages"),
        (format!("puzzle,sums\n{jigsaw},{CAGES}\n"), "sums", "name it cages"),
        (format!("puzzle,shapes\n{jigsaw},{REGIONS}\n"), "shapes", "name it regions"),
        (
            format!("puzzle,solution,sums\n{UNIQUE},{0},\n{UNIQUE},{0},{CAGES}\n", crate::GRID),
            "a:3: the column \"sums\"",
            "name it cages",
        ),
        (listed.to_string(), "sums", "name it cages"),
    ] {
        folder.write("a", text);
        folder.run("solve a").fails(&["a:", name, needed]);
    }
    folder.pipe("solve -", format!("puzzle,symmetry\n{UNIQUE},diagonal\n")).exits(0);

    let made = folder.ok("puzzles --variant diagonal -c 2 --seed 1 -o -");
    folder.pipe("verify - --variant diagonal", made.split_once('\n').unwrap().1).exits(0);
    folder
        .pipe("verify -", made.replace("diagonal", "ｄｉａｇｏｎａｌ"))
        .fails(&["diagonal; mend"]);
}

#[test]
fn wrong_rules_are_errors_with_their_line() {
    let folder = Folder::new();
    for (rules, words) in [
        (json!({"cages": "3=r1c1+r1c2 7=r1c2+r1c3"}), "overlap in r1c2"),
        (json!({"cages": "8=r1c1+r1c2"}), "impossible sum"),
        (json!({"cages": "3=r1c1+r1c5"}), "outside 4 x 4"),
        (json!({"cages": "3=r1c1+r0c1"}), "a cage is such as"),
        (json!({"regions": "AAAAABBBCCCCDDDD"}), "has 5 cells instead of 4"),
        (json!({"regions": "AAAABBBB"}), "fewer than the 16 cells"),
        (json!({"variant": "killer"}), "no cages"),
        (json!({"variant": "diagonal", "regions": REGIONS}), "only one of them"),
    ] {
        let mut row = rules;
        row["puzzle"] = JIGSAW[0].into();
        folder.write(
            "a.jsonl",
            format!("{}\n{row}\n", json!({"puzzle": JIGSAW[0], "regions": REGIONS})),
        );
        folder.run("solve a.jsonl").fails(&["a.jsonl:2", words]);
        assert_eq!(
            json(&folder.run("verify a.jsonl --keep-going --json").exits(1).out)["unreadable"],
            1
        );
    }
    folder.write("a.jsonl", json!({"cages": CAGES, "solution": "2134341212434321"}).to_string());
    assert!(folder.run("verify a.jsonl").exits(1).out.contains("the cage 5=r2c1+r3c1 add up to 4"));
    folder
        .pipe("solve - --size 16 --variant diagonal", ".".repeat(256))
        .fails(&["size 4, 6, 8 or 9"]);
}

#[test]
fn whatever_would_be_wrong_or_lose_the_rules_is_refused() {
    let folder = mixed(9);
    for variant in VARIANTS {
        let make = format!("puzzles --variant {variant} -c 1 -o out");
        for flags in [
            "--format line",
            "--format npy",
            "--format text",
            "--columns puzzle,solution",
            "--no-header",
        ] {
            folder.run(&format!("{make} {flags}")).fails(&["would lose the rules", variant]);
        }
        for flag in [
            "--hardest",
            "--se 7",
            "--technique x-wing",
            "--search",
            "--solutions many",
            "--columns se",
        ] {
            let name = flag.split(' ').next().unwrap().replace("--columns", "column se");
            folder.run(&format!("{make} {flag}")).fails(&[&name, "only for plain sudoku"]);
        }
        folder.run(&format!("{make} --size 16")).fails(&["sizes 6, 8 and 9"]);
        folder.run(&format!("{make} --size 4")).fails(&["sizes 6, 8 and 9"]);
    }
    folder.run("puzzles --variant killer -c 1 --clues 78").fails(&["need its rule"]);
    for line in ["--format line", "--format hrm", "--columns puzzle,sums=cages"] {
        folder
            .run(&format!("convert m.jsonl {line} -o out"))
            .fails(&["m.jsonl:2", "would lose the rules"]);
    }
    for line in [
        "convert m.jsonl --canonical -o out.csv",
        "convert m.jsonl --augment 2 -o out.csv",
        "convert m.jsonl --dedupe class -o out.csv",
        "convert m.jsonl --sort se -o out.csv",
        "grade m.jsonl --columns technique",
        "stats m.jsonl --columns se",
        "verify m.jsonl --up-to-symmetry",
    ] {
        folder.run(line).fails(&["only for plain sudoku"]);
    }
    folder.pipe("rank - --variant diagonal", crate::GRID).fails(&["a rank is only for plain"]);
    folder
        .pipe("grade -", format!("{}\n{}", json!({"puzzle": UNIQUE}), folder.read("m.jsonl")))
        .fails(&["add cages"]);
    assert_eq!(folder.list(""), ["m.jsonl"]);
    assert!(folder.ok("puzzles --help").contains("see --variant"));
}

#[test]
fn a_page_draws_each_puzzles_rules() {
    let folder = mixed(6);
    let page = folder.ok("convert m.jsonl --format html");
    let cages: usize = rows(&folder.read("m.jsonl"))
        .iter()
        .map(|row| row["cages"].to_string().matches('=').count())
        .sum();
    let counts = ["stroke-dasharray=", "stroke-linecap", "M0 0L216 216", "<use", "<tspan"]
        .map(|it| page.matches(it).count());
    assert_eq!(counts, [4, 4, 4, 10, 2 * cages]);
}
