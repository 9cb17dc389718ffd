use std::io::sink;
use std::sync::mpsc::channel;

use sudoku_gen::{
    Board, Checks, Error, Format, Grid, Grids, Output, Puzzle, Puzzles, Run, Verifier, Workers,
    Writer, batch,
};

use crate::samples;

/// Workers that cancel themselves at the first sign of progress.
fn impatient() -> Workers {
    let workers = Workers::new(2);
    workers.clone().on_progress(move |_| workers.cancel())
}

#[test]
fn cancelling_ends_endless_work_and_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old");
    std::fs::write(&path, "old").unwrap();
    let run = Run::puzzles(&Puzzles::new(1), 0..1_000_000).unwrap();
    let endless = || vec![Board::from(Grid::default()), Puzzle::default().into()];
    let outcomes = [
        run.save(Output::create(&path).unwrap(), Format::Csv, &impatient()).map(drop),
        batch::count_solutions(&endless(), u64::MAX, &impatient()).map(drop),
        sudoku_gen::stream::count_solutions(
            endless(),
            u64::MAX,
            Writer::new(sink(), Format::Line, &impatient()),
        )
        .map(drop),
        sudoku_gen::stream::list_solutions(
            endless(),
            u64::MAX,
            Writer::new(sink(), Format::Line, &impatient()),
        )
        .map(drop),
        Verifier::new(Checks::default(), &impatient()).add(vec![Grid::default(); 50_000]),
    ];
    assert!(outcomes.iter().all(|it| matches!(it, Err(Error::Cancelled))), "{outcomes:?}");
    assert_eq!(
        (std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"old".into(), 1)
    );
}

#[test]
fn progress_rises_to_the_total_on_the_calling_thread_in_each_call() {
    let ((sender, reports), caller) = (channel(), std::thread::current().id());
    let workers = Workers::new(2).on_progress(move |progress| {
        assert_eq!(std::thread::current().id(), caller);
        sender.send(progress).unwrap();
    });
    let run = Run::new(&Grids::new(1), 5..20_005).unwrap();
    for _ in 0..2 {
        run.write(Writer::new(sink(), Format::Text, &workers)).unwrap();
        let reports: Vec<_> = reports.try_iter().collect();
        assert!(reports.len() > 5 && reports.is_sorted_by(|a, b| a.done < b.done));
        assert!(reports.iter().all(|progress| progress.total == Some(20_000)));
        assert_eq!(reports.last().unwrap().done, 20_000);
    }
}

#[test]
fn nothing_starts_rayons_global_pool() {
    let (workers, sparse) = (Workers::new(2), || vec![Puzzle::default()]);
    assert_eq!(Puzzle::default().count_solutions(5_000), 5_000);
    batch::count_solutions(&[Puzzle::default().into()], 5_000, &workers).unwrap();
    sudoku_gen::stream::list_solutions(
        sparse(),
        5_000,
        Writer::new(sink(), Format::Line, &workers),
    )
    .unwrap();
    sudoku_gen::stream::count_solutions(
        sparse(),
        5_000,
        Writer::new(sink(), Format::Line, &workers),
    )
    .unwrap();
    let mut verifier = Verifier::new(Checks::default(), &workers);
    verifier.add(samples(10)).unwrap();
    assert!(verifier.finish().unwrap().is_clean());
    rayon::ThreadPoolBuilder::new().build_global().unwrap();
}

#[cfg(feature = "parquet")]
#[test]
fn within_a_row_group_progress_shows_and_the_first_failure_wins() {
    // With so little effort, the search often gives up.
    let puzzles = Puzzles::new(1).clues(24..=50).unwrap().search(true).effort(0.00003).unwrap();
    let puzzles = puzzles.difficulties([sudoku_gen::Difficulty::Medium]);
    let first_failure = puzzles.iter().position(|record| record.is_err()).unwrap();
    for threads in [1, 6] {
        let outcome = Run::new(&puzzles, 0..500)
            .unwrap()
            .write(Writer::new(sink(), Format::Parquet, &Workers::new(threads)))
            .map(drop);
        assert!(
            outcome.unwrap_err().to_string().contains(&format!("at position {first_failure},"))
        );
    }

    let (sender, reports) = channel();
    let workers = Workers::new(2).on_progress(move |progress| sender.send(progress.done).unwrap());
    let run = Run::puzzles(&Puzzles::new(1), 0..500).unwrap();
    run.write(Writer::new(sink(), Format::Parquet, &workers)).unwrap();
    assert!(reports.try_iter().filter(|&done| done < 500).count() > 5);
}
