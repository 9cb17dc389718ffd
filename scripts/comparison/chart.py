"""The chart: a bar for each ratio, under a grey one for what it is compared with."""

from html import escape

from .case import Case

WIDTH, LABELS, BARS, ROW = 820, 300, 410, 24
INK, OURS, OTHER = "#24292f", "#2f7ebc", "#afb8c1"
PANELS = {
    "x floor": ("Time (shorter is better)", "the floor: only writing 163 MB"),
    "x crate": ("Speed on one core (longer is better)", "the sudoku crate 0.8"),
}


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words.replace("`", ""))}</text>'


def bar(name: str, figure: str, length: float, colour: str, y: int) -> list[str]:
    return [
        text(LABELS - 10, y + 13, name, 'text-anchor="end"'),
        f'<rect x="{LABELS}" y="{y}" width="{length:.1f}" height="17" fill="{colour}"/>',
        text(LABELS + length + 8, y + 13, figure),
    ]


def chart(values: list[tuple[Case, float]], hardware: str) -> str:
    shapes, y = [], 8
    for unit, (title, other) in PANELS.items():
        rows = [(case, value) for case, value in values if case.unit == unit]
        scale = BARS / max(1, *(value for _, value in rows))
        shapes.append(text(16, y + 22, title, 'font-size="15" font-weight="bold"'))
        shapes += bar(other, "1", scale, OTHER, y + 36)
        y += 36 + ROW
        for case, value in rows:
            shapes += bar(case.name, case.show(value), scale * value, OURS, y)
            y += ROW
        y += 8
    shapes.append(text(16, y + 14, f"{hardware}.", 'font-size="12" fill="#57606a"'))
    size = f'width="{WIDTH}" height="{y + 28}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13"'
    return "\n".join([f'{head} fill="{INK}">', f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
