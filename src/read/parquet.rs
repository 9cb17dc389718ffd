//! Parquet tables with boards in string columns, read a few pages at a time.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::basic::Type as Physical;
use parquet::column::reader::{ColumnReaderImpl, get_typed_column_reader};
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};

use super::fields::Named;
use super::{Damage, Record, Source};

pub struct Table {
    file: SerializedFileReader<File>,
    /// The numbers of the flat string columns.
    strings: Vec<usize>,
    named: Named,
    next_group: usize,
    columns: Vec<ColumnReaderImpl<ByteArrayType>>,
    rows: u64,
}

/// The `parquet` crate panics on some damaged files, and returns an error for others.
fn guarded<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Damage> {
    let outcome = catch_unwind(AssertUnwindSafe(read))
        .map_err(|_| Damage::of_file("damaged Parquet data"))?;
    outcome
        .map_err(|error| Damage::of_file(format!("damaged or unsupported Parquet data ({error})")))
}

impl Table {
    pub fn new(file: File) -> Result<Self, Damage> {
        let file = guarded(|| SerializedFileReader::new(file))?;
        let columns = file.metadata().file_metadata().schema_descr().columns();
        let strings: Vec<usize> = (0..columns.len())
            .filter(|&at| {
                columns[at].physical_type() == Physical::BYTE_ARRAY
                    && columns[at].max_rep_level() == 0
            })
            .collect();
        let named = Named::new(strings.iter().map(|&at| columns[at].name().as_bytes()));
        Ok(Self { file, strings, named, next_group: 0, columns: vec![], rows: 0 })
    }

    /// The next values of each string column, with a null as an empty string.
    fn read_columns(&mut self, wanted: usize) -> Result<Vec<Vec<ByteArray>>, ParquetError> {
        let read = |column: &mut ColumnReaderImpl<ByteArrayType>| {
            let (mut levels, mut values) = (vec![], vec![]);
            let (rows, ..) = column.read_records(wanted, Some(&mut levels), None, &mut values)?;
            let present = if values.len() == rows {
                None
            } else {
                levels.iter().max().filter(|&&most| most > 0)
            };
            if values.len() < rows {
                let mut found = values.into_iter();
                let mut value = |level| (Some(level) == present).then(|| found.next()).flatten();
                values =
                    levels.iter().map(|level| value(level).unwrap_or_else(|| "".into())).collect();
            }
            Ok(values)
        };
        self.columns.iter_mut().map(read).collect()
    }

    fn open_next_group(&mut self) -> Result<bool, ParquetError> {
        if self.next_group == self.file.num_row_groups() {
            return Ok(false);
        }
        let group = self.file.get_row_group(self.next_group)?;
        let readers =
            self.strings.iter().map(|&at| group.get_column_reader(at).map(get_typed_column_reader));
        self.columns = readers.collect::<Result<_, _>>()?;
        self.next_group += 1;
        Ok(true)
    }
}

impl Source for Table {
    fn read(&mut self, out: &mut Vec<Record>, wanted: usize) -> Result<bool, Damage> {
        let columns = guarded(|| self.read_columns(wanted))?;
        let rows = columns.iter().map(Vec::len).max().unwrap_or(0);
        if rows == 0 {
            return guarded(|| self.open_next_group());
        }
        for row in 0..rows {
            self.rows += 1;
            let fields: Option<Vec<_>> =
                columns.iter().map(|column| column.get(row).map(ByteArray::data)).collect();
            let fields =
                fields.ok_or_else(|| Damage::at(self.rows, "a column ends before the others"))?;
            let (cells, solution) =
                self.named.require(&fields).map_err(|cause| Damage::at(self.rows, cause))?;
            out.push(Record::new(cells, solution, self.rows));
        }
        Ok(true)
    }

    fn expected(&self) -> Option<u64> {
        self.file.metadata().file_metadata().num_rows().try_into().ok()
    }
}
