use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use sudoku_gen::Grid;

use crate::{CLASH, Folder, GRID, NONE, SUDOKU, TWO, UNIQUE};

fn mixed() -> String {
    [UNIQUE, TWO, NONE, CLASH].join("\n")
}

#[test]
fn each_puzzle_gets_a_line() {
    let folder = Folder::new();
    let out = folder.pipe("solve -", mixed()).exits(1).out;
    let lines: Vec<_> = out.lines().collect();
    assert_eq!(
        [lines[0], &lines[1][81..], lines[2], lines[3]],
        [GRID, " multiple", "none", "none"]
    );
    assert!(lines[1][..81].parse::<Grid>().is_ok() && lines[1][2..27] == GRID[2..27]);
    folder.pipe("solve -", TWO).exits(0);
}

#[test]
fn a_remark_goes_in_its_column_or_else_to_standard_error() {
    let folder = Folder::new();
    let csv = folder.pipe("solve - --format csv", mixed()).exits(1);
    assert!(
        csv.out.starts_with(&format!("puzzle,solution,remark\n{UNIQUE},{GRID},\n"))
            && csv.err.is_empty()
    );
    assert!(csv.out.ends_with(&format!(",multiple\n{NONE},,none\n{CLASH},,none\n")));

    let npy = folder.pipe("solve - -o out.npy", mixed()).exits(1);
    assert!(
        ["input:2: multiple", "input:3: none", "input:4: none"]
            .iter()
            .all(|note| npy.err.contains(note))
    );
    assert_eq!(folder.ok("solve out.npy").lines().count(), 2);
}

#[test]
fn counts_are_exact_up_to_the_limit() {
    let folder = Folder::new();
    assert_eq!(folder.pipe("solve - --count", mixed()).exits(1).out, "1\n2\n0\n0\n");
    assert_eq!(folder.pipe("solve - --count --limit 1", mixed()).out, "1\n1+\n0\n0\n");
    assert_eq!(folder.pipe("solve - --count", ".".repeat(81)).exits(0).out, "1000000+\n");
}

#[test]
fn all_lists_each_solution_once_in_an_order_that_threads_do_not_change() {
    let folder = Folder::new();
    let out = folder.pipe("solve - --all", mixed()).exits(1).out;
    assert_eq!(out.lines().map(str::len).collect::<Vec<_>>(), [81, 0, 81, 81, 0, 4, 0, 4]);

    let [one, many] = [1, 6].map(|threads| {
        folder.pipe(&format!("solve - --all --limit 70k -t {threads}"), "0".repeat(81)).exits(0)
    });
    assert!(one.out == many.out && one.err.contains("input:1: 70000+ solutions"));
    let grids: HashSet<Grid> = one.out.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((grids.len(), one.out.len()), (70_000, 70_000 * 82));
}

#[test]
fn the_classic_form_can_replace_its_own_input_but_never_loses_a_puzzle() {
    let folder = Folder::new();
    folder.write("sudoku.txt", format!("{UNIQUE}\n{UNIQUE}\n"));
    folder.ok("-s sudoku.txt --line-ending lf");
    let text = folder.read("sudoku.txt");
    assert!(text.starts_with("1 2 3 4 5 6 7 8 9\n4 5 6 ") && text.len() == 326);

    folder.write("sudoku.txt", mixed());
    assert!(folder.run("-s sudoku.txt").exits(1).err.contains("left as it was"));
    assert_eq!(folder.read("sudoku.txt"), mixed());
}

#[test]
fn damage_ends_the_run_after_the_answers_before_it() {
    let folder = Folder::new();
    folder.write("in.txt", format!("{UNIQUE}\n{}\n", &UNIQUE[1..]));
    assert_eq!(folder.run("solve in.txt").fails(&["in.txt:2: 80 cells"]).out, format!("{GRID}\n"));
    folder.run("-s in.txt").fails(&["in.txt:2"]);
    folder.run("solve gone.txt").fails(&["gone.txt"]);
    folder.run("solve .").fails(&["directory"]);
    assert_eq!(folder.list(""), ["in.txt"]);
}

#[test]
fn grade_prints_a_row_for_each_puzzle() {
    let run = Folder::new().pipe("grade -", [GRID, UNIQUE, TWO].join("\n")).exits(1);
    assert_eq!(
        run.out,
        format!(
            "puzzle,clues,difficulty,rating\n{GRID},81,easy,0\n{UNIQUE},77,easy,1\n{TWO},77,,\n"
        )
    );
    assert!(run.err.contains("input:3: multiple solutions"));
}

#[test]
fn a_puzzle_can_be_typed_as_the_argument() {
    let folder = Folder::new();
    assert_eq!(folder.ok(&format!("solve {UNIQUE}")), format!("{GRID}\n"));
    folder.ok(&format!("verify {UNIQUE}"));
    folder.run(&format!("grade {}", &UNIQUE[1..])).fails(&["the argument:1: 80 cells"]);
    folder.write(UNIQUE, NONE);
    assert_eq!(folder.run(&format!("solve {UNIQUE}")).out, "none\n");
}

#[test]
fn each_puzzle_is_answered_while_the_input_stays_open() {
    let block = String::from_iter((0..9).map(|row| UNIQUE[9 * row..][..9].to_owned() + "\n"));
    let questions = [format!("{UNIQUE}\n"), format!("{{\"puzzle\":\"{UNIQUE}\"}}\n"), block];
    for (flag, answer) in [("-q", GRID), ("--count", "1")] {
        let mut command = Command::new(SUDOKU);
        let mut child = command
            .args(["solve", "-", flag])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, answers) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(output).lines().try_for_each(|it| sender.send(it.unwrap()))
        });
        for question in questions.iter().cycle().take(30) {
            input.write_all(question.as_bytes()).unwrap();
            assert_eq!(answers.recv_timeout(Duration::from_secs(60)).unwrap(), answer);
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn an_input_is_known_as_the_output_however_it_was_opened() {
    let folder = Folder::new();
    folder.write("in.txt", mixed());
    let input = std::fs::File::open(folder.path("in.txt")).unwrap();
    let mut command = Command::new(SUDOKU);
    let output = command
        .args(["solve", "-", "-o", "in.txt"])
        .current_dir(folder.path(""))
        .stdin(input)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), folder.read("in.txt")), (Some(1), mixed()));

    folder.write("other.txt", mixed());
    folder.run("solve in.txt -o other.txt").exits(1);
    assert!(folder.read("other.txt").starts_with(GRID));
}

#[test]
fn every_command_that_reads_takes_the_names_of_columns() {
    let folder = Folder::new();
    folder.write("usual.csv", format!("puzzle,solution\n{UNIQUE},{GRID}\n"));
    folder.write("odd.csv", format!("puzzle,b,solution,a\n{NONE},{GRID},{TWO},{UNIQUE}\n"));
    folder.write("answers", GRID);
    let commands = [
        "solve _",
        "-s _ -o -",
        "grade _",
        "explain _",
        "convert _",
        "verify _",
        "score _ answers",
    ];
    for command in commands {
        let named = |puzzle| {
            let command = command.replace('_', "odd.csv");
            folder.run(&format!("{command} --puzzle-column {puzzle} --solution-column b"))
        };
        assert_eq!(named("a").exits(0).out, folder.ok(&command.replace('_', "usual.csv")));
        named("c").fails(&["odd.csv", "\"c\""]);
    }
    folder.run("-c 1 --puzzle-column a").fails(&["--puzzle-column"]);
}
