//! Values as people type them. Each error says what the flag takes.

use std::num::NonZeroUsize;
use std::ops::{Bound, RangeInclusive};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sudoku_gen::options::{FirstDigit, LineEnding};
use sudoku_gen::{Checks, Format, Layout, Puzzles};

type FlagValue<T> = Result<T, String>;

/// Digits, with `_` anywhere between them or `,` between groups of three. Too large a number saturates.
pub fn whole_number(text: &str) -> Option<u128> {
    let is_grouped =
        |(at, group): (usize, &str)| group.len() == 3 || (at == 0 && (1..3).contains(&group.len()));
    if !text.starts_with(|first: char| first.is_ascii_digit()) || text.ends_with('_') {
        return None;
    }
    if text.contains(',') && !text.split(',').enumerate().all(is_grouped) {
        return None;
    }
    text.chars()
        .filter(|character| !matches!(character, '_' | ','))
        .try_fold(0u128, |number, digit| {
            Some(number.saturating_mul(10).saturating_add(digit.to_digit(10)?.into()))
        })
}

/// A whole number, or a decimal with an exponent or a suffix that makes it whole.
fn quantity(text: &str) -> Option<u128> {
    let text = text.trim().to_ascii_lowercase();
    let suffixes = [('k', 3), ('m', 6), ('g', 9), ('t', 12)];
    let (decimal, zeros) = match text.split_once('e') {
        Some((decimal, exponent)) => (decimal, exponent.parse::<u32>().ok()?),
        None => match suffixes
            .iter()
            .find_map(|&(suffix, zeros)| Some((text.strip_suffix(suffix)?, zeros)))
        {
            Some(scaled) => scaled,
            // So `1.000`, which some would read as a thousand, is refused.
            None => return whole_number(&text),
        },
    };
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    whole_number(whole)?;
    let zeros =
        zeros.checked_sub(fraction.len() as u32).filter(|_| !fraction.contains([',', '_']))?;
    Some(whole_number(&[whole, fraction].concat())?.saturating_mul(10u128.saturating_pow(zeros)))
}

fn within<T: TryFrom<u128>>(
    text: &str,
    range: RangeInclusive<u128>,
    examples: &str,
) -> FlagValue<T> {
    let (least, most) = range.into_inner();
    match quantity(text).filter(|&number| number >= least) {
        Some(number) => {
            let fitting = T::try_from(number).ok().filter(|_| number <= most);
            fitting
                .ok_or_else(|| format!("too large; it takes a whole number from {least} to {most}"))
        }
        None => Err(format!("it takes a whole number from {least}, such as {examples}")),
    }
}

pub fn count(text: &str) -> FlagValue<u128> {
    within(text, 1..=sudoku_gen::Grid::COUNT, "1000000, 1,000,000, 1e6 or 1M")
}

pub fn split(text: &str) -> FlagValue<(String, u128)> {
    let (name, size) =
        text.split_once('=').ok_or("it takes NAME=COUNT, such as train=90k,test=10k")?;
    Ok((name.trim().into(), count(size)?))
}

pub fn share(text: &str) -> FlagValue<(String, f64)> {
    let parse = || {
        let (name, share) = text.split_once('=')?;
        Some((name.trim().into(), share.trim().strip_suffix('%')?.trim().parse().ok()?))
    };
    parse().ok_or_else(|| "it takes NAME=SHARE in percent, such as train=90%,test=10%".into())
}

pub fn position(text: &str) -> FlagValue<u128> {
    within(text, 0..=sudoku_gen::Grid::COUNT - 1, "1000000 or 1M")
}

pub fn seed(text: &str) -> FlagValue<u64> {
    within(text, 0..=u64::MAX.into(), "42")
}

pub fn limit(text: &str) -> FlagValue<u64> {
    within(text, 1..=u64::MAX.into(), "100 or 1M")
}

/// Part names have five digits, so that they sort.
pub fn part(text: &str) -> FlagValue<u32> {
    within(text, 1..=99_999, "16")
}

pub fn family(text: &str) -> FlagValue<u32> {
    within(text, 1..=10_000, "100")
}

/// An absurd number is not an error. It is clamped later.
pub fn threads(text: &str) -> FlagValue<NonZeroUsize> {
    let threads = within::<u128>(text, 1..=u128::MAX, "8")?;
    Ok(usize::try_from(threads).ok().and_then(NonZeroUsize::new).unwrap_or(NonZeroUsize::MAX))
}

pub fn student_id(text: &str) -> FlagValue<FirstDigit> {
    match text.trim().as_bytes() {
        [.., a @ b'0'..=b'9', b @ b'0'..=b'9'] => {
            Ok(FirstDigit::Only((a - b'0' + (b - b'0')) % 9 + 1))
        }
        _ => Err("it takes an ID that ends in two digits, such as 031502680".into()),
    }
}

/// The two ends of `a..b`, `a..=b` or `a-b`. A lone value is both.
fn ends(text: &str) -> (&str, &str) {
    let ends = ["..=", "..", "-"].into_iter().find_map(|between| text.split_once(between));
    ends.unwrap_or((text, text))
}

/// Both ends are included, and one may be left out.
pub fn se(text: &str) -> FlagValue<(Bound<f64>, Bound<f64>)> {
    let bound = |end: &str| match end.trim() {
        "" => text.contains("..").then_some(Bound::Unbounded),
        end if end.starts_with('.') => None,
        end => end.parse().ok().filter(|se: &f64| se.is_finite()).map(Bound::Included),
    };
    let (least, most) = ends(text);
    let range = bound(least).zip(bound(most));
    range.ok_or_else(|| "it takes an SE or a range, such as 7.2, 7.0..8.0 or 9.0..".into())
}

pub fn effort(text: &str) -> FlagValue<f64> {
    let effort = text.trim().parse().ok().filter(|&effort| Puzzles::new(0).effort(effort).is_ok());
    effort.ok_or_else(|| "it takes a number above 0, such as 10".into())
}

pub fn clues(text: &str) -> FlagValue<RangeInclusive<usize>> {
    let (least, most) = ends(text);
    let range = least.trim().parse().and_then(|least| Ok(least..=most.trim().parse()?));
    range.map_err(|_| "it takes a number, such as 30, or a range, such as 24..32".into())
}

pub fn blank(text: &str) -> FlagValue<char> {
    let blank = text.parse().ok().filter(|&blank| Layout::new(Format::Line).blank(blank).is_ok());
    blank.ok_or_else(|| "it takes one of . 0 _ x X * -".into())
}

pub fn line_ending() -> impl TypedValueParser<Value = LineEnding> {
    PossibleValuesParser::new(["lf", "crlf"]).try_map(|name| name.parse::<LineEnding>())
}

/// `M` and `MiB` are 2^20 bytes, and `MB` is 10^6.
pub fn memory(text: &str) -> FlagValue<u64> {
    let text = text.to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let scale = |power: i32, rest: &str| match rest {
        "" | "ib" => Some(1024f64.powi(power)),
        "b" => Some(1000f64.powi(power)),
        _ => None,
    };
    let mut prefixes = ["", "k", "m", "g", "t"].into_iter().zip(0..);
    let unit = prefixes.find_map(|(prefix, power)| scale(power, unit.strip_prefix(prefix)?));
    let bytes =
        unit.zip(number.trim().parse::<f64>().ok()).map(|(unit, number)| (unit * number) as u64);
    bytes
        .filter(|&bytes| bytes >= Checks::LEAST_MEMORY)
        .ok_or_else(|| "it takes a size of 16M or more, such as 512M or 4GiB".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_people_type_them() {
        for text in [
            "1000000",
            "1_000_000",
            "1,000,000",
            "1e6",
            "1E+6",
            "1M",
            "1m",
            "1000k",
            "0.001G",
            "1,000k",
        ] {
            assert_eq!(count(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(count("1.5k"), Ok(1_500));
        for text in [
            "", "0", "-1", "1.5", "1.000", "1,5", "1,0000", ",100", "1e", "1e-3", "1.25e1", "k",
            "_1", "1_", "٣", "0x10",
        ] {
            assert!(count(text).unwrap_err().starts_with("it takes"), "{text}");
        }
        for text in ["1e22", "1e999", &"9".repeat(60)] {
            assert!(count(text).unwrap_err().starts_with("too large"), "{text}");
        }
    }

    #[test]
    fn sizes_have_binary_and_decimal_units() {
        assert_eq!(
            ["1G", "1GiB", "1024 mib", "1073741824"].map(memory),
            [const { Ok(1 << 30) }; 4]
        );
        assert_eq!(memory("1.5GB"), Ok(1_500_000_000));
        assert!(["15M", "-1G", "G", "1X", "nan"].map(memory).iter().all(Result::is_err));
    }

    #[test]
    fn a_student_id_sets_the_corner() {
        assert_eq!(
            ["031502680", "99", "A1207"].map(|id| student_id(id).unwrap().digit()),
            [Some(9), Some(1), Some(8)]
        );
        assert!(student_id("7").is_err() && student_id("12x").is_err());
    }
}
