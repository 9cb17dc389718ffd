//! `manifest.json`: what a folder of parts holds. It is a stored format.

use std::fs;
use std::io::{ErrorKind, Write};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use sudoku_gen::internal::{Layout, Options, Sequence, origin};
use sudoku_gen::{Difficulty, Format, Grid, Grids, Puzzles};

use crate::args::Corner;
use crate::output::{extension_of, sync_folder};

const NAME: &str = "manifest.json";
const FORMAT_VERSION: u64 = 1;

/// The parts of a run.
#[derive(Clone)]
pub struct Parts {
    pub count: u32,
    positions: Range<u128>,
    format: Format,
}

impl Parts {
    pub fn new(count: u32, positions: Range<u128>, format: Format) -> Self {
        Self { count, positions, format }
    }

    /// The positions in a part, counted from 1. Sizes differ by at most one.
    pub fn positions(&self, part: u32) -> Range<u128> {
        let Range { start, end } = self.positions;
        let bound = |part: u32| start + (end - start) * u128::from(part) / u128::from(self.count);
        bound(part - 1)..bound(part)
    }

    pub fn name(&self, part: u32) -> String {
        format!("part-{part:05}.{}", extension_of(self.format))
    }
}

/// The names in a folder that look like those of parts.
pub fn part_names(folder: &Path) -> Result<Vec<String>> {
    let mut names = vec![];
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name
            .strip_prefix("part-")
            .is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
        {
            names.push(name);
        }
    }
    names.sort_unstable();
    Ok(names)
}

pub struct Manifest(Options);

impl Manifest {
    pub fn new(sequence: &dyn Sequence, parts: &Parts, layout: &Layout) -> Self {
        let mut options = origin(sequence, &parts.positions);
        let columns =
            layout.columns.iter().map(|column| format!("{}={}", column.name, column.field.name()));
        let entries: [(&str, Value); 6] = [
            ("format_version", FORMAT_VERSION.into()),
            ("parts", parts.count.into()),
            ("format", layout.format.to_string().into()),
            ("line_ending", if layout.crlf { "crlf" } else { "lf" }.into()),
            ("blank", char::from(layout.blank).to_string().into()),
            ("columns", columns.collect()),
        ];
        options.extend(entries.map(|(name, value)| (name.into(), value)));
        Self(options)
    }

    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(NAME);
        let read = || {
            let manifest = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                bytes => Self(serde_json::from_slice(&bytes?)?),
            };
            let version = manifest.number("format_version")?;
            ensure!(
                version == FORMAT_VERSION.into(),
                "it has format version {version}, which needs a later release"
            );
            manifest.parts()?;
            manifest.sequence()?;
            Ok(Some(manifest))
        };
        read().with_context(|| format!("cannot use {}", path.display()))
    }

    /// Puts the manifest in place whole, unless there is one. Of many runs, one succeeds.
    pub fn publish(&self, folder: &Path) -> Result<()> {
        let publish = || {
            let create = |path: &Path| fs::File::create_new(path);
            let mut file = tempfile::Builder::new().prefix(".manifest").make_in(folder, create)?;
            writeln!(file, "{}", serde_json::to_string_pretty(&self.0)?)?;
            file.as_file().sync_all()?;
            match file.persist_noclobber(folder.join(NAME)) {
                Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
                    Err(failure.error)
                }
                _ => sync_folder(folder),
            }
        };
        publish().with_context(|| format!("cannot write {}", folder.join(NAME).display()))
    }

    /// Refuses a request that is not the one that this manifest records.
    pub fn check(&self, wanted: &Self, folder: &Path) -> Result<()> {
        let difference = |(name, value): (&String, &Value)| {
            let there = self.0.get(name).unwrap_or(&Value::Null);
            (there != value)
                .then(|| format!("{} is {there} there, but {value} here", name.replace('_', "-")))
        };
        let differences: Vec<_> = wanted.0.iter().filter_map(difference).collect();
        ensure!(
            differences.is_empty(),
            "{} holds another run: {}; repeat its options, or use a new folder",
            folder.display(),
            differences.join("; ")
        );
        Ok(())
    }

    pub fn seed(&self) -> Result<u64> {
        Ok(self.number("seed")?.try_into()?)
    }

    pub fn parts(&self) -> Result<Parts> {
        let [skip, count, parts] = ["skip", "count", "parts"].map(|name| self.number(name));
        let (skip, count, parts) = (skip?, count?, parts?);
        ensure!(skip.saturating_add(count) <= Grid::COUNT, "its skip and count are too large");
        ensure!((1..=count.min(99_999)).contains(&parts), "its number of parts is out of range");
        Ok(Parts::new(parts as u32, skip..skip + count, self.get::<String>("format")?.parse()?))
    }

    pub fn sequence(&self) -> Result<Box<dyn Sequence>> {
        let Corner(digit) =
            self.get::<String>("first_digit")?.parse().map_err(anyhow::Error::msg)?;
        match &*self.get::<String>("kind")? {
            "grids" => Ok(Box::new(
                Grids::new(self.seed()?).first_digit(digit)?.uniform(self.get("uniform")?),
            )),
            "puzzles" => {
                let names = self.get::<Vec<String>>("difficulty")?;
                let difficulties: Vec<Difficulty> =
                    names.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
                let puzzles =
                    Puzzles::new(self.seed()?).first_digit(digit)?.difficulties(difficulties);
                let puzzles = puzzles.symmetry(self.get::<String>("symmetry")?.parse()?)?;
                Ok(Box::new(match self.get::<Option<[usize; 2]>>("clues")? {
                    Some([least, most]) => puzzles.clues(least..=most)?,
                    None => puzzles,
                }))
            }
            other => bail!("its kind {other:?} is unknown"),
        }
    }

    fn get<T: serde::de::DeserializeOwned>(&self, name: &str) -> Result<T> {
        let value = self.0.get(name).with_context(|| format!("it has no {name}"))?;
        T::deserialize(value).with_context(|| format!("its {name} is damaged"))
    }

    /// A number beyond 64 bits is stored as a string.
    fn number(&self, name: &str) -> Result<u128> {
        match self.get::<String>(name) {
            Ok(digits) => digits.parse().with_context(|| format!("its {name} is damaged")),
            Err(_) => self.get::<u64>(name).map(u128::from),
        }
    }
}
