"""The manual's tables: one for each group."""

from .case import CRATE_PUZZLES, Case, Reading
from .cases import GROUPS


def comparison(case: Case, reading: Reading) -> str:
    """Empty where the other side is only a yardstick for a target."""
    if case.unit in (CRATE_PUZZLES, "x release", "MiB"):
        return ""
    words = case.show(reading.value)
    if case.higher_is_better:
        words = words.replace(" x ", " times as fast as ")
    return f"{words.replace(' x ', ' times as long as ')} ({reading.other})"


def tables(results: list[tuple[Case, Reading]]) -> str:
    lines = []
    for group in GROUPS:
        rows = [
            [
                case.name.removeprefix("Python: "),
                case.threads,
                reading.ours,
                comparison(case, reading),
            ]
            for case, reading in results
            if case.group == group
        ]
        width = 4 if any(row[3] for row in rows) else 3
        head = [[group, "Threads", "Takes", "Compared"], ["---"] * 4]
        lines += ["", *(f"| {' | '.join(row[:width])} |" for row in head + rows)]
    return "\n".join(lines)
