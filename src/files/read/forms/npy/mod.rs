//! NumPy arrays. Those of an `.npz` are the columns of one table.

mod dtype;
mod fortran;
mod header;

pub use header::array_rows;

use std::io::{BufReader, ErrorKind, Read};

use crate::board::Size;
use crate::files::read::error::{Parsed, ReadError, fail};
use crate::files::read::lines::{Lines, Stream};
use crate::files::read::options::Options;
use crate::files::read::rows::{
    CutRows, Cutter, Decoder, Fields, InputRow, RowSource, Value, Visit,
};
use crate::files::read::unwrap::spool;
use dtype::Dtype;
use fortran::Fortran;
use header::{Coding, Header};

const LOGITS_ELSEWHERE: &str = "if these are HRM's logits, score them against its folder, \
    or take their argmax and subtract the offset of 1";

const TOKENS_ELSEWHERE: &str = "the cells seem to have an offset of 1, as HRM's tokens do; \
    subtract 1, or give HRM's folder as the puzzles, and any answers in its flat shape";

/// The rows of some named arrays. Puts the size that their shapes show into `options`.
pub fn rows(streams: Vec<(String, Stream)>, options: &mut Options) -> Parsed<Box<dyn RowSource>> {
    let with_header = |(name, mut stream)| Ok((name, Header::read(&mut stream)?, stream));
    let mut all = streams.into_iter().map(with_header).collect::<Parsed<Vec<(String, _, _)>>>()?;
    // Beside other arrays, a mask or a flat list of values has no boards.
    let is_alone = all.len() == 1;
    let has_boards = |header: &Header, size: Size| {
        let is_other = header.descr.ends_with("b1") || header.shape == [size.cells() as u64];
        header.records(size).is_some() && (is_alone || !is_other)
    };
    // The shape (16, 16) is one large board rather than 16 small ones.
    let mut sizes = [options.size()].into_iter().chain(Size::all().rev());
    let shown = sizes.find(|&size| all.iter().any(|(_, header, _)| has_boards(header, size)));
    if let Some(size) = all.first().and_then(|(_, header, _)| header.boxed).or(shown) {
        options.given_size = Some(options.agree_with(size)?);
    }
    let is_other = |(name, header, _): &mut (String, _, _)| {
        !is_alone && !has_boards(header, options.size()) && !options.expects_boards_in(name)
    };
    all.extract_if(.., is_other).for_each(|(name, ..)| options.pass_over(&name));

    let open = |(name, header, stream)| Array::new(name, &header, stream, options);
    let mut arrays = all.into_iter().map(open).collect::<Parsed<Vec<_>>>()?;
    let chosen = arrays.iter().find(|array| options.chooses(&array.layout.name));
    let count = chosen.or(arrays.first()).map_or(0, |array| array.count);
    if chosen.is_none() && arrays.iter().any(|array| array.count != count) {
        let names = arrays.iter().map(|array| &*array.layout.name);
        return Err(ReadError::of_file("the arrays differ in length").asking_for("puzzle", names));
    }
    arrays.retain(|array| array.count == count);
    let layouts = Vec::from_iter(arrays.iter().map(|array| array.layout.clone()));
    Ok(CutRows::boxed(Lines::of_count(count), arrays, layouts))
}

struct Array {
    stream: BufReader<Stream>,
    fortran: Option<Fortran>,
    count: u64,
    layout: ArrayLayout,
}

/// How the bytes of one record make its values.
#[derive(Clone)]
struct ArrayLayout {
    name: String,
    size: Size,
    dtype: Dtype,
    coding: Coding,
    /// The bytes of a board, and how many boards a record has.
    board_size: usize,
    boards: usize,
}

impl Array {
    fn new(name: String, header: &Header, mut stream: Stream, options: &Options) -> Parsed<Self> {
        let (Header { descr, shape, .. }, size) = (header, options.size());
        let refuse = |cause: String, remedy| Err(ReadError::of_file(cause).and(remedy));
        let array =
            if name.is_empty() { "the array".into() } else { format!("the array {name:?}") };
        let Some(dtype) = Dtype::parse(descr) else {
            return refuse(
                format!("{array} has the type {descr:?}"),
                "save it with astype(numpy.uint8)",
            );
        };
        let coding =
            if options.token_rows.is_some() { header.coding(size) } else { Coding::Digits };
        let (records, elements) = match coding {
            Coding::Logits => (Some((shape[0], 1)), size.cells() * size.tokens()),
            _ if dtype.is_long_string(size) => (header.records(size), 1),
            _ => (header.records(size), size.cells()),
        };
        let Some((count, boards)) = records else {
            let side = size.side();
            let cause = format!(
                "{array} has the shape {shape:?}, not (N, {side}, {side}) or (N, 2, {side}, {side})"
            );
            return refuse(
                cause,
                if header.coding(size) == Coding::Logits { LOGITS_ELSEWHERE } else { "reshape it" },
            );
        };
        let board_size = dtype.size * elements;
        let turn =
            || Fortran::new(spool(&mut stream)?, shape, count, boards * board_size, dtype.size);
        let fortran = header.is_fortran.then(turn).transpose()?;
        let layout = ArrayLayout { name, size, dtype, coding, board_size, boards };
        Ok(Self { stream: BufReader::with_capacity(128 << 10, stream), fortran, count, layout })
    }
}

/// `lines` only counts the records.
impl Cutter for Vec<Array> {
    #[inline]
    fn cut(&mut self, lines: &mut Lines, bytes: &mut Vec<u8>) -> Parsed<Option<u64>> {
        let taken = lines.number();
        for Array { stream, fortran, count, layout } in &mut *self {
            if taken == *count {
                let cause = format!("data after the {count} records of the array's shape");
                return if stream.read(&mut [0])? == 0 { Ok(None) } else { fail(taken + 1, cause) };
            }
            let start = bytes.len();
            bytes.resize(start + layout.boards * layout.board_size, 0);
            let read = match fortran {
                Some(fortran) => fortran.read(taken, &mut bytes[start..]),
                None => stream.read_exact(&mut bytes[start..]),
            };
            if read.as_ref().is_err_and(|error| error.kind() == ErrorKind::UnexpectedEof) {
                return fail(
                    taken + 1,
                    format!("the array is cut off; its shape has {count} records"),
                );
            }
            read?;
        }
        lines.skip(0, 1);
        Ok((!self.is_empty()).then_some(taken + 1))
    }
}

impl Decoder for Vec<ArrayLayout> {
    #[inline]
    fn decode(&mut self, mut bytes: &[u8], line: u64, visit: Visit<'_>) -> Parsed {
        let mut fields = Fields::with_capacity(2);
        for &ArrayLayout { ref name, size, dtype, coding, board_size, boards } in &*self {
            let names = if boards == 1 { [name, ""] } else { ["puzzle", "solution"] };
            for &name in &names[..boards] {
                let board = bytes.split_off(..board_size).unwrap_or_default();
                let elements = || board.chunks_exact((board_size / size.cells()).max(1));
                let value = match coding {
                    Coding::Digits => dtype.value(board, size),
                    Coding::Tokens => Value::Tokens(elements().map(|it| dtype.byte(it)).collect()),
                    Coding::Logits => {
                        Value::Tokens(elements().map(|it| dtype.highest(it)).collect())
                    }
                };
                // A mistaken coding is no fault of one row, and would spoil the others unseen.
                if matches!(&value, Value::Cells(cells) if are_tokens(cells, size)) {
                    return visit(fail(line, TOKENS_ELSEWHERE));
                }
                fields.push((name.into(), value));
            }
        }
        visit(Ok(InputRow::new(line, fields)))
    }
}

/// Whether the cells are HRM's tokens. A grid with one stray number has about as many ones as it has rows,
/// which tokens do not.
#[inline]
fn are_tokens(cells: &[u8], size: Size) -> bool {
    let ones = || cells.iter().filter(|&&cell| cell == 1).count();
    memchr::memchr(size.side() as u8 + 1, cells).is_some()
        && cells.iter().all(|&cell| usize::from(cell) <= size.side() + 1)
        && !cells.contains(&0)
        && !(1..=size.side()).contains(&ones())
}
