use super::forms::nested;
use super::*;

#[test]
fn long_documents_are_read_in_any_sips() {
    let samples = samples(7_000, &mut rng(23));
    for form in [
        JsonListOfObjects,
        PandasJsonByColumn,
        JsonListsWithUnknownKeys,
        JsonApiReply,
        JsonListByLevel,
    ] {
        let expected = || {
            samples
                .iter()
                .map(|&(cells, solution)| (cells, has_solutions(form).then_some(solution)))
        };
        let text = |count| file(form, &samples[..count], "·", |_, piece| piece).into_bytes();
        assert!(boards(&read(text(7_000)).unwrap()).eq(expected()), "{form:?}");
        assert!(
            boards(&read_stream(Trickle(Cursor::new(text(5)))).unwrap()).eq(expected().take(5)),
            "{form:?}"
        );
    }
}

#[test]
fn values_beside_a_record_are_not_records() {
    let [(cells, solution), (other, _)] = samples(2, &mut rng(24))[..] else { unreachable!() };
    let p = Puzzle(cells);
    let s = Puzzle(solution);
    let q = Puzzle(other);
    let mask = nested(&cells.map(|cell| cell.min(1)), "0");
    for text in [
        format!(
            r#"{{"board":"{p}","mask":{mask},"original":"{p}","full":"{s}","at":"2024-01-01 12:00:00.123456",}}"#
        ),
        format!(
            r#"{{"question":"Solve it","puzzle":"{p}","solution":"{s}","meta":{{"state":"{q}","answer":3}}}}"#
        ),
        format!(r#"{{"columns":["id","a","b"],"index":[0],"data":[[7,"{p}","{s}"]],"puzzles":1}}"#),
        format!(r#"{{"rating":{{"0":3}},"puzzle":{{"0":"{p}"}},"solution":{{"0":"{s}"}}}}"#),
    ] {
        assert!(boards(&read(&text).unwrap()).eq([(cells, Some(solution))]), "{text}");
    }
    let levels = read(format!(r#"{{"easy":["{p}","{q}"],"hard":["{p}"]}}"#)).unwrap();
    assert!(boards(&levels).eq([(cells, None), (other, None), (cells, None)]));
    let latin =
        [b"{\"by\":\"caf\xe9\",\"solution\":null,", format!("\"puzzle\":\"{p}\"}}").as_bytes()]
            .concat();
    assert!(read(latin).unwrap()[0].lacks_solution);
}

#[test]
fn damage_is_named_with_its_line() {
    let (cells, solution) = samples(1, &mut rng(24))[0];
    let p = Puzzle(cells);
    let s = Puzzle(solution);
    let rows = nested(&solution, "").replace("], ", "],\n");
    let eight_rows = format!(
        "{}]",
        rows.rsplit_once(',')
            .map(|split| split.0.rsplit_once("],").unwrap().0.to_owned() + "]")
            .unwrap()
    );
    let cases = [
        (format!("[{{\"a\":\"{p}\"}},\n{{\"a\":\"{p}\"}}"), "f:2: the JSON is cut off"),
        (format!("[{{\"a\":\"{p}\"}},\n{{\"a\":null}}]"), "f:2: a: the value is empty"),
        (format!("{{\"a\":[\"{p}\",\n\"lost\"]}}"), "f:2: a: expected a board"),
        (
            format!("{{\"puzzle\":\"{p}\",\n\"solution\":\"NaN\"}}"),
            "f:1: solution: expected a board",
        ),
        (
            format!("{{\"puzzles\":[\"{p}\",\"{p}\"],\n\"solutions\":[\"{s}\"]}}"),
            "f: the lists differ in length",
        ),
        (format!("{{\"a\":\n{eight_rows}}}"), "f:1: a: this list has 8 items"),
        (
            format!("{{\"a\":{}}}", rows.replacen("],\n[", "],\n[10, ", 1)),
            "f:1: a: a board is 81 cells or 9 rows",
        ),
        (format!("{{\"a\":{}", "[".repeat(1_000_000)), "f:1: the JSON is cut off"),
        (format!("{{\"a\":\"{}\"}}", "a".repeat(17 << 20)), "f:1: this JSON value is longer than"),
        ("{\"a\": [[1],[-Infinity1,9]]}".into(), "f:1: the JSON is cut off or damaged"),
        ("{\"a\": [1 2]}".into(), "f:1: the JSON is cut off or damaged"),
        ("{\"a\": 1}".into(), "f:1: a: expected a board"),
    ];
    assert_all_refused(cases);
}
