//! No command loses a file that may be the only copy of someone's work.

use std::fs;

use crate::{FORMATS, Folder, GRID, NONE, UNIQUE, json};

#[test]
fn an_input_that_is_replaced_is_kept_under_a_free_name() {
    let text = format!("index,puzzle,difficulty,rating\n7,{UNIQUE},hard,3\n");
    for command in
        ["convert --columns puzzle", "solve", "solve --all", "grade", "explain --format jsonl"]
    {
        let folder = Folder::new();
        for backup in ["mine.csv.bak", "mine.csv.bak.1", "mine.csv.bak.2"] {
            folder.write("mine.csv", &text);
            let said = folder.run(&format!("{command} ./mine.csv -o mine.csv")).exits(0).err;
            assert!(said.ends_with(&format!("; the old file is kept as {backup}\n")), "{said}");
            assert!(folder.read(backup) == text && folder.read("mine.csv") != text);
        }
        assert_eq!(folder.list("").len(), 4);
    }
}

#[test]
fn a_backup_is_made_only_of_an_input_and_only_on_success() {
    let folder = Folder::new();
    folder.write("a.txt", UNIQUE);
    folder.write("b.txt", GRID);
    let backup = |line| json(&folder.run(line).exits(0).err)["backup"].clone();
    assert!(backup("convert a.txt -o b.txt --json").is_null());
    assert_eq!(backup("convert a.txt b.txt -o b.txt --json"), "b.txt.bak");
    folder.write("a.txt", format!("{UNIQUE}\n{}\n", &UNIQUE[1..]));
    folder.run("solve a.txt -o a.txt").fails(&["a.txt:2"]);
    assert_eq!(folder.list(""), ["a.txt", "b.txt", "b.txt.bak"]);
}

#[test]
fn a_default_name_keeps_what_the_command_did_not_write() {
    let folder = Folder::new();
    let own_layout = |flags| folder.ok(&format!("puzzles -c 2 --seed 1 {flags} -o -"));
    for (command, name, text) in [
        ("-c 1", "sudoku.txt", "my notes\n".into()),
        ("-c 1", "sudoku.txt", own_layout("--format text")),
        ("-c 1", "sudoku.txt", format!("{GRID}\n")),
        ("-c 1 --size 16", "sudoku.txt", folder.ok("-c 1 -o -")),
        ("-c 1 --format npy", "sudoku.npy", "\u{93}NUMPY".into()),
        ("-s sudoku.txt", "sudoku.txt", own_layout("--format text")),
        (&format!("-s {UNIQUE}"), "sudoku.txt", format!("{UNIQUE}\n")),
        ("puzzles -c 1", "puzzles.csv", format!("puzzle,author\n{UNIQUE},me\n")),
        (
            "puzzles -c 1",
            "puzzles.csv",
            own_layout("--format csv").replace(",easy", ",mine").replace(",2", ",9"),
        ),
        ("puzzles -c 1 --format html", "puzzles.html", "<!DOCTYPE html>\n<p>Mine".into()),
    ] {
        folder.write(name, &text);
        let said = folder.run(command).exits(0).err;
        let backup = format!("{name}.bak");
        assert!(said.contains(&backup) && folder.read(&backup) == text, "{command}: {said}");
        fs::remove_file(folder.path(&backup)).unwrap();
    }
    // A command that finds faults has no summary, but still tells of its backup.
    folder.write("sudoku.txt", "my notes");
    assert!(folder.run(&format!("-s {NONE}")).exits(1).err.contains("sudoku.txt.bak"));
}

#[test]
fn repeating_a_command_leaves_no_backup() {
    let mut commands = vec![format!("-s {UNIQUE}"), "-c 5000 --threads 8".into()];
    for format in FORMATS.iter().chain(&["json", "html", "csv --compression gzip"]) {
        for size in [4, 9, 16] {
            let flags = format!("-c 2 --size {size} --format {format}");
            commands.extend([format!("puzzles {flags}"), flags]);
        }
    }
    commands.extend(
        [
            "--box 2x6 -c 2 --line-ending crlf",
            "--size 4 --symbols WXYZ -c 2",
            "puzzles -c 2 --columns index,puzzle,se,completion --skip 9",
            "puzzles -c 2 --solutions many",
            "puzzles -c 2 --solutions many --format line",
            "puzzles -c 2 --solutions none",
        ]
        .map(String::from),
    );
    for command in commands {
        let folder = Folder::new();
        folder.ok(&command);
        folder.ok(&command);
        assert_eq!(folder.list("").len(), 1, "{command}");
    }
}

#[test]
fn an_output_inside_an_input_folder_is_refused() {
    let folder = Folder::new();
    folder.ok("puzzles --splits train=4,test=2 --seed 1 --format csv -o d");
    folder.ok("convert d --format hrm -o h");
    let before = (folder.list("d"), folder.read("d/manifest.json"));
    for line in [
        "stats d -o d/manifest.json",
        "stats d/test -o d/../d/manifest.json",
        "stats h/test -o h/identifiers.json",
        "solve d -o d/new.txt",
        "grade d/test -o d/train/part-00001.csv",
        "convert d/test -o d/test/part-00002.csv",
        "convert d/train --exclude d/test -o d/test/new.csv",
        "convert d --splits a=100% --format csv -o d/again",
        "convert h --format hrm -o h/again",
        "score d/test d/test -o d/README.md --format csv",
    ] {
        folder.run(line).fails(&["is inside this input"]);
    }
    assert_eq!((folder.list("d"), folder.read("d/manifest.json")), before);
    folder.ok("convert d/test -o d/test.csv");
    folder.ok("stats d -o d/../d.json");
    folder.ok("verify d");
}

#[test]
#[cfg(unix)]
fn an_empty_folder_is_filled_and_not_swapped() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let folder = Folder::new();
    folder.ok("puzzles -c 40 --seed 1");
    for (name, flags) in
        [("a", "--splits x=50%,y=50% --seed 1 --format csv"), ("b", "--format hrm")]
    {
        fs::create_dir(folder.path(name)).unwrap();
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o2750)).unwrap();
        let identity = || folder.path(name).metadata().map(|it| (it.ino(), it.mode())).unwrap();
        let before = identity();
        folder.run(&format!("convert puzzles.csv {flags} --clues 99 -o {name}")).exits(2);
        assert!(folder.list(name).is_empty());

        let script =
            format!("cd {name} && \"$SUDOKU\" convert ../puzzles.csv {flags} -o . && ls -A");
        let seen = folder.execute("sh", ["-c", &script], b"").exits(0).out;
        folder.ok(&format!("convert puzzles.csv {flags} -o new-{name}"));
        folder.execute("diff", ["-r", name, &format!("new-{name}")], b"").exits(0);
        assert_eq!((identity(), seen.lines().count()), (before, folder.list(name).len()));
    }
}

#[test]
fn copies_that_cannot_fit_are_refused_before_any_is_written() {
    let folder = Folder::new();
    folder.ok("puzzles -c 3000 --clues 60 --seed 1");
    folder.ok("puzzles -c 3 --size 16 --seed 1 -o large.csv");
    for flags in [
        "puzzles.csv --augment 10G -o a.csv",
        "puzzles.csv --augment 100G -o a.csv.gz",
        "puzzles.csv --augment 10G --dedupe exact --sort clues -o a.npy",
        "puzzles.csv --augment 10G --splits a=50%,b=50% --format jsonl -o a",
        "large.csv --augment 1T -o a.txt",
    ] {
        folder.run(&format!("convert {flags}")).fails(&["not enough space"]);
        assert_eq!(folder.list(""), ["large.csv", "puzzles.csv"]);
    }
    // Counting first changes no byte.
    let line = "convert puzzles.csv --augment 100 --seed 1 --columns index --format csv";
    folder.ok(&format!("{line} -o a.csv"));
    assert!(folder.read("a.csv") == folder.ok(line));
}
