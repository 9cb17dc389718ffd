//! Cutting a line into words or fields.

pub const DELIMITERS: [u8; 4] = *b",;\t|";

pub fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    const IS_SEPARATOR: [bool; 256] = {
        let separators = b" \t,;:|!/#=\"'[](){}";
        let mut table = [false; 256];
        let mut at = 0;
        while at < separators.len() {
            table[separators[at] as usize] = true;
            at += 1;
        }
        table
    };
    text.split(|&byte| IS_SEPARATOR[usize::from(byte)]).filter(|word| !word.is_empty())
}

/// Like [`words`], but a `#` stays in its word.
pub fn between_delimiters(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(|byte| b" \t,;:|\"".contains(byte)).filter(|part| !part.is_empty())
}

/// The [`bare`] fields of a line in which no quotes hide a delimiter.
pub fn split(line: &[u8], delimiter: u8) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memchr_iter(delimiter, line).chain([line.len()]);
    ends.map(move |end| bare(&line[std::mem::replace(&mut start, end + 1)..end]))
}

/// Strips spaces and quotes, and the marks that keep digits as text in a spreadsheet.
pub fn bare(mut field: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | b'"' | b'\'' | b'=', rest @ ..]
    | [rest @ .., b' ' | b'\t' | b'"' | b'\''] = field
    {
        field = rest;
    }
    field
}

/// Such as `7` or `7.`.
pub fn number_of(word: &[u8]) -> Option<u64> {
    let word = word.strip_suffix(b".").unwrap_or(word);
    str::from_utf8(word).ok().filter(|_| word.iter().all(u8::is_ascii_digit))?.parse().ok()
}

/// Whether a list with spaces between its words has this one.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
