//! `sudoku verify FILE...`, where a folder stands for its parts.

use std::cell::LazyCell;
use std::path::Path;

use anyhow::{Context, Result};
use sudoku_gen::internal::{
    Cancel, Cells, Checks, Chunk, Encoder, Fault, Field, Input, Layout, Record, Sequence, Verifier,
    Workers,
};
use sudoku_gen::{Error, Format};

use super::open_input;
use crate::Outcome;
use crate::args::VerifyArgs;
use crate::manifest::{Manifest, part_names};
use crate::output::Target;
use crate::progress::Progress;

pub fn run(args: &VerifyArgs) -> Result<Outcome> {
    let first_digit = args.first_digit.and_then(|corner| corner.0);
    let checks = Checks { up_to_symmetry: args.up_to_symmetry, first_digit, memory: args.memory };
    let workers = Workers::new(checks.affordable(Workers::count_for(args.work.threads)))?;
    let progress = Progress::new("records", args.work.quiet, None);
    args.count.inspect(|&count| progress.expect(count));

    // A mistyped name should not cost the time that the files before it take.
    for path in args.files.iter().filter(|path| path.as_os_str() != "-") {
        path.metadata().with_context(|| path.display().to_string())?;
    }
    let mut verifier = Verifier::new(&workers, checks);
    for path in &args.files {
        if path.as_os_str() != "-" && path.is_dir() {
            add_folder(&mut verifier, path, &progress)?;
        } else {
            verifier.add(open_input(path)?, |records| progress.advance(records.len() as u64))?;
        }
    }
    let found = verifier.records();
    if let Some(count) = args.count.filter(|&count| count != found.into()) {
        verifier.add_fault(
            Fault::WrongCount,
            "--count",
            format!("expected {count} records, found {found}"),
        );
    }
    let report = verifier.finish()?;
    drop(progress);

    let outcome = if report.is_clean() { Outcome::Clean } else { Outcome::Faults };
    let text = match (args.json, args.work.quiet && report.is_clean()) {
        (true, _) => serde_json::to_string(&report)? + "\n",
        (_, true) => String::new(),
        _ => format!("{report}\n"),
    };
    match Target::Stdout.put(text.as_bytes()) {
        // The verdict stands, even if nobody reads the report.
        Err(error) if !crate::is_closed_pipe(&error) => Err(error),
        _ => Ok(outcome),
    }
}

/// Checks every part as a file, and also that it is the part that the manifest describes.
fn add_folder(verifier: &mut Verifier<'_>, folder: &Path, progress: &Progress) -> Result<()> {
    let manifest = Manifest::read(folder)?.with_context(|| {
        format!(
            "{} is a directory without a manifest.json; name the files in it instead",
            folder.display()
        )
    })?;
    let (parts, sequence) = (manifest.parts()?, manifest.sequence()?);
    let names: Vec<_> = (1..=parts.count).map(|part| parts.name(part)).collect();
    let firsts = LazyCell::new(|| {
        (1..=parts.count)
            .map(|part| boards_at(&*sequence, parts.positions(part).start).ok())
            .collect::<Vec<_>>()
    });

    for (part, name) in (1..).zip(&names) {
        let (path, positions) = (folder.join(name), parts.positions(part));
        let expected = positions.end - positions.start;
        let reason = match add_part(verifier, &path, progress)? {
            Err(reason) => reason,
            Ok(Part { first, .. }) if !boards_at(&*sequence, positions.start)?.contains(&first) => {
                match firsts
                    .iter()
                    .position(|boards| boards.is_some_and(|boards| boards.contains(&first)))
                {
                    Some(other) => format!("swapped: it holds the records of {}", names[other]),
                    None => "it does not start with the record that the manifest gives".into(),
                }
            }
            Ok(Part { count, .. }) if count != expected => {
                format!(
                    "{}: {count} records instead of {expected}",
                    if count < expected { "short" } else { "long" }
                )
            }
            Ok(Part { last, .. }) if !boards_at(&*sequence, positions.end - 1)?.contains(&last) => {
                "it does not end with the record that the manifest gives".into()
            }
            Ok(_) => continue,
        };
        verifier.add_fault(Fault::BadPart, &path.display().to_string(), reason);
    }
    for stray in part_names(folder)?.iter().filter(|name| names.binary_search(name).is_err()) {
        verifier.add_fault(
            Fault::BadPart,
            &folder.join(stray).display().to_string(),
            "not a part of this run".into(),
        );
    }
    Ok(())
}

struct Part {
    count: u128,
    first: Cells,
    last: Cells,
}

/// A part that cannot be read is a fault of the folder, not trouble: the inner error says why.
fn add_part(
    verifier: &mut Verifier<'_>,
    path: &Path,
    progress: &Progress,
) -> Result<Result<Part, String>> {
    if !path.exists() {
        return Ok(Err("missing".into()));
    }
    let mut part = Part { count: 0, first: [0; 81], last: [0; 81] };
    let watch = |records: &[Record]| {
        if let (Some(first), Some(last)) = (records.first(), records.last()) {
            part.first = if part.count == 0 { first.cells } else { part.first };
            part.last = last.cells;
        }
        part.count += records.len() as u128;
        progress.advance(records.len() as u64);
    };
    match verifier.add(Input::open(path)?, watch) {
        Ok(()) => Ok(Ok(part)),
        Err(Error::Invalid(cause)) => Ok(Err(format!("short or damaged ({cause})"))),
        Err(other) => Err(other.into()),
    }
}

/// The puzzle and the solution at a position, made again. A file may hold either.
fn boards_at(sequence: &dyn Sequence, position: u128) -> Result<[Cells; 2]> {
    let encoder = Encoder::new(Layout::new(Format::Npy, &[Field::Puzzle, Field::Solution]))?;
    let (positions, mut chunk) = (position..position + 1, Chunk::default());
    sequence.check(&positions)?;
    sequence.encode(positions, &encoder, &mut chunk, &Cancel::default())?;
    Ok(chunk.bytes.as_chunks().0.try_into()?)
}
