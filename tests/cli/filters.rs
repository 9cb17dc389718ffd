//! Puzzles to order, from the command line.

use super::*;

pub fn column<'a>(table: &'a str, name: &str) -> Vec<&'a str> {
    let at = table.lines().next().unwrap().split(',').position(|it| it == name).unwrap();
    table.lines().skip(1).map(|row| row.split(',').nth(at).unwrap()).collect()
}

#[test]
fn a_range_of_ratings_includes_its_ends_and_adds_the_column() {
    let folder = Folder::new();
    for (range, expected) in
        [("7.1..7.2", &["7.1", "7.2"][..]), ("3", &["3.0"]), ("..1.5", &["1.2", "1.5"])]
    {
        let table = folder.ok(&format!("puzzles -c 60 --seed 1 --se {range} -o -"));
        assert!(table.starts_with("puzzle,solution,clues,difficulty,se\n"));
        let found = std::collections::BTreeSet::from_iter(column(&table, "se"));
        assert_eq!(Vec::from_iter(found), expected);
    }
}

#[test]
fn what_cannot_be_had_is_refused_at_once_with_advice() {
    let folder = Folder::new();
    let cases: [(&str, &[&str]); 16] = [
        ("--clues 17", &["17 clues", "try 18"]),
        ("--clues 17..20 --parts 2 -o run", &["17 clues", "try 18"]),
        ("--clues 18 --symmetry mirror", &["no symmetry"]),
        ("--clues 18 --skip 362880", &["362880 distinct"]),
        ("--se 9.5.. --search --first-digit 3 --skip 40320", &["40320 distinct"]),
        ("--se 11.8..", &["out of reach", "at most 11.7"]),
        ("--se 6.3..6.4", &["no known puzzle", "SE 6.3 to 6.4"]),
        ("--se 1.0", &["65 clues"]),
        ("--se 8..7", &["--se", "backwards"]),
        ("--se 7.25", &["--se", "one decimal"]),
        ("--se hard", &["--se", "9.0.."]),
        ("--se 7.0.. --technique x-wing", &["SE 7.0 or more and technique x-wing"]),
        ("--se 7.0.. --balance", &["difficulty"]),
        ("--technique x-wings", &["x-wing, hidden-pair"]),
        ("--solutions none --difficulty easy", &["one solution"]),
        ("--effort 0", &["--effort", "above 0"]),
    ];
    for (flags, words) in cases {
        folder.run(&format!("puzzles -c 8 {flags}")).fails(words);
    }
    assert!(folder.list("").is_empty());
}

#[test]
fn parts_record_the_options_and_more_effort_finishes_them() {
    let folder = Folder::new();
    let line = "puzzles -c 6 --seed 1 --se 8.5..9.0 --technique dynamic-chains --search";
    let whole = folder.ok(&format!("{line} -o -"));
    folder.run(&format!("{line} --effort 0.00001")).fails(&["position 0", "more effort"]);
    folder.ok(&format!("{line} --parts 3 --prepare -o run --effort 0.00001"));
    let manifest = json(&folder.read("run/manifest.json"));
    let recorded = ["se", "technique", "search", "effort"].map(|key| &manifest[key]);
    assert_eq!(
        serde_json::json!(recorded),
        json(r#"[[8.5, 9.0], ["dynamic-chains"], true, 0.00001]"#)
    );

    folder.run("puzzles -c 6 --seed 1 --parts 3 -o run").fails(&["se is [8.5,9.0] there"]);
    folder.ok(&format!("{line} --parts 3 -o run --effort 5 -t 3"));
    let rows = |part| {
        folder.read(&format!("run/part-0000{part}.csv")).split_once('\n').unwrap().1.to_owned()
    };
    assert_eq!([1, 2, 3].map(rows).concat(), whole.split_once('\n').unwrap().1);
    folder.ok("verify run");
}

#[test]
fn puzzles_for_testing_solvers_are_what_they_claim() {
    let folder = Folder::new();
    let table = folder.ok("puzzles -c 30 --seed 1 --solutions many -o -");
    let counts = folder.pipe("solve - --count", &table).exits(0).out;
    assert!(column(&table, "solution_count").into_iter().eq(counts.lines()));
    for command in ["solve -", "solve - --all --limit 1"] {
        let again =
            folder.pipe(&format!("{command} --columns solution_count"), &table).exits(0).out;
        assert_eq!(column(&again, "solution_count"), column(&table, "solution_count"));
    }
    for (kind, fault) in [("none", "unsolvable"), ("many", "multiple")] {
        for format in ["csv", "line", "text", "npy", "jsonl"] {
            let line = format!("puzzles -c 30 --solutions {kind} --format {format}");
            folder.ok(&format!("{line} -o file"));
            let report = json(&folder.run("verify file --json").exits(1).out);
            assert_eq!([&report[fault], &report["invalid"], &report["records"]], [30, 0, 30]);
            folder.ok(&format!("{line} --parts 2 -o {kind}-{format}"));
            folder.ok(&format!("verify {kind}-{format}"));
        }
    }
}

#[test]
fn a_file_of_flawed_puzzles_is_as_long_as_its_records() {
    let folder = Folder::new();
    for kind in ["none", "many"] {
        for format in ["csv", "jsonl"] {
            let line =
                format!("puzzles -c 4 --seed 1 --solutions {kind} --columns puzzle,solution");
            folder.ok(&format!("{line} -o a.{format}"));
            assert_eq!(
                folder.read(&format!("a.{format}")),
                folder.ok(&format!("{line} --format {format} -o -"))
            );
        }
    }
}

#[test]
fn giving_up_says_how_to_get_the_puzzles_that_were_found() {
    let folder = Folder::new();
    let line = "puzzles --clues 24..50 --search --effort 0.00001";
    let error =
        folder.run(&format!("{line} -c 1k --seed 1")).fails(&["with seed 1 ", "--parts"]).err;
    let count: u64 =
        error.split_once("a count of ").unwrap().1.split('.').next().unwrap().parse().unwrap();
    folder.ok(&format!("{line} --seed 1 -c {count}"));
    folder.run(&format!("{line} --seed 1 -c {}", count + 1)).fails(&["found no puzzle"]);
    folder.run("puzzles -c 1 --se 10.0.. --effort 0.000001").fails(&["with seed "]);
}
