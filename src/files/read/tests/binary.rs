use std::io::Write;

use zip::write::SimpleFileOptions;

use super::*;

fn npy(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(vec![], flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(vec![]));
    for (name, bytes) in files {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn compressed_files_are_read_and_cut_ones_are_errors() {
    let text =
        file(CsvWithQuotedNotes, &samples(300, &mut rng(25)), ".", |_, piece| piece).into_bytes();
    let (first, second) = text.split_at(10_000);
    let packed = [
        [gzip(first), gzip(second)].concat(),
        gzip(&zipped(&[("set/a.csv", &text), ("__MACOSX/._a.csv", b"\0")])),
        #[cfg(feature = "zstd")]
        [first, second].map(|half| zstd::encode_all(half, 3).unwrap()).concat(),
    ];
    for bytes in packed {
        assert_eq!(read(&bytes).unwrap(), read(&text).unwrap());
        assert_refused(&bytes[..bytes.len() - 5], "f: cannot unpack the");
    }
    assert_refused(gzip(&gzip(&gzip(&text))), "f: is compressed more than twice");
    assert_refused(zipped(&[("a.csv", &text), ("b.csv", &text)]), "f: is a zip archive of several");
}

#[test]
fn a_bomb_is_refused() {
    let spaces = [&[b' '; 9_999][..], b"\n"].concat().repeat(2_000);
    assert_refused(gzip(&spaces), "f: it expands past the limit of 500");
    assert_refused(zipped(&[("a", &spaces)]), "f: it expands past the limit of 500");
}

#[test]
fn a_value_that_is_no_cell_is_an_error_in_every_type() {
    type Encode = fn(f64) -> Vec<u8>;
    let types: [(&str, Encode, &[f64]); 5] = [
        ("B", |cell| vec![cell as u8], &[10.0, 255.0]),
        (">i2", |cell| (cell as i16).to_be_bytes().into(), &[-2.0, 257.0]),
        ("int64", |cell| (cell as i64).to_le_bytes().into(), &[4_294_967_297.0]),
        ("=f4", |cell| (cell as f32).to_le_bytes().into(), &[0.5, f64::INFINITY]),
        ("<U1", |cell| (48 + cell as u32).to_le_bytes().into(), &[10.0]),
    ];
    let cells = samples(1, &mut rng(26))[0].0;
    for (descr, encode, wrong) in types {
        let array = |last: f64| {
            let values = cells.iter().chain(&cells[..80]).map(|&cell| cell.into()).chain([last]);
            npy(descr, "2L, 9L, 9L, 1L", &Vec::from_iter(values.flat_map(encode)))
        };
        assert!(boards(&read(array(cells[80].into())).unwrap()).eq([(cells, None); 2]), "{descr}");
        wrong.iter().for_each(|&number| assert_refused(array(number), "f:2: a "));
    }
    assert_refused(npy("<c8", "9, 9", &[]), "f: the array has the type \"<c8\"");
}

#[test]
fn the_arrays_of_an_archive_pair_up() {
    let (puzzles, solutions): (Vec<_>, Vec<_>) = samples(200, &mut rng(27)).into_iter().unzip();
    let array =
        |boards: &[Cells]| npy("|u1", &format!("{}, 81", boards.len()), boards.as_flattened());
    let [x, y, test_x, test_y] =
        [&puzzles[..150], &solutions[..150], &puzzles[150..], &solutions[150..]].map(array);
    let levels = npy("|u1", "2,", &[20, 30]);
    let files = [
        ("y.npy", &y[..]),
        ("x.npy", &x),
        ("levels.npy", &levels),
        ("x2.npy", &test_x),
        ("y2.npy", &test_y),
    ];
    let expected = || puzzles.iter().zip(&solutions).map(|(&puzzle, &grid)| (puzzle, Some(grid)));
    assert!(boards(&read(zipped(&files[..3])).unwrap()).eq(expected().take(150)));

    // A training set and a test set are not mixed.
    assert_refused(
        zipped(&files),
        r#"f: the arrays differ in length; name one of "y", "x", "x2", "y2""#,
    );
    let test_set = Reader::new("f", Cursor::new(zipped(&files))).puzzle_column("x2");
    assert!(boards(&Vec::from_iter(test_set.map(Result::unwrap))).eq(expected().skip(150)));
    assert_refused(
        zipped(&[("run/data.pkl", b"."), ("run/version", b"3")]),
        "f: is a file of torch.save",
    );
}
