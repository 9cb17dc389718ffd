use crate::Folder;

#[test]
fn a_bad_argument_names_the_flag_and_touches_no_file() {
    let folder = Folder::new();
    folder.write("sudoku.txt", "old");
    let cases: [(&str, &[&str]); _] = [
        ("-c abc", &["--count", "whole number"]),
        ("-c 0", &["--count", "from 1"]),
        ("-c -100", &["--count", "from 1"]),
        ("-c 1.5", &["--count", "whole number"]),
        ("-c", &["--count", "whole number"]),
        ("-c -c 1", &["--count", "whole number"]),
        ("-abc 1", &["'-a'", "--count", "whole number"]),
        ("--seed 1", &["--count"]),
        ("-c 1e99", &["--count", "too large"]),
        ("-c 105345515521", &["--count", "105345515520"]),
        ("-c 2 --skip 105345515519", &["--skip", "capacity"]),
        ("-c 1 --threads 0", &["--threads", "from 1"]),
        ("-c 1 --seed 18446744073709551616", &["--seed", "too large"]),
        ("-c 1 --first-digit 0", &["--first-digit", "1 to 9"]),
        ("-c 1 --first-digit 1 --student-id 12", &["--first-digit", "--student-id"]),
        ("-c 1 -q --json", &["--quiet", "--json"]),
        ("-c 1 -s sudoku.txt", &["--count", "--solve"]),
        ("-c 1 --format xml", &["--format", "text, line"]),
        ("-c 1 -o a.txt.xz --format text", &["a.txt.xz", "use .gz"]),
        ("-c 1 -o a.npy.gz", &["npy cannot be compressed"]),
        ("-c 1 -o a.yaml.gz", &["a.yaml.gz", ".json"]),
        ("-c 1 -o a.gz --compression zstd", &["zstd", "a.gz"]),
        ("puzzles -c 1 --columns solved", &["only scores", "solved"]),
        ("-c 1 -o a.XLSX", &["a.XLSX", ".csv"]),
        ("puzzles -c 1 -o book.pdf", &["book.pdf", "not supported"]),
        ("puzzles -c 1 -o a.sdk", &["a.sdk", ".txt"]),
        ("puzzles -c 1 --clues 16", &["--clues", "17"]),
        ("puzzles -c 1 --clues 30 --symmetry rotate90", &["--clues", "rotate90"]),
        ("puzzles -c 1 --columns a=clues,a=puzzle", &["two columns"]),
        ("puzzles -c 1 --columns =1+1=puzzle", &["formula"]),
        ("puzzles -c 1 --columns puzzle,se -o a.npy", &["--columns", "npy"]),
        ("puzzles -c 1 --board row", &["--board", "did you mean rows?"]),
        ("puzzles -c 1 --board rows -o a.txt", &["rows", "csv", "not text"]),
        ("puzzles -c 1 --no-header -o a.json", &["header", "not json"]),
        ("puzzles -c 1 --title Mine", &["title", "not csv"]),
        ("puzzles -c 1 --prompt Solve", &["prompt", "{puzzle}"]),
        ("puzzles -c 1 --prompt {puzzle} --columns puzzle", &["prompt", "columns"]),
        ("puzzles -c 1 --prompt {puzzle} -o a.npy", &["prompts", "not npy"]),
        ("puzzles -c 1 --columns completion --symbols ABCDEFGHI", &["completion", "symbols"]),
    ];
    for (line, words) in cases {
        folder.run(line).fails(words);
        assert_eq!(
            (folder.list(""), folder.read("sudoku.txt")),
            (vec!["sudoku.txt".into()], "old".into())
        );
    }
}

#[test]
fn no_arguments_give_help_with_examples() {
    Folder::new().run("").fails(&["Usage:", "Examples:", "sudoku -c 1000000 --threads 8"]);
}

#[test]
fn completions_and_the_manual_cover_the_commands() {
    let folder = Folder::new();
    for line in
        ["completions bash", "completions zsh", "completions fish", "completions powershell", "man"]
    {
        let text = folder.ok(line).replace("\\-", "-");
        assert!(
            ["student-id", "up-to-symmetry", "unrank"].iter().all(|word| text.contains(word)),
            "{line}"
        );
    }
}

#[test]
fn short_help_fits_a_screen_and_long_help_has_the_rest() {
    let folder = Folder::new();
    for command in "puzzles solve grade explain stats convert score verify rank unrank".split(' ') {
        let help = folder.ok(&format!("{command} -h"));
        assert!(help.lines().count() < 24 && help.lines().all(|it| it.len() <= 80), "{help}");
        assert!(folder.ok("-h").contains(command));
        assert!(folder.ok("--help").contains(help.lines().next().unwrap()), "{help}");
        let long = folder.ok(&format!("{command} --help"));
        assert!(long.contains("\nOutput:\n") != (command == "verify"), "{long}");
        assert!(long.contains("\nRunning:\n"), "{long}");
    }
    let help = folder.ok("-h");
    assert!(help.lines().count() < 24 && help.lines().all(|it| it.len() <= 80), "{help}");
    assert!(!help.contains("--student-id") && folder.ok("--help").contains("--student-id"));
}

#[test]
fn the_long_help_starts_with_the_main_job() {
    let help = Folder::new().ok("--help");
    let words = [
        "--count <N>",
        "--threads <T>",
        "--output <PATH>",
        "--student-id <ID>",
        "\nRecords:",
        "\nCommands:",
    ];
    assert!(words.map(|word| help.find(word).unwrap()).is_sorted(), "{help}");
}

#[test]
fn a_slip_gets_a_suggestion() {
    let folder = Folder::new();
    folder.run("-c 3 --clues 30").fails(&["'sudoku puzzles'"]);
    folder.run("-c 3 --difficulty=hard").fails(&["'sudoku puzzles'"]);
    folder.run("puzzles -c 3 --difficulty hrad").fails(&["did you mean hard?"]);
    folder.run("puzzles -c 3 --technique xwing").fails(&["did you mean x-wing?"]);
    assert!(!folder.run("puzzles -c 3 --difficulty brutal").exits(2).err.contains("did you mean"));

    folder.run("puzzles -c 3 -o a.parqet").fails(&["use .parquet", "--format"]);
    folder.run("-c 3 -o a.cvs.gz").fails(&["use .csv", "--format"]);
    assert!(folder.list("").is_empty());
    for name in ["a.parqet --format csv", "a.dat", "a.csv.gz", "a.htm", "a"] {
        folder.ok(&format!("puzzles -c 3 -o {name}"));
    }
}
