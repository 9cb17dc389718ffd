use sudoku_gen::Puzzles;

use crate::{FORMATS, Folder, NONE, TWO, UNIQUE, json};

#[test]
fn every_format_reads_back_from_a_file_and_from_a_pipe() {
    let folder = Folder::new();
    for (command, count) in [("--seed 1", 40_000), ("puzzles --seed 1 --blank _", 300)] {
        let expected = folder
            .pipe("solve -", folder.ok(&format!("{command} -c {count} --format line -o -")))
            .exits(0)
            .out;
        for format in FORMATS {
            folder
                .ok(&format!("{command} -c {count} --format {format} --line-ending crlf -o data"));
            folder.ok(&format!("verify data --count {count}"));
            let bytes = std::fs::read(folder.path("data")).unwrap();
            assert!(folder.pipe("solve -", &bytes).exits(0).out == expected, "{command} {format}");
            folder.pipe("verify -", &bytes[..bytes.len() - 75]).fails(&["standard input:"]);
        }
    }
}

#[test]
fn the_extension_picks_the_format_unless_the_flag_does() {
    let folder = Folder::new();
    let cases: [(&str, &str, &[u8]); 5] = [
        ("a.csv", "-q", b"solution\n4"),
        ("a.JSONL", "-q", b"{\"solution\":\"4"),
        ("a.npy", "-q", b"\x93NUMPY"),
        ("a.dat", "-q", b"4 "),
        ("b.csv", "--format pretty", b"+-------+"),
    ];
    for (name, flags, start) in cases {
        folder.ok(&format!("-c 2 -o {name} {flags}"));
        assert!(std::fs::read(folder.path(name)).unwrap().starts_with(start), "{name}");
    }
    folder.ok("-c 2 --format npy");
    assert!(folder.path("sudoku.npy").exists());
    folder.ok("puzzles -c 2 --seed 1 -o a.sdm");
    assert_eq!(folder.read("a.sdm"), folder.ok("puzzles -c 2 --seed 1 --format line -o -"));
}

#[test]
fn columns_are_chosen_ordered_and_renamed() {
    let folder = Folder::new();
    let (puzzle, solution) = Puzzles::new(1).get(5).unwrap();
    let (zeros, rating) = (puzzle.to_string().replace('.', "0"), puzzle.grade().unwrap().rating());
    let table =
        |flags: &str| folder.ok(&format!("puzzles -c 1 --skip 5 --seed 1 -o - --columns {flags}"));
    assert_eq!(
        table("quizzes=puzzle,solutions=solution --blank 0"),
        format!("quizzes,solutions\n{zeros},{solution}\n")
    );
    assert_eq!(
        table("source,question=puzzle,answer=solution,rating"),
        format!("source,question,answer,rating\nsudoku-gen,{puzzle},{solution},{rating}\n")
    );
    assert_eq!(table("a\"b=index,c\nd=rating"), format!("\"a\"\"b\",\"c\nd\"\n5,{rating}\n"));
    assert_eq!(json(&table("a\"\\\n=index --format jsonl"))["a\"\\\n"], 5);
}

#[test]
fn tables_with_any_names_read_back() {
    let folder = Folder::new();
    for format in FORMATS.iter().filter(|format| ["csv", "jsonl", "parquet"].contains(format)) {
        for columns in [
            "b=solution,index,a=puzzle",
            "x\"y=puzzle,solution",
            "puzzle,two\nlines=solution,clues",
            "solution",
        ] {
            folder.ok(&format!("puzzles -c 9 --format {format} -o data --columns {columns}"));
            let report = json(&folder.ok("verify data --json"));
            assert_eq!(
                [&report["records"], &report["grids"]],
                [9, if columns == "solution" { 9 } else { 0 }]
            );
        }
    }
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_bytes_do_not_depend_on_the_threads() {
    let folder = Folder::new();
    for command in ["-c 70k", "puzzles -c 9k --clues 50"] {
        let [one, many] = [1, 7].map(|threads| {
            folder.ok(&format!("{command} --seed 1 -t {threads} -o a.parquet"));
            std::fs::read(folder.path("a.parquet")).unwrap()
        });
        assert!(one == many);
    }
}

#[test]
fn puzzles_solve_and_grade_have_the_same_columns() {
    let folder = Folder::new();
    let columns = "--columns index,source,q=puzzle,solution,clues,difficulty,rating,remark";
    let made = folder.ok(&format!("puzzles -c 400 --seed 1 -o - {columns}"));
    for command in ["solve", "solve --all", "grade"] {
        assert!(folder.pipe(&format!("{command} - {columns}"), &made).exits(0).out == made);
    }
    let run =
        folder.pipe("solve - --columns index,rating", [TWO, UNIQUE, NONE].join("\n")).exits(1);
    assert_eq!(run.out, "index,rating\n0,\n1,1\n2,\n");
    assert!(run.err.contains("input:1: multiple") && run.err.contains("input:3: none"));
    folder.run("solve - --columns clues --format line").fails(&["--columns", "line"]);
}

#[cfg(feature = "parquet")]
#[test]
fn row_groups_of_answers_have_a_fixed_size() {
    use parquet::file::reader::{FileReader, SerializedFileReader};
    let folder = Folder::new();
    folder.ok("-c 20k");
    for command in ["solve", "solve --all", "grade"] {
        folder.ok(&format!("{command} sudoku.txt -o a.parquet"));
        let file =
            SerializedFileReader::new(std::fs::File::open(folder.path("a.parquet")).unwrap())
                .unwrap();
        assert!(
            file.metadata().row_groups().iter().map(|it| it.num_rows()).eq([8_192, 8_192, 3_616])
        );
    }
}
