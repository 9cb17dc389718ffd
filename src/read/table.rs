//! Rows whose fields have names: CSV under a header, and JSON objects.

use super::fields::{Boards, Named};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

#[derive(Clone, Copy)]
pub struct Header {
    delimiter: u8,
    named: Named,
}

impl Header {
    /// The header that a line is, if it has several fields and names a puzzle or a solution.
    pub fn detect(line: &[u8]) -> Option<Self> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let (names, _) = split(line, delimiter);
            let named = Named::new(names.iter().copied());
            (names.len() > 1 && !named.is_empty()).then_some(Self { delimiter, named })
        })
    }

    /// Whether the row goes on in the next line, inside quotes.
    pub fn continues(&self, row: &[u8]) -> bool {
        row.contains(&b'"') && split(row, self.delimiter).1
    }

    /// The boards of a row, or `None` if all its fields are empty.
    pub fn parse(&self, row: &[u8]) -> Result<Option<Boards>, String> {
        let (fields, _) = split(row, self.delimiter);
        if fields.iter().all(|field| field.is_empty()) {
            return Ok(None);
        }
        self.named.require(&fields).map(Some)
    }
}

/// The fields of a row without their quotes, and whether it ends inside quotes. Doubled quotes
/// stay doubled, since no field that we use can hold one.
pub fn split(row: &[u8], delimiter: u8) -> (Vec<&[u8]>, bool) {
    let mut fields = Vec::with_capacity(10);
    let mut rest = row;
    loop {
        let is_quoted = rest.iter().find(|&&byte| byte != b' ') == Some(&b'"');
        let mut is_inside = false;
        let end = match is_quoted {
            false => memchr::memchr(delimiter, rest),
            true => rest.iter().position(|&byte| {
                is_inside ^= byte == b'"';
                byte == delimiter && !is_inside
            }),
        };
        fields.push(bare(&rest[..end.unwrap_or(rest.len())]));
        match end {
            Some(end) => rest = &rest[end + 1..],
            None => return (fields, is_inside),
        }
    }
}

/// Strips spaces and quotes, and the marks that keep digits as text in a spreadsheet.
fn bare(mut field: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | b'"' | b'\'' | b'=', rest @ ..]
    | [rest @ .., b' ' | b'\t' | b'"' | b'\''] = field
    {
        field = rest;
    }
    field
}

pub fn parse_json(line: &[u8]) -> Result<Boards, String> {
    let line = String::from_utf8_lossy(line);
    let object: serde_json::Map<_, _> = serde_json::from_str(line.trim_end_matches(','))
        .map_err(|error| format!("not one whole JSON object (column {})", error.column()))?;
    let named = Named::new(object.keys().map(|key: &String| key.as_bytes()));
    if let Some((key, _)) = object.iter().find(|(key, value)| {
        !value.is_string()
            && !value.is_null()
            && !Named::new([key.as_bytes()].into_iter()).is_empty()
    }) {
        return Err(format!("{key:?} must be a string of 81 cells"));
    }
    let fields: Vec<_> =
        object.values().map(|value| value.as_str().unwrap_or("").as_bytes()).collect();
    named.require(&fields)
}
