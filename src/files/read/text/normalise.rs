//! The characters that word processors and other scripts put in place of plain ones.

use std::borrow::Cow;

/// Replaces wide digits, dashes, dots, box drawing and unusual spaces by ASCII, and drops
/// invisible marks.
pub fn normalise(line: &[u8]) -> Cow<'_, [u8]> {
    if line.is_ascii() {
        // DOS ends a file with Ctrl-Z.
        return line.strip_suffix(b"\x1a").unwrap_or(line).into();
    }
    let mut plain = String::with_capacity(line.len());
    for character in String::from_utf8_lossy(line).chars() {
        match character {
            ..='\x7f' => plain.push(character),
            '\u{feff}' | '\u{200b}' => {}
            '…' => plain.push_str("..."),
            _ => plain.push(in_ascii(character)),
        }
    }
    plain.into_bytes().into()
}

fn in_ascii(character: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    match character {
        '！'..='～' => char::from_u32(character as u32 - FULL_WIDTH_OFFSET).unwrap_or(character),
        '·' | '・' | '･' | '•' | '∙' | '⋅' | '□' => '.',
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '‘' | '’' => '\'',
        '─' | '━' | '═' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍' => '=',
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '\u{80}'.. if character.is_whitespace() => ' ',
        _ => character,
    }
}
