//! `--parts` and `--part`: one run in many files, which any number of processes can fill.
//!
//! A part appears only when it is complete and flushed, so the folder is the only state.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use sudoku_gen::internal::Encoder;

use super::generate::{Job, Request};
use crate::manifest::{Manifest, Parts, part_names};
use crate::output::{Busy, IfBusy, Target, check_room};

pub fn write<'a>(
    request: &'a Request<'_>,
    count: u32,
    seed: u64,
    target: &Target,
) -> Result<Job<'a>> {
    let args = request.args;
    ensure!(
        u128::from(count) <= request.count,
        "--parts {count} is more than --count {}",
        request.count
    );
    if let Some(part) = args.part.filter(|&part| part > count) {
        bail!("--part takes 1 to {count}, the number of parts, not {part}");
    }
    let parts = Parts::new(count, request.positions(), request.layout.format);
    let Some(folder) = target.path() else {
        let part = args
            .part
            .context("only one part can go to standard output; add --part, or give -o a folder")?;
        ensure!(
            args.seed.is_some(),
            "--part needs --seed, so that all parts come from one sequence"
        );
        return request.write_one(seed, parts.positions(part), target);
    };

    let encoder = Encoder::new(request.layout.clone())?;
    let seed = join(request, &parts, seed, folder)?;
    let wanted = args.part.map_or(1..=count, |part| part..=part);
    let missing = missing_parts(wanted.clone(), &parts, &encoder, folder)?;
    let mut job = request.start(seed, target)?;
    let is_quiet = args.output.work.quiet || args.json;
    if !is_quiet && missing.len() < wanted.clone().count() {
        let (all, left) = (wanted.count(), missing.len());
        job.progress.note(format_args!(
            "{} of {all} parts are already in {target}; making the {left} missing",
            all - left
        ));
    }
    job.progress.expect(missing.iter().map(|&part| records_in(&parts, part)).sum());

    let mut write_part = |part: u32, if_busy: IfBusy| {
        let path = folder.join(parts.name(part));
        let target = Target::new(&path);
        let file = job.open(parts.positions(part), &target, if_busy)?;
        // Another process may have finished it since the folder was looked at.
        if path.exists() { Ok(()) } else { job.write(file, true) }
    };
    let mut busy = vec![];
    for part in missing {
        match write_part(part, IfBusy::Fail) {
            Err(error) if error.is::<Busy>() && args.part.is_none() => busy.push(part),
            outcome => outcome?,
        }
    }
    // The processes that have these may yet die, so success is certain only after them.
    busy.into_iter().try_for_each(|part| write_part(part, IfBusy::Wait))?;
    Ok(job)
}

/// Starts the folder, or checks that it holds this same run. Returns the run's seed.
fn join(request: &Request<'_>, parts: &Parts, seed: u64, folder: &Path) -> Result<u64> {
    let describe =
        |seed| anyhow::Ok(Manifest::new(&*request.checked_sequence(seed)?, parts, &request.layout));
    let (args, name) = (request.args, folder.display());
    // One look, since another process may create the folder between two.
    let is_folder = fs::metadata(folder).ok().map(|found| found.is_dir());
    ensure!(
        is_folder != Some(false),
        "cannot write {name}: --parts needs a folder, and this is a file"
    );

    // Parts are listed first, because a manifest is always there before its parts are.
    let has_parts = is_folder.is_some() && !part_names(folder)?.is_empty();
    if Manifest::read(folder)?.is_none() {
        ensure!(!has_parts, "{name} has parts but no manifest.json; use a new folder");
        ensure!(
            args.part.is_none() || args.seed.is_some(),
            "--part needs --seed, or a folder that has a manifest.json"
        );
        let manifest = describe(seed)?;
        fs::create_dir_all(folder).with_context(|| format!("cannot create the folder {name}"))?;
        manifest.publish(folder)?;
    }
    let manifest =
        Manifest::read(folder)?.with_context(|| format!("the manifest of {name} was removed"))?;
    let seed = args.seed.map_or_else(|| manifest.seed(), Ok)?;
    manifest.check(&describe(seed)?, folder)?;
    Ok(seed)
}

fn missing_parts(
    wanted: impl Iterator<Item = u32>,
    parts: &Parts,
    encoder: &Encoder,
    folder: &Path,
) -> Result<Vec<u32>> {
    let (mut missing, mut total, mut largest) = (vec![], 0, 0);
    for part in wanted {
        let path = folder.join(parts.name(part));
        let (size, is_exact) = encoder.file_size(records_in(parts, part));
        match fs::metadata(&path).map(|file| u128::from(file.len())) {
            Ok(found) if found == 0 || found < size || (is_exact && found > size) => {
                bail!(
                    "{} has been damaged: its {found} bytes are not a whole part; remove it and run again",
                    path.display()
                )
            }
            Ok(_) => {}
            Err(_) => {
                missing.push(part);
                (total, largest) = (total + size, size.max(largest));
            }
        }
    }
    check_room(folder, total, largest)
        .with_context(|| format!("cannot write {}", folder.display()))?;
    Ok(missing)
}

fn records_in(parts: &Parts, part: u32) -> u128 {
    let positions = parts.positions(part);
    positions.end - positions.start
}
