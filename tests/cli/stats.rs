//! `sudoku stats`.

use std::collections::BTreeMap;

use serde_json::json as object;

use crate::{Folder, GRID, NONE, TWO, json};

#[test]
fn histograms_count_the_values_that_grade_gives() {
    let folder = Folder::new();
    let puzzles = folder.ok("puzzles -c 300 --seed 1 --format line -o -");
    folder.write("a.txt", format!("{GRID}\n{puzzles}{TWO}\n{NONE}\n"));
    let columns = "clues,difficulty,rating,se,technique";
    let stats = json(&folder.ok(&format!("stats a.txt --json --columns {columns}")));
    assert_eq!((&stats["inputs"][0]["records"], &stats["overlaps"]), (&303.into(), &object!([])));

    let table = folder.run(&format!("grade a.txt --columns {columns}")).out;
    for (at, column) in columns.split(',').enumerate() {
        let mut counts = BTreeMap::<&str, u64>::new();
        for (row, line) in table.lines().skip(1).enumerate() {
            let empty = if row == 0 { "none" } else { "ungraded" };
            let value = line.split(',').nth(at).filter(|value| !value.is_empty());
            *counts.entry(value.unwrap_or(empty)).or_default() += 1;
        }
        assert_eq!(stats["inputs"][0][column], object!(counts), "{column}");
    }
}

#[test]
fn each_kind_of_leak_is_counted_for_each_pair_at_any_memory() {
    let folder = Folder::new();
    folder.ok("puzzles --splits train=9000,test=100 --clues 40 --share-solutions --seed 1 --format csv -o data");
    folder.ok("puzzles -c 30 --skip 875T --clues 40 --share-solutions --seed 1 -o same.csv");
    folder.ok(
        "puzzles -c 20 --skip 875,000,000,000,020 --clues 50 --share-solutions --seed 1 -o kin.csv",
    );
    folder.ok("convert same.csv --augment 2 --seed 1 -o moved.csv");
    // Repeats within one input count once.
    folder.ok("convert same.csv same.csv data/train -o both.csv");

    let line = "stats data same.csv kin.csv moved.csv both.csv --json";
    let report = folder.ok(line);
    assert_eq!(folder.ok(&format!("{line} --memory 16M -t 1")), report);
    let stats = json(&report);
    let mut found = vec![];
    for overlap in stats["overlaps"].as_array().unwrap() {
        let keys =
            ["same_puzzles", "equivalent_puzzles", "shared_solutions", "equivalent_solutions"];
        let counts = keys.map(|key| overlap[key].as_u64().unwrap());
        let paths = [0, 1].map(|at| overlap["paths"][at].as_str().unwrap().replace('\\', "/"));
        found.extend((counts != [0; 4]).then(|| format!("{} {counts:?}", paths.join(" "))));
    }
    let expected = [
        "data/train both.csv [9000, 9000, 9000, 9000]",
        "data/test same.csv [30, 30, 30, 30]",
        "data/test kin.csv [0, 0, 20, 20]",
        "data/test moved.csv [0, 30, 0, 30]",
        "data/test both.csv [30, 30, 30, 30]",
        "same.csv kin.csv [0, 0, 10, 10]",
        "same.csv moved.csv [0, 30, 0, 30]",
        "same.csv both.csv [30, 30, 30, 30]",
        "kin.csv moved.csv [0, 0, 0, 10]",
        "kin.csv both.csv [0, 0, 10, 10]",
        "moved.csv both.csv [0, 30, 0, 30]",
    ];
    assert_eq!(found, expected);
    assert_eq!(stats["overlaps"].as_array().unwrap().len(), 15);
}

#[test]
fn bars_stand_side_by_side_and_fit_a_terminal() {
    let folder = Folder::new();
    folder.ok("puzzles -c 4 --clues 40..41 --seed 1 -o a.csv");
    folder.ok("puzzles -c 1 --clues 41 --seed 2 -o b.csv");
    let [half, whole] = [15, 30].map(|length| "█".repeat(length));
    let expected = format!(
        "{:12}{:34}b.csv\nrecords     {:34}1\n\nclues\n  40        2 {half}\n  41        2 {half:32}1 {whole}\n\n\
        No two share a puzzle or a solution.\n",
        "", "a.csv", "4"
    );
    assert_eq!(folder.ok("stats a.csv b.csv --columns clues"), expected);

    let long = format!("{}.csv", "long".repeat(30));
    folder.write(&long, folder.read("a.csv"));
    let text = folder
        .ok(&format!("stats --columns technique,se {}", [&*long, "b.csv"].repeat(5).join(" ")));
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    assert!(text.matches("records").count() > 1 && text.contains("long.csv"));
}

#[cfg(unix)]
#[test]
fn a_page_keeps_a_name_as_text_and_replaces_no_input() {
    let folder = Folder::new();
    folder.ok("puzzles -c 4 --seed 1 -o <b>&.csv");
    folder.ok("puzzles -c 4 --size 6 --seed 1 -o six.csv");
    let printed = json(&folder.ok("stats <b>&.csv six.csv -o a.html --json"));
    assert_eq!(printed["overlaps"][0]["equivalent_puzzles"], object!(null));
    let page = folder.read("a.html");
    assert!(page.contains("&lt;b&gt;&amp;.csv") && !page.contains("<b>") && !page.contains("http"));

    folder.ok("convert six.csv -o six.txt");
    folder.run("stats six.txt --size 6 -o six.txt").fails(&["replace an input"]);
    folder.run("stats six.csv -o a.csv").fails(&[".html"]);
    folder.run("stats six.csv --columns se").fails(&["only for 9 x 9"]);
    folder.run("stats six.csv --columns puzzle").fails(&["no histogram"]);
}
