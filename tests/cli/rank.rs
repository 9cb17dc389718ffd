use crate::{Folder, GRID, UNIQUE};

#[test]
fn rank_and_unrank_undo_each_other() {
    let folder = Folder::new();
    let grids = folder.ok("-c 10k --first-digit any --format line -o -");
    let ranks = folder.pipe("rank -", &grids).exits(0).out;
    assert!(
        folder
            .pipe("unrank -", format!("\u{feff}# ranks\n\n{ranks}").replace('\n', "\r\n"))
            .exits(0)
            .out
            == grids
    );
    let ends = folder.ok("unrank 0 6,670,903,752,021,072,936,959");
    assert_eq!(folder.pipe("rank -", ends).out, "0\n6670903752021072936959\n");
}

#[test]
fn a_bad_rank_or_grid_is_named_with_its_line() {
    let folder = Folder::new();
    for (text, cause) in [
        ("6670903752021072936960", "out of range"),
        ("-1", "not a whole number"),
        ("4.3E+20", "not a whole number"),
    ] {
        assert_eq!(folder.run(&format!("unrank 1 {text}")).fails(&["argument 2", cause]).out, "");
        assert_eq!(
            folder
                .pipe("unrank -", format!("1\n{text}\n2\n"))
                .fails(&["input:2:", cause])
                .out
                .len(),
            82
        );
    }
    folder.run("unrank -").fails(&["no ranks"]);
    let clash = GRID.replacen('2', "1", 1);
    for (text, cause) in
        [(UNIQUE, "input:2: unfinished grid"), (&clash, "input:2: digit 1 twice in row 1")]
    {
        assert_eq!(
            folder
                .pipe("rank -", format!("{GRID}\n{text}\n{GRID}\n"))
                .fails(&[cause])
                .out
                .lines()
                .count(),
            1
        );
    }
}
