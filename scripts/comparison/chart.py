"""The chart: a bar for each ratio, and a tick at its target."""

from html import escape

from .cases import Case

WIDTH, LABELS, BARS, ROW = 820, 300, 410, 24
INK, MET, MISSED = "#24292f", "#2f7ebc", "#d9822b"
PANELS = {
    "x floor": "Time, against only writing 163 MB to a file (shorter is better)",
    "x crate": "Speed on one core, against the sudoku crate 0.8 (longer is better)",
}


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words.replace("`", ""))}</text>'


def bar(case: Case, value: float, scale: float, y: int) -> list[str]:
    tick = LABELS + scale * (case.target or 0)
    end = LABELS + scale * value
    colour = MET if case.is_met(value) else MISSED
    return [
        text(LABELS - 10, y + 13, case.name, 'text-anchor="end"'),
        f'<rect x="{LABELS}" y="{y}" width="{end - LABELS:.1f}" height="17" fill="{colour}"/>',
        f'<rect x="{tick - 1:.1f}" y="{y - 2}" width="2" height="21"/>',
        text(max(end, tick) + 8, y + 13, case.show(value)),
    ]


def chart(values: list[tuple[Case, float]], hardware: str) -> str:
    shapes, y = [], 8
    for unit, title in PANELS.items():
        rows = [(case, value) for case, value in values if case.unit == unit]
        scale = BARS / max(max(value, case.target or 0) for case, value in rows)
        shapes.append(text(16, y + 22, title, 'font-size="15" font-weight="bold"'))
        y += 36
        for case, value in rows:
            shapes += bar(case, value, scale, y)
            y += ROW
        y += 8
    note = f"A tick is a target; orange misses it. {hardware}."
    shapes.append(text(16, y + 14, note, 'font-size="12" fill="#57606a"'))
    size = f'width="{WIDTH}" height="{y + 28}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13"'
    return "\n".join([f'{head} fill="{INK}">', f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
