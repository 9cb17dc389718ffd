//! Folders as inputs, and outputs that would harm an input.

use std::fs;

use crate::{Folder, GRID, UNIQUE, json};

const DATASET: &str = "puzzles --splits train=4,test=6 --seed 1 --parts 2 --format csv -o d";

#[test]
fn every_command_reads_a_folder_or_a_split() {
    let folder = Folder::new();
    folder.ok(&format!("{DATASET} --columns solution=puzzle,puzzle=solution"));
    folder.ok("puzzles -c 4 --seed 1 -o train.csv");
    folder.ok("puzzles -c 6 --skip 875T --seed 1 -o test.csv");
    folder.ok("convert train.csv test.csv -o d.csv");
    for command in ["solve", "solve --all", "grade", "explain", "convert --columns puzzle,solution"]
    {
        let of = |input| folder.ok(&format!("{command} {input}"));
        assert_eq!(of("d/test"), of("test.csv"));
        if !command.starts_with("convert") {
            assert_eq!(of("d"), of("d.csv"));
        }
    }
    folder.ok("score d/test test.csv");
    folder.ok("score test.csv d/test");
}

#[test]
fn every_way_of_opening_a_folder_refuses_a_bad_part_by_name() {
    type Damage = fn(&Folder);
    const FIRST: &str = "d/test/part-00001.csv";
    const SECOND: &str = "d/test/part-00002.csv";
    let damages: [(&str, Damage); 5] = [
        (SECOND, |folder| fs::remove_file(folder.path(SECOND)).unwrap()),
        (SECOND, |folder| {
            let text = folder.read(SECOND);
            folder.write(SECOND, text.trim_end().rsplit_once('\n').unwrap().0.to_owned() + "\n");
        }),
        (SECOND, |folder| folder.write(SECOND, folder.read(SECOND).replacen('.', "1", 1))),
        (FIRST, |folder| folder.write(FIRST, folder.read(SECOND))),
        ("d/test/part-00003.csv", |folder| folder.write("d/test/part-00003.csv", GRID)),
    ];
    for ((name, damage), has_checksums) in
        damages.into_iter().flat_map(|each| [(each, true), (each, false)])
    {
        let folder = Folder::new();
        folder.ok(DATASET);
        folder.ok("solve d/test -o answers");
        damage(&folder);
        if !has_checksums {
            fs::remove_dir_all(folder.path("d/.checksums")).unwrap();
        }
        let name = name.rsplit('/').next().unwrap();
        for input in ["d", "d/test"] {
            assert!(folder.run(&format!("verify {input}")).exits(1).out.contains(name));
        }
        for line in [
            "convert d/train d/test",
            "convert d/train --exclude d/test",
            "score d/test answers",
            "grade d/test",
        ] {
            folder.run(&format!("{line} -o out.csv")).fails(&[name, "bad part"]);
        }
        assert!(!folder.path("out.csv").exists());
        folder.ok("verify d/train -c 4");
    }
}

#[test]
fn columns_that_are_left_behind_are_named() {
    let folder = Folder::new();
    let cells = Vec::from_iter(UNIQUE.replace('.', "0").chars().map(String::from)).join(",");
    for (text, column) in [
        (format!("puzzle,solution,note\n{UNIQUE},{GRID},\n{UNIQUE},{GRID},mine\n"), "note"),
        (format!("source,question,answer,rating\nforum,{UNIQUE},{GRID},7\n"), "source"),
        (format!("puzzle,difficulty\n{UNIQUE},2.5\n"), "difficulty"),
        (format!("board,author\n{UNIQUE},me\n"), "author"),
        (format!("puzzle,solution,mine\n{UNIQUE},{GRID},{}\n", GRID.replace('1', "2")), "mine"),
        (format!("0a1b {UNIQUE} 1.2\n"), "3"),
        (format!("first,{cells}\n"), "1"),
        (format!("{{\"puzzle\":\"{UNIQUE}\",\"tags\":[\"a\"]}}\n"), "tags"),
    ] {
        folder.write("mine.csv", &text);
        let column = format!("{column:?}");
        let summary = folder.run("convert mine.csv --columns puzzle -o other.csv").exits(0).err;
        assert!(summary.contains("columns left behind") && summary.contains(&column), "{summary}");
    }
}

#[test]
fn a_column_that_is_written_again_is_not_left_behind() {
    let folder = Folder::new();
    let all = "--columns index,source,puzzle,solution,clues,difficulty,rating,se,technique,order";
    let mut names = vec!["a.csv", "a.jsonl"];
    names.extend(cfg!(feature = "parquet").then_some("a.parquet"));
    for name in names {
        folder.ok(&format!("puzzles -c 20 --seed 1 {all} -o {name}"));
        let done = folder.run(&format!("convert {name} -o {name} {all} --json")).exits(0);
        assert_eq!(json(&done.err)["left_behind"], json("[]"));
    }
}

#[test]
#[cfg(unix)]
fn appending_to_an_input_is_refused_at_once() {
    let folder = Folder::new();
    let text = format!("{GRID}\n");
    folder.write("a", &text);
    for line in [
        "solve a",
        "grade - < a",
        "explain a",
        "rank a",
        "convert a",
        "score a a -o -",
        "unrank - < a",
    ] {
        let run = folder.execute("sh", ["-c", &format!("\"$SUDOKU\" {line} >> a")], b"");
        run.fails(&["the input is also the output"]);
        assert_eq!(folder.read("a"), text);
    }
    folder.ok(DATASET);
    let script = "\"$SUDOKU\" solve d >> d/test/part-00002.csv";
    folder.execute("sh", ["-c", script], b"").fails(&["the input is also the output"]);
}
