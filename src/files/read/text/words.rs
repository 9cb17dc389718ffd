//! Cutting a line into words or fields.

pub const DELIMITERS: [u8; 4] = *b",;\t|";

/// For each byte, whether it stands between words.
const IS_SEPARATOR: [bool; 256] = {
    let separators = b" \t\r\n,;:|!/=\"'[](){}";
    let mut table = [false; 256];
    let mut at = 0;
    while at < separators.len() {
        table[separators[at] as usize] = true;
        at += 1;
    }
    table
};

#[inline]
pub fn is_separator(byte: u8) -> bool {
    IS_SEPARATOR[usize::from(byte)]
}

#[inline]
pub fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_separator(byte)).filter(|word| !word.is_empty())
}

/// Strips spaces and quotes, and the marks that keep digits as text in a spreadsheet.
#[inline]
pub fn bare(mut field: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | b'"' | b'\'' | b'=', rest @ ..]
    | [rest @ .., b' ' | b'\t' | b'"' | b'\''] = field
    {
        field = rest;
    }
    field
}

/// The value of a word such as `7` or `7.`.
pub fn number_of(word: &[u8]) -> Option<u64> {
    let word = word.strip_suffix(b".").unwrap_or(word);
    str::from_utf8(word).ok().filter(|_| word.iter().all(u8::is_ascii_digit))?.parse().ok()
}

/// The place that a label such as `7`, `C7` or `G` gives to a row or a column.
pub fn ordinal_of(label: &[u8]) -> Option<u64> {
    match label {
        [letter] if letter.is_ascii_alphabetic() => Some((letter & 31).into()),
        _ => number_of(&label[label.iter().position(u8::is_ascii_digit)?..]),
    }
}

/// How many characters a text in UTF-8 has.
pub fn length_of(text: &[u8]) -> usize {
    text.iter().filter(|byte| !matches!(byte, 0x80..=0xbf)).count()
}

pub fn count_digits(text: &[u8]) -> usize {
    text.iter().filter(|byte| byte.is_ascii_digit()).count()
}
