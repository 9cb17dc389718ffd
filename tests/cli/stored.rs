//! The folders of `tests/stored`, which earlier releases wrote.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Folder, json};

fn stored() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")
}

/// The bytes of each file below a folder, by its path from there.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        match entry.path().is_dir() {
            true => files.extend(
                files_in(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)),
            ),
            false => files.extend([(name, fs::read(entry.path()).unwrap())]),
        }
    }
    files
}

fn copy_of(release: &str) -> Folder {
    let folder = Folder::new();
    for (path, bytes) in files_in(&stored().join(release)) {
        let path = folder.path("").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

#[test]
fn each_folder_opens_and_its_old_command_makes_its_own_records_again() {
    let commands =
        include_str!("../stored/commands.txt").lines().filter(|line| !line.starts_with('#'));
    for (release, command) in commands.map(|line| line.split_once(' ').unwrap()) {
        let (_, name) = command.rsplit_once(' ').unwrap();
        let is_parquet = name == "parquet";
        if is_parquet && cfg!(not(feature = "parquet")) {
            continue;
        }
        let folder = copy_of(release);
        let report = json(&folder.run(&format!("verify {name} --json")).out);
        assert!(report["bad_parts"] == 0 && report["records"] != 0, "{name}: {report}");
        let (files, solutions) =
            (files_in(&folder.path(name)), folder.ok(&format!("solve {name}")));

        let (seeded, rest) = command.split_once(" --seed ").unwrap();
        for command in [command, &format!("{seeded} {}", rest.split_once(' ').unwrap().1)] {
            for part in files.keys().filter(|path| path.to_string_lossy().contains("part-")) {
                fs::remove_file(folder.path(name).join(part)).unwrap();
            }
            folder.ok(command);
            assert_eq!(folder.ok(&format!("solve {name}")), solutions, "{command}");
            // Version 1 had no checksums.
            let mut again = files_in(&folder.path(name));
            again.retain(|path, _| files.contains_key(path));
            // The metadata of Parquet has the run in today's version.
            assert!(is_parquet || again == files, "{command}");
        }
    }
}

#[test]
fn the_upgrade_steps_give_the_old_records() {
    let folder = copy_of("version-2");
    for (old, command) in [
        ("splits/test", "puzzles --clues 30 --seed 3 --share-solutions --skip 3 -c 2"),
        ("grid-splits/test", "--seed 4 --skip 3 -c 2"),
        ("sixteen", "--size 16 --seed 5 --uniform=false -c 2"),
        ("four/test", "puzzles --size 4 --clues 8 --seed 6 --share-solutions --skip 40 -c 20"),
        ("searched", "puzzles --se 9.5.. --seed 3 --share-solutions --search=false --skip 41 -c 1"),
    ] {
        assert_eq!(
            folder.ok(&format!("{command} --format line -o -")),
            folder.ok(&format!("convert {old}"))
        );
    }
    let folder = copy_of("version-1");
    let uniform = folder.ok("-c 4 --uniform --first-digit 4 --seed 1 --format line -o -");
    assert_eq!(uniform, folder.ok("convert uniform"));
}

#[test]
fn old_splits_of_4_are_known_to_share_solutions() {
    let folder = copy_of("version-2");
    assert!(folder.run("verify four").exits(1).out.contains("shares its solution"));
    folder.run("convert four --format csv -o again").fails(&["the same solution"]);
    fs::remove_file(folder.path("four/README.md")).unwrap();
    folder.ok("puzzles --size 4 --clues 8 --splits train=40,test=20 --format csv -o four");
    let card = folder.read("four/README.md");
    assert!(card.contains("but solutions are") && !card.contains("```sh"), "{card}");

    folder.ok("verify converted -c 60");
    folder.ok("convert converted --format csv -o again");
    assert_eq!(folder.bytes("again/b/part-00001.csv"), folder.bytes("converted/b/part-00001.csv"));
}

#[test]
fn a_run_from_the_metadata_of_an_old_parquet_file_has_its_records() {
    let bytes = fs::read(stored().join("version-2/parquet/b/part-00001.parquet")).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    let text = &text[text.find(r#"{"box""#).unwrap()..];
    let run: sudoku_gen::Run = serde_json::from_str(&text[..=text.find('}').unwrap()]).unwrap();
    let (puzzle, _) =
        sudoku_gen::Sequence::of(run.recipe()).unwrap().get(run.positions().start).unwrap();
    assert_eq!(puzzle.to_string(), "2....5.6..2..1..5...31..12..63......");
}

#[test]
fn an_old_array_has_its_box_in_a_comment() {
    let folder = copy_of("version-2");
    let grids = folder.ok("--box 3x2 -c 3 --seed 8 --uniform=false --format csv -o -");
    assert_eq!(folder.ok("convert boxed.npy --format csv"), grids);
    folder.ok("convert boxed.npy -o new.npy");
    assert!(folder.bytes("new.npy")[..128].trim_ascii_end().ends_with(b"(3, 6, 6), }"));
}
