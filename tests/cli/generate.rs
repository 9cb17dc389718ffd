use sudoku_gen::{Format, Grids, Puzzles};

use crate::{Folder, json};

#[test]
fn the_main_job_replaces_sudoku_txt_with_the_librarys_grids() {
    let folder = Folder::new();
    folder.ok("-c 1 --line-ending lf");
    let run = folder.run("-c 50k --threads 8 --seed 1 --line-ending lf").exits(0);
    assert!(
        run.out.is_empty() && run.err.starts_with("50,000 grids to sudoku.txt, seed 1, in "),
        "{}",
        run.err
    );
    assert_eq!(folder.list(""), ["sudoku.txt"]);

    let spaced = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ") + "\n";
    let grids = Grids::new(1).iter().take(50_000);
    let expected: String =
        grids.map(|grid| grid.cells().chunks(9).map(spaced).collect::<String>() + "\n").collect();
    assert!(folder.read("sudoku.txt") == expected);
    assert!(folder.ok("-c 50k --seed 1 --line-ending crlf -o -") == expected.replace('\n', "\r\n"));
}

#[test]
fn a_fresh_seed_is_reported_and_repeats_the_run() {
    let folder = Folder::new();
    let [first, second] =
        [(); 2].map(|()| folder.run("-c 10 -t 1 --json --format line -o -").exits(0));
    assert_ne!(first.out, second.out);
    let summary = json(&first.err);
    assert_eq!([&summary["count"], &summary["bytes"], &summary["threads"]], [10, 820, 1]);
    assert!(
        summary["seconds"].is_f64()
            && summary["rate"].is_u64()
            && summary["vector_level"].is_string()
    );
    let again =
        folder.run(&format!("-c 10 --seed {} -q --format line -o -", summary["seed"])).exits(0);
    assert_eq!((again.out, again.err), (first.out, String::new()));
}

#[test]
fn skip_gives_the_matching_slice() {
    let folder = Folder::new();
    for (command, skip) in [
        ("-c", 40_310),
        ("--uniform -c", 40_310),
        ("puzzles --clues 26..29 --difficulty medium -c", 13),
    ] {
        let lines = |count, more: &str| {
            folder.ok(&format!("{command} {count} --seed 2 --format line -o - {more}"))
        };
        assert_eq!(
            lines(20, &format!("--skip {skip} -t 1")),
            lines(skip + 20, "-t 5")[82 * skip..]
        );
    }
    let last = folder
        .ok("--uniform --first-digit any -c 1 --skip 6670903752021072936959 --format line -o -");
    assert_eq!(last.len(), 82);
}

#[test]
fn the_corner_follows_the_flags() {
    let folder = Folder::new();
    for (flags, expected) in [
        ("-q", "4"),
        ("--first-digit 7", "7"),
        ("--student-id 031502680", "9"),
        ("--first-digit any", "123456789"),
    ] {
        let text = folder.ok(&format!("-c 500 --seed 3 --format line -o - {flags}"));
        let corners: std::collections::BTreeSet<_> = text.lines().map(|line| &line[..1]).collect();
        assert_eq!(String::from_iter(corners), expected);
    }
}

#[test]
fn the_workers_that_ran_are_reported() {
    let folder = Folder::new();
    let ran = json(&folder.run("-c 1k --threads 1e30 --json").exits(0).err)["threads"].clone();
    #[cfg(target_os = "linux")]
    assert_eq!(ran, rustix::thread::sched_getaffinity(None).unwrap().count());
    for line in ["-c 1k", "solve sudoku.txt -o a", "convert sudoku.txt -o a"] {
        let said = |threads: &str| folder.run(&format!("{line} -t {threads}")).exits(0).err;
        assert!(said("9999").contains(&format!("; {ran} of 9999 workers ran")), "{line}");
        assert!(!said(&ran.to_string()).contains("workers"));
    }
}

#[test]
fn puzzles_go_to_puzzles_csv() {
    let folder = Folder::new();
    folder.ok("puzzles -c 30 --seed 4");
    let mut expected = vec![];
    Puzzles::new(4).write(0..30, Format::Csv, &mut expected).unwrap();
    let text = folder.read("puzzles.csv");
    assert_eq!(text.as_bytes(), expected);

    let (puzzle, solution) = Puzzles::new(4).get(0).unwrap();
    let (clues, difficulty) = (puzzle.clues(), puzzle.grade().unwrap().difficulty());
    assert!(text.starts_with(&format!(
        "puzzle,solution,clues,difficulty\n{puzzle},{solution},{clues},{difficulty}\n"
    )));
}
