use std::io::Read;

use crate::{Folder, GRID, UNIQUE};

/// As a reader that stops after one member or frame, and needs a frame to state its length.
fn unpacked(bytes: &[u8], extension: &str) -> Vec<u8> {
    let mut text = vec![];
    if extension == "gz" {
        flate2::read::GzDecoder::new(bytes).read_to_end(&mut text).unwrap();
    } else {
        zstd::Decoder::new(bytes).unwrap().single_frame().read_to_end(&mut text).unwrap();
        let stated = zstd::zstd_safe::get_frame_content_size(bytes).unwrap();
        assert_eq!(stated, Some(text.len() as u64));
    }
    text
}

#[test]
fn every_text_unpacks_to_the_plain_one_and_is_the_same_at_any_thread_count() {
    let folder = Folder::new();
    folder.ok("puzzles -c 5 --seed 1 -o in.csv");
    for (line, name) in [
        ("-c 9000 --seed 1", "a.txt"),
        ("-c 3000 --seed 1 --format pretty", "a"),
        ("puzzles -c 4000 --clues 60 --seed 1", "a.csv"),
        ("puzzles -c 3 --seed 1", "a.html"),
        ("solve in.csv", "a.sdm"),
        ("explain in.csv", "a.jsonl"),
    ] {
        folder.ok(&format!("{line} -o {name}"));
        for extension in ["gz", "zst"] {
            let packed = [1, 5].map(|threads| {
                folder.ok(&format!("{line} -t {threads} -o {name}.{extension}"));
                folder.bytes(&format!("{name}.{extension}"))
            });
            assert!(packed[0] == packed[1], "{line}");
            assert!(unpacked(&packed[0], extension) == folder.bytes(name), "{line}");
            assert!(3 * packed[0].len() < 2 * folder.bytes(name).len(), "{line}");
        }
    }
}

#[test]
fn an_empty_result_is_a_valid_file_and_a_default_name_takes_the_extension() {
    let folder = Folder::new();
    folder.write("a", GRID);
    folder.ok("convert a --exclude a -o none.gz");
    assert!(!folder.bytes("none.gz").is_empty());
    assert_eq!(unpacked(&folder.bytes("none.gz"), "gz"), b"");
    folder.ok("convert a --exclude a -o none.zst");
    assert_eq!(unpacked(&folder.bytes("none.zst"), "zst"), b"");
    folder.ok("puzzles -c 2 --compression zstd");
    folder.ok("verify puzzles.csv.zst -c 2");

    folder.write("b", format!("{UNIQUE}\n{UNIQUE}\n{}\n", &UNIQUE[1..]));
    folder.run("solve b -o b.gz").fails(&["b:3"]);
    assert!(!folder.path("b.gz").exists());
}

#[test]
fn compressed_parts_are_checked_with_or_without_their_checksums() {
    let (folder, line) = (Folder::new(), "-c 900 --seed 1 --parts 3 --compression gzip -o run");
    folder.ok(line);
    std::fs::remove_dir_all(folder.path("run/.checksums")).unwrap();
    folder.ok(line);
    folder.ok("verify run -c 900");
    let part = folder.bytes("run/part-00002.txt.gz");
    folder.write("run/part-00002.txt.gz", &part[..part.len() - 9]);
    folder.run(line).fails(&["part-00002.txt.gz", "damaged"]);
    folder.run("-c 900 --seed 1 --parts 3 -o run").fails(&["compression", "gzip"]);
}

#[test]
fn a_part_of_unknown_length_states_it_and_has_the_right_checksum() {
    let folder = Folder::new();
    let make = "puzzles -c 4000 --clues 60 --seed 1 --format csv";
    folder.ok(&format!("{make} --compression zstd --parts 1 -o run"));
    folder.ok("convert run --splits train=100% --format csv --compression zstd -o set");
    folder.ok("verify run");
    folder.ok("verify set");
    let text = folder.ok(&format!("{make} -o -"));
    assert!(unpacked(&folder.bytes("run/part-00001.csv.zst"), "zst") == text.as_bytes());
    assert!(unpacked(&folder.bytes("set/train/part-00001.csv.zst"), "zst").starts_with(b"puzzle,"));
}
