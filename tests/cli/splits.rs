use std::fs;

use crate::{Folder, json};

#[test]
fn splits_are_ranges_of_one_sequence_and_hold_only_their_parts() {
    let folder = Folder::new();
    for make in ["--uniform", "puzzles"] {
        let flags = "--seed 1 --skip 5 --format line";
        folder.ok(&format!("{make} {flags} --splits train=0.1k,test=2 --parts 3 -o set"));
        assert_eq!(
            folder.list("set"),
            [".checksums", "README.md", "manifest.json", "test", "train"]
        );
        assert_eq!(
            folder.list("set/train"),
            ["part-00001.txt", "part-00002.txt", "part-00003.txt"]
        );
        assert_eq!(folder.list("set/test"), ["part-00001.txt", "part-00002.txt"]);
        let range = |range| folder.ok(&format!("{make} --seed 1 --format line {range} -o -"));
        let whole = range("--skip 5 -c 100") + &range("--skip 875,000,000,000,005 -c 2");
        assert_eq!(folder.ok("convert set/train set/test"), whole);
        assert_eq!(folder.ok("convert set/train set/test --exclude set/test"), whole[..100 * 82]);
        folder.ok("verify set --distinct-solutions -c 102");
        folder.ok("verify set/test -c 2");
        fs::remove_dir_all(folder.path("set")).unwrap();
    }
}

#[test]
#[cfg(feature = "parquet")]
fn a_dataset_is_parquet_and_resumes_part_by_part() {
    let (folder, line) =
        (Folder::new(), "puzzles --splits a=40,b=10 --columns puzzle,clues --parts 2 -o set");
    folder.ok(&format!("{line} --prepare"));
    folder.ok(&format!("{line} --part 2"));
    assert_eq!([folder.list("set/a"), folder.list("set/b")], [["part-00002.parquet"]; 2]);
    let report = folder.run("verify set").exits(1).out;
    assert_eq!(report.matches("part-00001.parquet: missing").count(), 2, "{report}");

    folder.write("set/README.md", "mine");
    let lost = folder.bytes("set/b/part-00002.parquet");
    fs::remove_file(folder.path("set/b/part-00002.parquet")).unwrap();
    assert_eq!(json(&folder.run(&format!("{line} --json")).exits(0).err)["count"], 30);
    assert_eq!(
        (folder.bytes("set/b/part-00002.parquet"), folder.read("set/README.md")),
        (lost, "mine".into())
    );
    folder.ok("verify set -c 50");
    folder.run(&line.replace("a=40,b=10", "a=10,b=40")).fails(&["another run", "splits"]);

    fs::copy(folder.path("set/a/part-00001.parquet"), folder.path("set/b/part-00001.parquet"))
        .unwrap();
    folder.write("set/a/notes.txt", "");
    let report = folder.run("verify set").exits(1).out;
    assert!(report.contains("swapped") && report.contains("notes.txt: not a part"), "{report}");
}

#[test]
fn a_bad_request_is_refused_and_leaves_nothing() {
    let folder = Folder::new();
    for (flags, words) in [
        ("train", &["NAME=COUNT"][..]),
        ("a=0", &["from 1"]),
        ("a=1,A=1", &["two splits"]),
        ("../a=1", &["\"../a\"", "letters"]),
        ("test-hard=1", &["letters"]),
        ("=1", &["letters"]),
        ("all=1", &["keep that name"]),
        ("COM1=1", &["keep that name"]),
        ("a=1,b=1 -c 3", &["add up to 2", "3"]),
        ("a=1,b=2 --parts 3", &["--parts 3", "largest"]),
    ] {
        folder.run(&format!("--format csv --splits {flags} -o set")).fails(words);
    }
    folder.run("--splits a=1 -o -").fails(&["folder"]);
    folder.run("--splits a=1").fails(&["--output"]);
    assert!(folder.list("").is_empty());

    fs::create_dir_all(folder.path("set/a")).unwrap();
    for name in ["set/README.md", "set/a/mine.csv"] {
        folder.write(name, "mine");
        folder.run("--splits a=1 --format csv -o set").fails(&["no manifest.json"]);
        assert_eq!(folder.read(name), "mine");
        fs::remove_file(folder.path(name)).unwrap();
    }
}

#[test]
fn the_manifest_lists_the_splits() {
    let folder = Folder::new();
    folder.ok("--splits a=2,b=1 --seed 9 --format csv --compression gzip -o set");
    let stored = r#"{"format_version": 3, "parts": 1, "kind": "grids", "uniform": true, "seed": 9,
        "skip": 0, "count": 3, "first_digit": "any", "format": "csv", "line_ending": "lf", "blank": ".",
        "columns": ["solution=solution"], "compression": "gzip", "clues": null, "difficulty": [], "symmetry": "none",
        "splits": [{"name": "a", "count": 2, "start": 732956583576029}, {"name": "b", "count": 1, "start": 715135115991580}]}"#;
    assert_eq!(json(&folder.read("set/manifest.json")), json(stored));
    assert_eq!(folder.list("set/.checksums/b"), ["part-00001.sum"]);
}

#[test]
#[cfg(unix)]
fn the_command_in_the_card_makes_the_same_dataset() {
    let odd = "--columns=-$(touch\tx)'```\n---\n<b>|=puzzle,clues";
    for flags in [
        "--format text --line-ending crlf --first-digit any --uniform --skip 9",
        "--format npy --student-id 17 --parts 2",
        "puzzles --format csv --compression gzip --clues 28..32 --symmetry mirror --blank *",
        "puzzles --format jsonl --difficulty easy,hard --balance --search --effort 2.5",
        "--format line --uniform=false",
        "--format line --size 16 --uniform=false --first-digit 2",
        "puzzles --format csv --size 4 --clues 6 --skip 2",
        "puzzles --format csv --clues 22 --search=false --share-solutions",
        "puzzles --format jsonl --se 2.0.. --first-digit 4 --blank -",
        "puzzles --format line --se 2.6..4.2 --technique x-wing",
        &format!("puzzles --format jsonl --solutions many {odd}"),
    ] {
        let folder = Folder::new();
        folder.ok(&format!("{flags} --splits no=3,1e3=1 -o set"));
        let card = folder.read("set/README.md");
        let (_, command) = card.split_once("```sh\nsudoku").unwrap();
        let script =
            format!("\"$SUDOKU\"{} -o dataset", command.split_once(" -o dataset\n```").unwrap().0);
        folder.execute("sh", ["-c", &script], b"").exits(0);
        folder.execute("diff", ["-r", "set", "dataset"], b"").exits(0);
        assert_eq!(folder.list(""), ["dataset", "set"]);
        assert!(!card.rsplit_once("```").unwrap().1.contains("<b>"));
    }
}

#[test]
fn a_resumed_run_clears_what_a_killed_one_left() {
    let folder = Folder::new();
    let line = "--splits a=2 --parts 2 --seed 1 --format csv -o set";
    folder.ok(&format!("{line} --part 1"));
    let names = [".README.md.0f", "a/.claimed.0f", ".checksums/a/.part-00001.sum", ".in-use"];
    let paths = names.map(|name| folder.path(&format!("set/{name}.sudoku-tmp")));
    let [.., in_use] = paths.each_ref().map(|path| fs::File::create(path).unwrap());
    in_use.lock().unwrap();
    folder.ok(line);
    assert_eq!(paths.map(|path| path.exists()), [false, false, false, true]);
}
