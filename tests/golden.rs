//! What users have stored. A change that fails here breaks their seeds and ranks: fix the
//! change, never the values.

use std::io::{Cursor, Write};

use sha2::{Digest, Sha256};
use sudoku_gen::options::{BoardStyle, Solutions, SortKey, Symmetry, Think};
use sudoku_gen::{
    Board, Conversion, Difficulty, Error, Field, Format, Grid, Grids, Layout, Puzzle, Puzzles,
    Reader, Run, Size, SizedGrids, SizedPuzzles, Splits, Technique, Variant, Workers, Writer,
};

fn assert_hash(expected: &str, write: impl Fn(usize, &mut Vec<u8>) -> Result<(), Error>) {
    assert_hash_at(&[1, 3, 8], expected, write);
}

/// For records that are slow to make. They reach the writer in the same way as the quick ones.
fn assert_slow_hash(expected: &str, write: impl Fn(usize, &mut Vec<u8>) -> Result<(), Error>) {
    assert_hash_at(&[3], expected, write);
}

fn assert_hash_at(
    thread_counts: &[usize],
    expected: &str,
    write: impl Fn(usize, &mut Vec<u8>) -> Result<(), Error>,
) {
    for &threads in thread_counts {
        let mut bytes = vec![];
        write(threads, &mut bytes).unwrap();
        assert_eq!(format!("{:x}", Sha256::digest(bytes))[..16], *expected, "{threads} threads");
    }
}

#[test]
fn the_main_job() {
    assert_hash("27819c37f30db693", |threads, out| {
        Run::new(&Grids::new(1), 0..1_000_000)?
            .write(Writer::new(out, Format::Text, &Workers::new(threads)))
            .map(drop)
    });
}

#[test]
fn grids_in_every_plain_format() {
    let formats = [
        (Format::Line, "78fd73edc6ba26a8"),
        (Format::Pretty, "a3f8f364784ac9bb"),
        (Format::Csv, "9fbe219a15c78414"),
        (Format::Jsonl, "83911636acf1cd5f"),
        (Format::Npy, "00e33a161c7d2b55"),
    ];
    for (format, hash) in formats {
        assert_hash(hash, |threads, out| {
            Run::new(&Grids::new(2), 0..5_000)?
                .write(Writer::new(out, format, &Workers::new(threads)))
                .map(drop)
        });
    }
}

#[test]
fn the_first_and_last_grids_of_each_method() {
    let cases = [
        (false, None, "8fe5931ca2a0a852", "804446838666797e"),
        (true, Some(9), "9fbec9e49e93ac49", "40fbc211c94844f1"),
        (true, None, "67c8d521fb344558", "1b4a9406ff2ccd1a"),
    ];
    for (uniform, digit, first, last) in cases {
        let grids = Grids::new(u64::MAX).uniform(uniform).first_digit(digit).unwrap();
        let end = grids.capacity();
        for (hash, positions) in [(first, 0..50_000), (last, end - 5_000..end)] {
            assert_hash(hash, |threads, out| {
                Run::new(&grids, positions.clone())?
                    .write(Writer::new(out, Format::Text, &Workers::new(threads)))
                    .map(drop)
            });
        }
    }
}

#[test]
fn puzzles_under_each_filter() -> Result<(), Error> {
    let plain = Puzzles::new(3).share_solutions(true).search(false);
    let cases = [
        (plain.clone(), 1_000, "220ee5b98b618ca9"),
        (plain.clone().clues(23..=32)?, 200, "4103efc92fe7ced9"),
        (
            plain.clone().difficulties([Difficulty::Expert, Difficulty::Hard]),
            50,
            "e71949a57a9cb2ce",
        ),
        (plain.clone().symmetry(Symmetry::Rotate180)?, 100, "09e67e3bf02bd4b6"),
        (plain.clone().symmetry(Symmetry::Mirror)?.clues(28..=31)?, 100, "a8ae893c0f7a3390"),
        (
            plain.clone().symmetry(Symmetry::Diagonal)?.first_digit(Some(1))?,
            100,
            "f969719d8de8b002",
        ),
        // So tight that puzzles move on to their later grids.
        (plain.symmetry(Symmetry::Rotate90)?.clues(24..=24)?, 4, "1b60ca83d1b6a303"),
    ];
    for (puzzles, count, hash) in cases {
        assert_hash(hash, |threads, out| {
            Run::new(&puzzles, 0..count)?
                .write(Writer::new(out, Format::Csv, &Workers::new(threads)))
                .map(drop)
        });
    }
    Ok(())
}

#[test]
fn puzzles_under_the_slow_filters() -> Result<(), Error> {
    let plain = || Puzzles::new(3).share_solutions(true).search(false);
    let cases = [
        (plain().clues(19..=22)?.search(true), 0..20, "799102fe9847d930"),
        (plain().clues(18..=18)?, 0..2, "f66cc875a8956597"),
        (plain().se(7.0..=8.0)?, 0..20, "b994affddfb0ff14"),
        (plain().se(8.5..)?, 0..4, "0b82a7db21f591cb"),
        (plain().se(9.0..)?, 0..4, "bde5182b69ab436b"),
        (plain().se(9.2..)?, 0..1, "a517def5eb8c535d"),
        (plain().se(9.5..)?, 41..42, "0072de475a21c08b"),
        (
            plain().se(8.3..)?.clues(23..=26)?.symmetry(Symmetry::Diagonal)?,
            0..4,
            "bae321dbd37192d6",
        ),
        (plain().techniques([Technique::XWing]).clues(30..=30)?, 0..10, "e2b4e54b17aaa40d"),
        (plain().balance(true), 0..30, "d768f019dd91461e"),
        (plain().solutions(Solutions::None).clues(24..=60)?, 0..20, "1ac047dc77620933"),
        (plain().solutions(Solutions::Many), 0..20, "7bedc7e4bf56c1a5"),
        (plain().solutions(Solutions::Many).clues(30..=70)?, 0..20, "101ea482e554f004"),
    ];
    for (puzzles, positions, hash) in cases {
        assert_slow_hash(hash, |threads, out| {
            Run::new(&puzzles, positions.clone())?
                .write(Writer::new(out, Format::Csv, &Workers::new(threads)))
                .map(drop)
        });
    }
    Ok(())
}

#[test]
fn filters_that_have_a_key_of_their_own() -> Result<(), Error> {
    let plain = || Puzzles::new(3);
    let cases = [
        (plain().clues(23..=32)?, "a1b20a57d56d6af1"),
        (plain().clues(20..=20)?.first_digit(Some(2))?, "139f6c120a7ba9a7"),
        (
            plain().difficulties([Difficulty::Hard, Difficulty::Easy]).balance(true),
            "ff8d93a900a5da5e",
        ),
        (plain().se(4.0..=4.2)?.techniques([Technique::XyWing]), "6df6640228f32839"),
        (plain().symmetry(Symmetry::Mirror)?.solutions(Solutions::Many), "6a4c097257d25f82"),
        (plain().se(10.0..)?.family(4)?, "0d64bc36d6614edb"),
    ];
    for (puzzles, hash) in cases {
        assert_slow_hash(hash, |threads, out| {
            Run::new(&puzzles, 0..4)?
                .write(Writer::new(out, Format::Csv, &Workers::new(threads)))
                .map(drop)
        });
    }
    Ok(())
}

#[test]
fn the_splits_of_a_run() -> Result<(), Error> {
    let sized = |side| SizedPuzzles::new(2, Size::new(side)?);
    let cases = [
        (Run::new(&Grids::new(2), 5..45)?, "ed464e8ab195342c"),
        (Run::puzzles(&Puzzles::new(2).clues(30..=36)?, 0..40)?, "4434b431e2c472c3"),
        (Run::sized_puzzles(&sized(4)?.clues(5..=7)?, 3..43)?, "7c4b2d702ecf749b"),
        (Run::sized_puzzles(&sized(6)?, 0..40)?, "8fa23f3ce0a4d680"),
    ];
    let names = ["test", "dev", "train", "validation"];
    for (run, hash) in cases {
        let run = run.splits(names.map(|name| (name, 10)))?;
        assert_hash(hash, |threads, out| {
            let workers = Workers::new(threads);
            let mut splits = names.iter().filter_map(|name| run.split(name));
            splits.try_for_each(|split| {
                split.write(Writer::new(&mut *out, Format::Csv, &workers)).map(drop)
            })
        });
    }
    Ok(())
}

#[test]
fn the_hardest_puzzles() -> Result<(), Error> {
    let hardest = || Puzzles::new(3).share_solutions(true).hardest(true);
    let cases = [
        (hardest(), 0..4, "3bb6634911932f70"),
        (hardest().family(12)?.first_digit(Some(2))?, 1_200_000..1_200_012, "28574f2115bfc3c4"),
        (hardest().se(10.1..=10.2)?.clues(24..=25)?, 0..2, "210c43b1a8b83cc8"),
        (Puzzles::new(1).share_solutions(true).hardest(true).se(10.5..)?, 0..1, "608e67d43ee3e75b"),
        (Puzzles::new(1).share_solutions(true).se(11.1..)?, 3..4, "0f36f83babb21141"),
    ];
    for (puzzles, positions, hash) in cases {
        assert_slow_hash(hash, |threads, out| {
            Run::new(&puzzles, positions.clone())?
                .write(Writer::new(out, Format::Csv, &Workers::new(threads)))
                .map(drop)
        });
    }
    Ok(())
}

#[test]
fn ratings_on_the_se_scale_and_the_order_of_filling() -> Result<(), Error> {
    let columns = [Field::Puzzle, Field::Se, Field::Technique, Field::Order];
    let layout = Layout::new(Format::Csv).columns(columns);
    let run = Run::puzzles(&Puzzles::new(3), 0..1_000)?;
    assert_hash("d325c0d586f47853", |threads, out| {
        run.write(Writer::new(out, &layout, &Workers::new(threads))).map(drop)
    });
    assert_slow_hash("ad62bbd6c92c680c", |threads, out| {
        let pinned = include_str!("steps/pinned.txt").lines().filter(|it| !it.starts_with('#'));
        let puzzles = pinned.map(|line| line[..81].parse()).collect::<Result<Vec<Puzzle>, _>>()?;
        sudoku_gen::stream::grade(puzzles, Writer::new(out, &layout, &Workers::new(threads)))
            .map(drop)
    });
    Ok(())
}

#[test]
fn conversions() -> Result<(), Error> {
    let pairs = Puzzles::new(4).iter().take(200).collect::<Result<Vec<_>, _>>()?;
    let cases = [
        ("38c5bda1a3f0685f", Some(30), None, false),
        ("3cfcccb36e8e5eb5", Some(2), Some(17..=34), false),
        ("77ccb46aa4e5ae23", None, None, true),
    ];
    for (hash, augment, clues, canonical) in cases {
        let mut steps = Conversion::default();
        (steps.augment, steps.clues, steps.canonical, steps.seed) = (augment, clues, canonical, 5);
        assert_hash(hash, |threads, out| {
            let workers = Workers::new(threads);
            steps
                .write([Ok(pairs.clone().into())], [], Writer::new(out, Format::Csv, &workers))
                .map(drop)
        });
    }
    Ok(())
}

#[test]
fn grids_of_other_sizes() -> Result<(), Error> {
    let plain = |side| SizedGrids::new(5, Size::new(side)?).map(|it| it.uniform(false));
    let cases = [
        (plain(4)?, 288, Format::Text, "da473cf96aa48ef7"),
        (plain(6)?.first_digit(Some(6))?, 3_000, Format::Csv, "83ec0e6648989c43"),
        (
            SizedGrids::new(5, Size::of_box(6, 2)?)?.uniform(false),
            3_000,
            Format::Npy,
            "70cae1d81921460c",
        ),
        (plain(16)?, 3_000, Format::Text, "6bb3b50e1cf665f8"),
        (plain(25)?.uniform(true), 20, Format::Pretty, "7fe2262cec97baa6"),
    ];
    for (grids, count, format, hash) in cases {
        let run = Run::new(&grids, grids.capacity() - count..grids.capacity())?;
        assert_hash(hash, |threads, out| {
            run.write(Writer::new(out, format, &Workers::new(threads))).map(drop)
        });
    }
    Ok(())
}

#[test]
fn puzzles_of_other_sizes_and_their_copies() -> Result<(), Error> {
    let plain = |side| SizedPuzzles::new(6, Size::new(side)?).map(|it| it.share_solutions(true));
    let cases = [
        (plain(4)?, 100, "4b36107975008775"),
        (plain(4)?.clues(6..=10)?.symmetry(Symmetry::Mirror)?, 100, "91ca9be1b499b042"),
        // These two move on to later grids.
        (plain(6)?.clues(8..=9)?, 10, "631fa80780a8af7d"),
        (plain(8)?.clues(17..=17)?, 4, "9486380cc0e5bd2d"),
        (plain(12)?.symmetry(Symmetry::Rotate180)?, 10, "5b593ef5316cb797"),
        (plain(16)?.balance(true), 4, "4e98701d583e8454"),
        (plain(25)?.difficulties([Difficulty::Easy]).clues(300..=310)?, 4, "5d16c99a9f51ba69"),
    ];
    for (puzzles, count, hash) in cases {
        let run = Run::sized_puzzles(&puzzles, 0..count)?;
        assert_slow_hash(hash, |threads, out| {
            run.write(Writer::new(out, Format::Csv, &Workers::new(threads))).map(drop)
        });
    }
    let puzzles = [plain(16)?.get(0)?.0, plain(16)?.get(1)?.0];
    assert_hash("3bb9a629c48ee5fe", |threads, out| {
        let (mut steps, workers) = (Conversion::default(), Workers::new(threads));
        (steps.augment, steps.clues, steps.seed) = (Some(5), Some(100..=120), 7);
        steps
            .write([Ok(puzzles.to_vec().into())], [], Writer::new(out, Format::Line, &workers))
            .map(drop)
    });
    Ok(())
}

#[test]
fn a_random_order_and_the_splits_of_a_conversion() -> Result<(), Error> {
    for (side, hash) in [(9, "c4a9b3be482c6b93"), (6, "c0b8ada4ca5c8cc6"), (12, "d69efb1f4dab1b3e")]
    {
        let grid = |at| match side {
            9 => Grids::new(7).uniform(true).first_digit(Some(4)).ok()?.get(at).map(Board::from),
            _ => SizedGrids::new(7, Size::new(side).ok()?).ok()?.uniform(true).get(at),
        };
        let records = Vec::from_iter((0..200).filter_map(grid));
        assert_hash(hash, |threads, out| {
            let scratch = tempfile::tempdir()?;
            let workers = Workers::new(threads);
            let (mut sort, mut deal, mut sorted) =
                (Conversion::default(), Conversion::default(), vec![]);
            (sort.sort, sort.seed, deal.seed) = (Some(SortKey::Random), 9, 8);
            sort.write(
                [Ok(records.clone().into())],
                [],
                Writer::new(&mut sorted, Format::Csv, &workers),
            )?;
            let splits =
                Splits::new(scratch.path(), [("a", 70.0), ("b", 30.0)], Format::Line, &workers)?;
            deal.write_splits([Ok(Reader::new("sorted", Cursor::new(sorted)))], [], splits)?;
            Ok(out.write_all(&std::fs::read(scratch.path().join("b/part-00001.txt"))?)?)
        });
    }
    Ok(())
}

#[test]
fn prompts_completions_and_moves() -> Result<(), Error> {
    let run = Run::puzzles(&Puzzles::new(1), 0..300)?;
    let table = Layout::new(Format::Json).columns([Field::Prompt, Field::Completion]);
    assert_slow_hash("42dfd6395d59dab1", |threads, out| {
        let layout = table.clone().board(BoardStyle::Rows);
        run.write(Writer::new(out, layout, &Workers::new(threads))).map(drop)
    });
    let run = Run::sized_puzzles(&SizedPuzzles::new(1, Size::new(10)?)?, 0..3)?;
    assert_hash("e4aff1d926013ae7", |threads, out| {
        let layout = table.clone().think(Some(Think::None));
        run.write(Writer::new(out, layout, &Workers::new(threads))).map(drop)
    });
    assert_slow_hash("5bb546aa38134ec0", |threads, out| {
        let puzzles = (0..300).map(|at| Puzzles::new(1).get(at).map(|(puzzle, _)| puzzle.into()));
        let all = sudoku_gen::batch::moves(
            &puzzles.collect::<Result<Vec<_>, _>>()?,
            &Workers::new(threads),
        )?;
        out.extend(all.into_iter().flatten().flatten().flatten());
        let names = (1..=36).filter_map(Technique::from_number);
        out.extend(names.flat_map(|name| name.to_string().into_bytes()));
        assert_eq!(Technique::from_number(37), Some(Technique::Trial));
        Ok(())
    });
    Ok(())
}

#[test]
fn traces_and_the_steps_of_other_sizes() -> Result<(), Error> {
    let traces = Layout::new(Format::Csv).columns([Field::Trace, Field::Guesses]);
    let chats = Layout::new(Format::Jsonl).columns([Field::Messages, Field::Order]);
    for (side, count, layout, hash) in [
        (4, 300, &traces, "744701d1d11a4ffb"),
        (9, 1_000, &traces, "f1265a0a93b2d635"),
        (12, 30, &traces, "cac97efe6facfa01"),
        (4, 300, &chats, "744daabd291f85b3"),
        (12, 30, &chats, "48ac097499e2f77d"),
        (16, 3, &chats, "bcb23a017875b150"),
    ] {
        let run = Run::sized_puzzles(&SizedPuzzles::new(1, Size::new(side)?)?, 0..count)?;
        assert_slow_hash(hash, |threads, out| {
            run.write(Writer::new(out, layout, &Workers::new(threads))).map(drop)
        });
    }
    Ok(())
}

#[test]
fn variants_with_their_prompts_steps_and_traces() -> Result<(), Error> {
    let columns = [
        Field::Variant,
        Field::Puzzle,
        Field::Cages,
        Field::Regions,
        Field::Rating,
        Field::Messages,
        Field::Trace,
    ];
    let layout = &Layout::new(Format::Jsonl).columns(columns);
    for (variant, hash) in [
        (Variant::Killer, "3745b91d6733fb9c"),
        (Variant::Jigsaw, "dfccaef551b41e45"),
        (Variant::Diagonal, "c9b7b74ad7425144"),
    ] {
        assert_slow_hash(hash, |threads, out| {
            for side in [6, 8, 9] {
                let usual = SizedPuzzles::new(1, Size::new(side)?)?.variant(Some(variant))?;
                let graded = usual
                    .clone()
                    .difficulties([Difficulty::Easy, Difficulty::Medium])
                    .balance(true);
                let full = usual
                    .clone()
                    .first_digit(Some(2))?
                    .clues(side * side / 2..=side * side / 2 + 3)?;
                for puzzles in [usual, graded, full.symmetry(Symmetry::Mirror)?] {
                    let run = Run::new(&puzzles, 0..6)?.splits([("train", 4), ("test", 2)])?;
                    for split in ["train", "test"].into_iter().filter_map(|name| run.split(name)) {
                        split.write(Writer::new(&mut *out, layout, &Workers::new(threads)))?;
                    }
                }
            }
            Ok(())
        });
    }
    Ok(())
}

#[test]
fn ranks() {
    let ranks = [
        (0, "123456789456789123789123456561234897234897561897561234615342978342978615978615342"),
        (1, "123456789456789123789123456561234897234897561897561234615342978978615342342978615"),
        (
            1_000_000_000_000,
            "123489756456723189789156423564897312238541697917632548692315874871264935345978261",
        ),
        (
            Grid::COUNT - 1,
            "987145236654923781321867945896714352542396817173582469769431528415278693238659174",
        ),
    ];
    for (rank, text) in ranks {
        assert_eq!(Grid::unrank(rank).unwrap().to_string(), text);
        assert_eq!(text.parse::<Grid>().unwrap().rank(), rank);
    }
    assert_hash_at(&[1], "e20febf235d826dd", |_, out| {
        (0..20_000).try_for_each(|step| {
            Grid::unrank(step * 333_545_187_601_053_641)
                .map(|grid| out.extend(format!("{grid}\n").bytes()))
        })
    });
}
