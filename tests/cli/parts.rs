use std::fs;

use crate::{Folder, json};

const GRIDS: &str = "-c 10001 --skip 7 --format line";

impl Folder {
    fn joined(&self, folder: &str) -> String {
        let parts = self.list(folder).into_iter().filter(|name| name.starts_with("part-"));
        parts.map(|name| self.read(&format!("{folder}/{name}"))).collect()
    }
}

#[test]
fn parts_in_order_are_the_single_run() {
    let folder = Folder::new();
    folder.ok(&format!("{GRIDS} --seed 1 --parts 3 -o run"));
    assert_eq!(
        folder.list("run"),
        [".checksums", "manifest.json", "part-00001.txt", "part-00002.txt", "part-00003.txt"]
    );
    assert!(folder.joined("run") == folder.ok(&format!("{GRIDS} --seed 1 -o -")));
    let second = folder.ok(&format!("{GRIDS} --seed 1 --parts 3 --part 2 -o -"));
    assert!(second == folder.read("run/part-00002.txt") && second.lines().count() == 3_334);

    let puzzles = "puzzles -c 20 --seed 1 --clues 28..29 --symmetry mirror --difficulty easy --columns index,puzzle";
    folder.ok(&format!("{puzzles} --parts 4 -o set"));
    let single = folder.ok(&format!("{puzzles} -o -"));
    assert_eq!(
        folder.joined("set").split("index,puzzle\n").skip(1).collect::<String>(),
        single["index,puzzle\n".len()..]
    );
    folder.ok("verify run set --count 10021");
}

#[test]
fn the_same_command_makes_only_the_missing_parts() {
    let folder = Folder::new();
    let command = format!("{GRIDS} --parts 4 -o run");
    folder.ok(&command);
    let (whole, modified) = (folder.joined("run"), || {
        fs::metadata(folder.path("run/part-00001.txt")).unwrap().modified().unwrap()
    });
    let before = modified();
    fs::rename(folder.path("run/part-00003.txt"), folder.path("run/.part-00003.txt.sudoku-tmp"))
        .unwrap();
    assert!(
        folder
            .run(&command)
            .exits(0)
            .err
            .starts_with("3 of 4 parts are already in run; making the 1 missing")
    );
    fs::remove_file(folder.path("run/part-00002.txt")).unwrap();
    folder.ok(&format!("{command} --part 2"));
    assert!(folder.joined("run") == whole && modified() == before);
}

#[test]
fn other_options_are_refused_and_nothing_is_deleted() {
    let folder = Folder::new();
    folder.ok("-c 10 --seed 1 --parts 2 -o run");
    let before = (folder.joined("run"), folder.read("run/manifest.json"));
    let cases = [
        ("-c 10 --seed 2 --parts 2", "seed is 1 there, but 2 here"),
        ("-c 11 --parts 2", "count is 10 there, but 11 here"),
        ("-c 10 --parts 3", "parts is 2"),
        ("-c 10 --parts 2 --uniform", "uniform is false"),
        ("-c 10 --parts 2 --format line", "format is \"text\""),
        ("puzzles -c 10 --parts 2", "kind is \"grids\""),
        ("-c 10 --parts 2 --part 3", "--part takes 1 to 2"),
        ("-c 1 --parts 2", "more than --count"),
    ];
    for (line, cause) in cases {
        folder.run(&format!("{line} -o run")).fails(&[cause]);
    }
    folder.run("-c 10 --parts 2 --part 1 -o new").fails(&["--seed"]);
    folder.run("-c 10 --parts 2 --part 1 -o -").fails(&["--seed"]);
    assert_eq!((folder.joined("run"), folder.read("run/manifest.json")), before);
    assert_eq!(folder.list(""), ["run"]);

    folder.write(
        "run/manifest.json",
        before.1.replace("\"format_version\": 3", "\"format_version\": 4"),
    );
    folder.run("verify run").fails(&["format version 4", "later release"]);
    folder.run("-c 10 --parts 2 -o run/manifest.json --format text").fails(&["needs a folder"]);
    fs::remove_file(folder.path("run/manifest.json")).unwrap();
    folder.run("-c 10 --seed 1 --parts 2 -o run").fails(&["no manifest.json"]);
}

#[test]
fn processes_fill_one_folder_at_once_and_agree_on_a_seed() {
    let folder = Folder::new();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| folder.ok(&format!("{GRIDS} --parts 25 -o run")));
        }
    });
    let seed = &json(&folder.read("run/manifest.json"))["seed"];
    assert!(folder.joined("run") == folder.ok(&format!("{GRIDS} --seed {seed} -o -")));
}

#[test]
fn verify_reports_missing_short_swapped_and_stray_parts() {
    let folder = Folder::new();
    folder.ok("-c 60 --seed 1 --parts 6 --format line -o run");
    let name = |part: u32| format!("run/part-{part:05}.txt");
    let [_, second, third, fourth, fifth] = [1, 2, 3, 4, 5].map(|part| folder.read(&name(part)));
    fs::remove_file(folder.path(&name(1))).unwrap();
    folder.write(&name(2), third);
    folder.write(&name(3), second);
    folder.write(&name(4), &fourth[..82 * 9]);
    folder.write(&name(5), &fifth[..200]);
    folder.write(&name(7), "");

    let out = folder.run("verify run").exits(1).out;
    let faults = [
        "part-00001.txt: missing",
        "part-00002.txt: swapped: it holds the records of part-00003.txt",
        "part-00003.txt: swapped",
        "part-00004.txt: short: 9 records instead of 10",
        "part-00005.txt: short or damaged",
        "part-00007.txt: not a part",
        "bad parts: 6",
    ];
    assert!(faults.iter().all(|fault| out.contains(fault)), "{out}");
    folder.run("-c 60 --parts 6 --format line -o run").fails(&["part-00004.txt", "remove it"]);
}

/// These stand for folders that users have. They must keep working as they are.
#[test]
fn version_1_manifests_resume_and_verify() {
    let shared = r#""format_version": 1, "parts": 2, "count": 4, "seed": 9, "line_ending": "lf", "format": "csv", "first_digit": "any""#;
    let grids = r#""kind": "grids", "uniform": true, "skip": "100000000000000000000", "blank": ".", "columns": ["solution=solution"]"#;
    let puzzles = r#""kind": "puzzles", "clues": [30, 31], "difficulty": ["easy"], "symmetry": "none", "skip": 0, "blank": "0", "columns": ["q=puzzle"]"#;
    let commands = [
        "--uniform --skip 1e20 --first-digit any",
        "puzzles --clues 30..31 --difficulty easy --share-solutions --blank 0 --columns q=puzzle",
    ];
    for (options, command) in [grids, puzzles].into_iter().zip(commands) {
        let folder = Folder::new();
        folder.write("manifest.json", format!("{{{shared}, {options}}}"));
        folder.ok(&format!("{command} -c 4 --parts 2 --format csv -o ."));
        folder.ok("verify . --count 4");
        let last =
            folder.ok(&format!("{command} -c 4 --parts 2 --part 2 --seed 9 --format csv -o -"));
        assert_eq!(folder.read("part-00002.csv"), last);
    }
}

#[test]
fn the_manifest_keeps_its_bytes() {
    let folder = Folder::new();
    folder.ok("puzzles -c 2 --seed 1 --clues 30 --columns q=puzzle --parts 1 -o .");
    let expected = r#"{
  "blank": ".",
  "clues": [
    30,
    30
  ],
  "columns": [
    "q=puzzle"
  ],
  "count": 2,
  "difficulty": [],
  "first_digit": "any",
  "format": "csv",
  "format_version": 3,
  "kind": "puzzles",
  "line_ending": "lf",
  "parts": 1,
  "search": false,
  "seed": 1,
  "skip": 0,
  "symmetry": "none"
}
"#;
    assert_eq!(folder.read("manifest.json"), expected);
}

#[test]
fn a_folder_of_any_columns_resumes_and_verifies() {
    let formats = [
        "csv",
        "jsonl",
        #[cfg(feature = "parquet")]
        "parquet",
    ];
    for format in formats {
        for columns in
            ["puzzle,solution,rating", "clues,difficulty", "puzzle,solution=clues", "5=puzzle"]
        {
            let folder = Folder::new();
            let command = format!(
                "puzzles -c 40 --seed 1 --parts 2 --format {format} --columns {columns} -o run"
            );
            folder.ok(&command);
            for _with_and_without_checksums in 0..2 {
                assert!(folder.run(&command).exits(0).err.starts_with("2 of 2 parts"));
                folder.ok("verify run --count 40");
                let _ = fs::remove_dir_all(folder.path("run/.checksums"));
            }
        }
    }
}

#[test]
fn a_cut_part_is_noticed_with_or_without_its_checksum() {
    let formats = [
        "csv",
        "jsonl",
        "npy",
        #[cfg(feature = "parquet")]
        "parquet",
    ];
    for (format, has_checksums) in formats.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let (folder, command) =
            (Folder::new(), format!("puzzles -c 400 --parts 2 --format {format} -o run"));
        folder.ok(&command);
        if !has_checksums {
            fs::remove_dir_all(folder.path("run/.checksums")).unwrap();
        }
        let part = format!("run/part-00002.{format}");
        let whole = fs::read(folder.path(&part)).unwrap();
        folder.write(&part, &whole[..whole.len() - 3]);
        folder.run(&command).fails(&["part-00002", "short", "remove it"]);
        assert!(folder.run("verify run").exits(1).out.ends_with("bad parts: 1\n"));
        fs::remove_file(folder.path(&part)).unwrap();
        folder.ok(&command);
        assert!(fs::read(folder.path(&part)).unwrap() == whole);
    }
}

#[test]
fn verify_notices_a_changed_byte_by_the_checksum() {
    let folder = Folder::new();
    folder.ok("puzzles -c 9 --seed 1 --parts 1 --columns source,puzzle -o .");
    let text = folder.read("part-00001.csv");
    let stored =
        serde_json::json!({"bytes": text.len(), "crc32": crc32fast::hash(text.as_bytes())});
    assert_eq!(json(&folder.read(".checksums/part-00001.sum")), stored);
    folder.write("part-00001.csv", text.replacen("sudoku-gen", "sudoku-GEN", 1));
    assert!(folder.run("verify .").exits(1).out.contains("part-00001.csv: its checksum"));
}

#[test]
fn a_run_that_makes_no_part_does_not_block_the_corrected_one() {
    let hopeless =
        "puzzles -c 4 --clues 75 --difficulty hard --search --effort 0.001 --parts 2 -o run";
    let folder = Folder::new();
    folder.run("--uniform -c 1e16 --parts 2 -o run").fails(&["space"]);
    folder.run(hopeless).fails(&["75 clues"]);
    folder.ok(&format!("{hopeless} --prepare"));
    folder.run(&format!("{hopeless} --part 1")).fails(&["75 clues"]);
    assert_eq!(folder.list("run"), [""; 0]);
    folder.ok("puzzles -c 4 --parts 2 -o run");
}

#[test]
fn a_prepared_folder_keeps_its_seed_and_refuses_another_run() {
    let folder = Folder::new();
    let [first, again] =
        [(); 2].map(|()| folder.run("-c 4 --parts 2 -o run --prepare").exits(0).err);
    assert!(first == again && first.starts_with("run is ready for 2 parts, seed "));
    folder.run("-c 6 --parts 2 -o run --prepare").fails(&["holds another run"]);
    assert_eq!(folder.list("run"), ["manifest.json"]);
}

#[test]
fn verify_takes_the_columns_from_the_manifest() {
    let misleading = ["solution=puzzle,puzzle=solution", "puzzle=clues,b=puzzle,a.b=solution"];
    for (format, columns) in
        ["csv", "jsonl"].into_iter().flat_map(|format| misleading.map(|columns| (format, columns)))
    {
        let folder = Folder::new();
        let made = format!("puzzles -c 6 --seed 1 --parts 1 --format {format} --columns");
        folder.ok(&format!("{made} {columns} -o set"));
        folder.ok("verify set");
        // Only reading the boards finds a wrong one, once the checksum is gone.
        std::fs::remove_dir_all(folder.path("set/.checksums")).unwrap();
        let part = format!("set/part-00001.{format}");
        let text = folder.read(&part);
        let blank = text.rfind("..").unwrap();
        folder.write(&part, [&text[..blank], "11", &text[blank + 2..]].concat());
        folder.run("verify set").exits(1);

        folder.ok(&format!("{made} solution --solutions none -o empty"));
        folder.ok("verify empty");
    }
}
