//! Stats as one page that needs no other file.

use indicatif::HumanCount;
use quick_xml::escape::escape;

use super::{Bars, InputStats, Overlap, Stats};

const HEAD: &str = include_str!("page.html");

const NOTES: &str = "<p>A bar shows a share of its own input. Overlaps count distinct boards, and \
    equivalent ones include those that are the same.</p>\n";

impl Stats {
    /// What [`Stats::to_text`] shows, as a whole page of HTML. The look may change between releases.
    pub fn to_html(&self) -> String {
        let mut page = String::from(HEAD);
        let names = self
            .inputs
            .iter()
            .map(|input| format!(r#"<th colspan="2">{}</th>"#, escape(&input.path)));
        let names = format!("<th></th>{}", String::from_iter(names));
        let counts = |name, count_of: fn(&InputStats) -> u64| {
            let cell = |input| {
                format!(
                    r#"<td class="count">{}</td><td class="bar"></td>"#,
                    HumanCount(count_of(input))
                )
            };
            format!("<tr><th>{name}</th>{}</tr>\n", String::from_iter(self.inputs.iter().map(cell)))
        };
        let mut rows = counts("records", |input| input.records);
        if self.inputs.iter().any(|input| input.unreadable > 0) {
            rows += &counts("unreadable", |input| input.unreadable);
        }
        page += &section("inputs", &names, &rows);
        if !self.overlaps.is_empty() {
            let titles = String::from_iter(Overlap::NAMES.map(|name| format!("<th>{name}</th>")));
            let rows = String::from_iter(self.overlaps.iter().map(overlap_row));
            page += &section("overlaps", &format!("<th></th><th></th>{titles}"), &rows);
        }
        for (field, rows) in self.charts() {
            page +=
                &section(&field.to_string(), &names, &String::from_iter(rows.iter().map(bars_row)));
        }
        page + NOTES + "</body>\n</html>\n"
    }
}

fn section(title: &str, head: &str, rows: &str) -> String {
    format!(
        "<section class=\"{title}\">\n<h2>{title}</h2>\n<table>\n<thead><tr>{head}</tr></thead>\n\
        <tbody>\n{rows}</tbody>\n</table>\n</section>\n"
    )
}

fn bars_row(Bars { value, each }: &Bars<'_>) -> String {
    let cells = |&(count, length): &(u64, f64)| match count {
        0 => r#"<td class="count"></td><td class="bar"></td>"#.into(),
        _ => format!(
            r#"<td class="count">{}</td><td class="bar"><div style="width:{:.1}%"></div></td>"#,
            HumanCount(count),
            100.0 * length
        ),
    };
    format!("<tr><th>{value}</th>{}</tr>\n", String::from_iter(each.iter().map(cells)))
}

fn overlap_row(overlap: &Overlap) -> String {
    let [one, other] = overlap.paths.each_ref().map(escape);
    let cell = |count| match count {
        None => "<td>–</td>".into(),
        Some(0) => "<td>0</td>".into(),
        Some(count) => format!(r#"<td class="leak">{}</td>"#, HumanCount(count)),
    };
    format!(
        "<tr><th>{one}</th><th>{other}</th>{}</tr>\n",
        String::from_iter(overlap.counts().map(cell))
    )
}
