use std::io::{Cursor, Write};

use sudoku_gen::options::Symmetry;
use sudoku_gen::results::FaultKind;
use sudoku_gen::{
    Checks, Difficulty, Error, Field, Format, Grids, Layout, Output, Parts, Puzzles, Reader, Run,
    Verifier, Workers, Writer,
};

use crate::{TEXT_FORMATS, clash, convert, samples, written};

#[test]
fn written_records_read_back_on_another_thread() {
    let pairs = samples(300);
    let parquet = cfg!(feature = "parquet").then_some(Format::Parquet);
    for format in TEXT_FORMATS.into_iter().chain([Format::Npy]).chain(parquet) {
        let layout = Layout::new(format).columns([Field::Puzzle, Field::Solution]);
        let bytes = written(layout, |writer| convert(pairs.clone(), writer));
        let reader = Reader::new("set", Cursor::new(bytes));
        let records =
            std::thread::spawn(|| Vec::from_iter(reader.map(Result::unwrap))).join().unwrap();
        let has_both = format.is_table() || format == Format::Npy;
        let expected =
            pairs.iter().map(|&(puzzle, grid)| (puzzle, has_both.then_some(grid.into())));
        assert!(records.iter().map(|it| (it.puzzle, it.solution)).eq(expected), "{format}");
    }
}

#[test]
fn a_reader_gives_the_records_before_the_damage_then_one_error() {
    let puzzle = samples(1)[0].0;
    let text = format!("{puzzle}\n{puzzle}1\n{puzzle}\n");
    let [Ok(first), Err(error)] = &Vec::from_iter(Reader::new("set", Cursor::new(text)))[..] else {
        panic!("expected a record and an error");
    };
    assert_eq!((first.puzzle, first.line), (puzzle, 1));
    assert_eq!(
        (&*error.file, error.line, &*error.cause),
        ("set", Some(2), "82 cells instead of 81")
    );
}

#[test]
fn an_array_of_pairs_leaves_out_a_puzzle_with_no_solution_and_says_so() {
    let (layout, mut notes) =
        (Layout::new(Format::Npy).columns([Field::Puzzle, Field::Solution]), vec![]);
    let ((puzzle, grid), mut out) = (samples(1)[0], vec![]);
    let workers = Workers::new(1);
    let writer =
        Writer::new(&mut out, layout, &workers).watch_notes(|note| notes.push(note.to_string()));
    let done = convert(vec![clash(), puzzle], writer).unwrap();
    assert_eq!((done.read, done.faults, done.bytes), (2, 1, out.len() as u64));
    assert_eq!(out[128..], [*puzzle.cells(), *grid.cells()].concat());
    assert_eq!(notes, ["records:1: none: no solution, so it is left out"]);
}

#[test]
fn grids_take_any_columns_and_a_layout_that_shows_nothing_is_refused() {
    let (grids, columns) = (Grids::new(1), [Field::Index, Field::Clues, Field::Rating]);
    let run = Run::new(&grids, 9..11).unwrap();
    let csv = written(Layout::new(Format::Csv).columns(columns), |writer| run.write(writer));
    assert_eq!(csv, b"index,clues,rating\n9,81,0\n10,81,0\n");

    let far = Run::new(&grids.uniform(true), 1 << 64..(1 << 64) + 1).unwrap();
    for (format, run) in [(Format::Npy, run), (Format::Csv, far)] {
        let workers = Workers::new(1);
        let outcome =
            run.write(Writer::new(vec![], Layout::new(format).columns(columns), &workers));
        assert!(matches!(outcome, Err(Error::Impossible(_))));
    }
}

#[test]
fn outputs_are_independent_and_one_path_has_one_writer() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b] = ["a", "b"].map(|name| folder.path().join(name));
    let (mut kept, dropped) = (Output::create(&a).unwrap(), Output::create(&b).unwrap());
    assert!(Output::create(&a).unwrap_err().to_string().ends_with("another run is writing it"));
    drop(dropped);
    kept.write_all(b"new").unwrap();
    kept.commit().unwrap();
    assert_eq!(
        (std::fs::read(&a).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"new".into(), 1)
    );
}

#[test]
fn a_run_survives_json_and_a_damaged_one_is_refused() -> Result<(), Error> {
    let puzzles = Puzzles::new(u64::MAX).clues(28..=33)?.symmetry(Symmetry::Rotate90)?;
    let run = Run::puzzles(&puzzles.difficulties([Difficulty::Easy]).first_digit(Some(3))?, 5..8)?;
    let json = serde_json::to_string(&run).unwrap();
    let again: Run = serde_json::from_str(&json).unwrap();
    let [before, after] = [&run, &again].map(|run| written(Format::Csv, |it| run.write(it)));
    assert_eq!(before, after);
    for (good, bad) in
        [("28,", "2,"), ("\"3\"", "\"0\""), (":5,", ":\"1e30\","), ("puzzles", "mazes")]
    {
        assert!(serde_json::from_str::<Run>(&json.replace(good, bad)).is_err(), "{bad}");
    }
    Ok(())
}

#[test]
fn a_report_names_the_part_that_is_missing() -> Result<(), Error> {
    let (folder, workers) = (tempfile::tempdir()?, Workers::new(2));
    let run = Run::puzzles(&Puzzles::new(1), 0..30)?;
    let parts = Parts::create(&folder, &run, Format::Csv, 3)?;
    assert!(Parts::create(&folder, &run, Format::Jsonl, 3).is_err());
    for part in [1, 3] {
        parts.write_part(part, &workers)?;
    }
    let mut verifier = Verifier::new(Checks::default(), &workers);
    verifier.add_folder(&folder)?;
    let report = verifier.finish()?;
    let [fault] = &report.faults[..] else { panic!("{report}") };
    assert_eq!((report.records, fault.kind, &*fault.reason), (20, FaultKind::BadPart, "missing"));
    assert_eq!(fault.file, parts.path(2).display().to_string());
    Ok(())
}

#[test]
fn splits_are_never_read_or_written_as_one() -> Result<(), sudoku_gen::Error> {
    use sudoku_gen::{Grids, Parts, Reader, Run};

    let scratch = tempfile::tempdir()?;
    let workers = Workers::default();
    let run = Run::new(&Grids::new(1), 0..5)?.splits([("train", 3), ("test", 2)])?;
    Parts::create(scratch.path(), &run, Format::Line, 1)?.write(&workers)?;
    assert!(run.write(Writer::new(vec![], Format::Line, &workers)).is_err());
    assert!(run.part(1, 2).is_err());

    let errors = Vec::from_iter(Reader::open(scratch.path())?.map(Result::unwrap_err));
    assert!(errors.len() == 1 && errors[0].cause.contains("2 splits"));
    assert!(Reader::open(scratch.path())?.boards().map(Result::unwrap_err).eq(errors));

    let positions = run.split("test").unwrap().positions();
    let uniform = positions.map(|at| Grids::new(1).uniform(true).get(at).unwrap().into());
    assert!(
        Reader::open(scratch.path().join("test"))?.map(|record| record.unwrap().puzzle).eq::<Vec<
            sudoku_gen::Puzzle,
        >>(
            uniform.collect()
        )
    );
    Ok(())
}

#[test]
fn a_writer_refuses_a_wrong_solution_and_keeps_a_foreign_file_with_a_default_name() {
    let workers = Workers::new(2);
    let [(puzzle, right), (_, wrong)] = samples(2)[..] else { unreachable!() };
    let pairs = Layout::new(Format::Csv).columns([Field::Puzzle, Field::Solution]);
    let writer = Writer::new(std::io::sink(), pairs, &workers);
    let error = convert(vec![(puzzle, right), (puzzle, wrong)], writer).unwrap_err();
    assert!(error.to_string().starts_with("records:2: the given solution does not solve"));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("puzzles.csv");
    std::fs::write(&path, "mine").unwrap();
    let backups = [1, 2].map(|seed| {
        let mut output = Output::create(&path).unwrap().default_name(true);
        let target = output.target();
        let run = Run::puzzles(&Puzzles::new(seed), 0..2).unwrap();
        run.write(output.writer(Format::Csv, &workers)).unwrap();
        output.commit().unwrap();
        target.backup().map(|backup| std::fs::read_to_string(backup).unwrap())
    });
    assert_eq!(backups, [Some("mine".into()), None]);
}

#[test]
fn an_input_with_faults_is_never_replaced() -> Result<(), Error> {
    let (folder, workers) = (tempfile::tempdir()?, Workers::new(2));
    let path = folder.path().join("mine.txt");
    let text = format!("{}\n{}\n", samples(1)[0].0, clash());
    std::fs::write(&path, &text)?;
    let mut output = Output::create(&path)?;
    let tally =
        sudoku_gen::stream::solve(Reader::open(&path)?, output.writer(Format::Text, &workers))?;
    assert_eq!(tally.faults, 1);
    assert!(matches!(output.commit(), Err(Error::InputKept(_))));
    assert_eq!((std::fs::read_to_string(&path)?, folder.path().read_dir()?.count()), (text, 1));
    Ok(())
}
