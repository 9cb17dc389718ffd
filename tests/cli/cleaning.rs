//! The steps of `convert` that filter, sort and split.

use std::collections::HashSet;

use crate::{CLASH, Folder, GRID, NONE, TWO, UNIQUE, json};

fn rows(table: &str) -> Vec<Vec<&str>> {
    table.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

#[test]
fn valid_drops_what_verify_faults_before_repeats_are_sought() {
    let folder = Folder::new();
    let wrong = GRID.replace('1', "x").replace('2', "1").replace('x', "2");
    let records = [
        (UNIQUE, &*wrong),
        (UNIQUE, ""),
        (TWO, GRID),
        (NONE, ""),
        (CLASH, ""),
        (UNIQUE, GRID),
        (GRID, GRID),
        (UNIQUE, GRID),
    ];
    let lines =
        String::from_iter(records.map(|(puzzle, solution)| format!("{puzzle},{solution}\n")));
    folder.write("a.csv", format!("puzzle,solution\n{lines}"));
    assert_eq!(folder.ok("convert a.csv --valid --columns index"), "index\n5\n6\n7\n");

    let summary =
        json(&folder.run("convert a.csv --valid --dedupe exact --json -o b.csv").exits(0).err);
    assert_eq!(
        ["read", "invalid", "duplicates", "dropped", "written"].map(|key| &summary[key]),
        [8, 5, 1, 6, 2]
    );
    folder.ok("verify b.csv");
}

#[test]
fn filters_keep_what_grade_says_and_each_counts_its_own() {
    let folder = Folder::new();
    let puzzles = folder.ok("puzzles -c 400 --seed 1 --format line -o -");
    folder.write("a.txt", format!("{TWO}\n{puzzles}"));
    let graded = folder.run("grade a.txt --columns index,difficulty,se").out;
    let mut expected = rows(&graded);
    expected.retain(|row| ["hard", "extreme"].contains(&row[1]));
    let in_difficulty = expected.len();
    expected.retain(|row| (2.6..=7.1).contains(&row[2].parse::<f64>().unwrap()));

    let run = folder
        .run("convert a.txt --difficulty hard,extreme --se 2.6..7.1 --columns index,difficulty,se")
        .exits(0);
    assert_eq!(rows(&run.out), expected);
    let counts = format!(
        "other difficulty: {}; other SE: {}",
        401 - in_difficulty,
        in_difficulty - expected.len()
    );
    assert!(expected.len() > 20 && run.err.contains(&counts), "{}", run.err);
}

#[test]
fn each_kind_dedupes_and_excludes_what_it_names() {
    let folder = Folder::new();
    folder.ok("puzzles -c 10 --seed 1 --format line -o test.txt");
    folder.ok("puzzles -c 10 --seed 1 --clues 40 --share-solutions --format line -o kin.txt");
    for name in ["test", "kin"] {
        folder.ok(&format!("convert {name}.txt --augment 1 --seed 1 -o {name}-moved.txt"));
    }
    let inputs = "test.txt test-moved.txt kin.txt kin-moved.txt";
    // Each file is alike to this many, itself included. Kin have the same solutions, and the same moves.
    for (kind, excluded) in [("exact", 1), ("symmetry", 2), ("solution", 2), ("class", 4)] {
        let left = folder.ok(&format!("convert {inputs} --exclude test.txt --exclude-by {kind}"));
        assert_eq!(left.lines().count(), 40 - 10 * excluded, "{kind}");
        let distinct = folder.ok(&format!("convert {inputs} --dedupe {kind}"));
        assert_eq!(distinct.lines().count(), 40 / excluded, "{kind}");
    }
    assert_eq!(folder.ok(&format!("convert {inputs} --exclude test.txt")), "");
}

#[test]
fn sorting_is_stable_and_puts_the_ungraded_last() {
    let folder = Folder::new();
    folder.write(
        "a.txt",
        format!("{NONE}\n{}", folder.ok("puzzles -c 200 --seed 1 --format line -o -")),
    );
    folder.write(
        "b.txt",
        format!("{GRID}\n{}", folder.ok("puzzles -c 99 --seed 2 --format line -o -")),
    );
    for key in ["clues", "rating", "se"] {
        let line = format!("convert a.txt b.txt --columns index,puzzle,{key}");
        let plain = folder.ok(&line);
        let mut expected = rows(&plain);
        expected.sort_by_key(|row| {
            row[2].parse::<f64>().map_or(u32::MAX, |value| (10.0 * value).round() as u32)
        });
        assert_eq!(rows(&folder.ok(&format!("{line} --sort {key}"))), expected);
    }
    // A note still names the file that its record is from.
    assert!(
        folder
            .run("convert b.txt a.txt --sort clues --columns solution")
            .err
            .starts_with("a.txt:1: none")
    );
}

#[test]
fn a_random_order_depends_on_the_seed_and_not_on_memory_or_threads() {
    let folder = Folder::new();
    folder.ok("-c 60k --seed 1 --format line -o a.txt");
    let shuffled = folder.ok("convert a.txt a.txt --dedupe exact --sort random --seed 1");
    assert_eq!(folder.ok("convert a.txt --sort random --seed 1 --memory 16M -t 1"), shuffled);
    let plain = folder.read("a.txt");
    assert!(plain != shuffled && shuffled != folder.ok("convert a.txt --sort random --seed 2"));
    assert!(
        shuffled.len() == plain.len()
            && HashSet::<_>::from_iter(shuffled.lines()) == plain.lines().collect()
    );
}

#[test]
fn no_class_of_solutions_is_in_two_splits_and_the_folder_is_read_as_any_other() {
    let folder = Folder::new();
    for size in [9, 8] {
        folder.ok(&format!("puzzles --size {size} -c 500 --clues 45 --seed 1 -o a.csv"));
        folder.ok("convert a.csv --augment 3 --seed 1 --columns puzzle -o b.csv");
        let line = format!(
            "convert a.csv b.csv --splits train=80%,test=20% --seed 1 --format csv --columns index,puzzle --json -o {size}"
        );
        let summary = json(&folder.run(&line).exits(0).err);
        let classes = ["train", "test"].map(|split| {
            let table = folder.read(&format!("{size}/{split}/part-00001.csv"));
            let indices =
                Vec::from_iter(rows(&table).iter().map(|row| row[0].parse::<usize>().unwrap()));
            assert!(indices.is_sorted() && summary["splits"][split] == indices.len());
            folder.ok(&format!("verify {size}/{split} -c {}", indices.len()));
            HashSet::<_>::from_iter(
                indices.iter().map(|&at| if at < 500 { at } else { (at - 500) / 3 }),
            )
        });
        assert!(classes[0].is_disjoint(&classes[1]) && (70..130).contains(&classes[1].len()));
        assert_eq!(folder.ok(&format!("solve {size}")).lines().count(), 2_000);
    }
    assert_eq!(json(&folder.ok("stats 9 --json"))["overlaps"][0]["equivalent_solutions"], 0);

    folder
        .write("9/test/part-00001.csv", folder.read("9/test/part-00001.csv").replacen('.', "0", 1));
    folder.run("solve 9/test").fails(&["bad part", "checksum"]);
    assert!(folder.run("verify 9").exits(1).out.contains("bad parts: 1"));
    folder.run("puzzles --splits train=1 --format csv -o 9").fails(&["describes a conversion"]);
}

#[test]
fn a_folder_of_splits_appears_whole_or_not_at_all() {
    let folder = Folder::new();
    folder.write("one.txt", format!("{UNIQUE}\n"));
    folder.write("bad.txt", format!("{UNIQUE}\n12\n"));
    let cases = [
        ("one.txt --splits a=50%,b=50%", "gets no record"),
        ("bad.txt --splits a=100%", "bad.txt:2"),
        ("one.txt --splits a=50%,b=40%", "add up to 90%"),
        ("one.txt --splits a=90k,b=10k", "in percent"),
        ("one.txt --splits a=110%,b=-10%", "above 0%"),
        ("one.txt --splits ../a=100%", "cannot be named"),
    ];
    for (line, cause) in cases {
        folder.run(&format!("convert {line} --format csv -o set")).fails(&[cause]);
    }
    assert_eq!(folder.list(""), ["bad.txt", "one.txt"]);

    std::fs::create_dir(folder.path("set")).unwrap();
    let line = "convert one.txt --splits a=100% --format csv -o set";
    folder.ok(line);
    folder.run(line).fails(&["not empty"]);
    assert_eq!(folder.list("set"), [".checksums", "README.md", "a", "manifest.json"]);
}
