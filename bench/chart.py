"""Draws the headline ratios of a run as an SVG bar chart."""

import math
from html import escape

from harness import Ratio

# By the work and the peer that a suite reports.
HEADLINES = {
    ("count(gen_id())", "uuidv7()"): "Mint an id, against uuidv7()",
    ("count(gen_id())", "nextval"): "Mint an id, against nextval",
    ("bulk INSERT", "uuidv7()"): "Bulk INSERT, against uuidv7()",
    ("bulk INSERT", "bigserial"): "Bulk INSERT, against bigserial",
    ("COPY text in", "uuid"): "COPY in, against uuid",
    ("the last hour of 10,000,000 rows", "uuid_extract_timestamp(id)"): (
        "The last hour of 10M rows, against a UUIDv7 key"
    ),
    ("a & b, halves of pool8", "INTERSECT of bigint"): "Intersect two sets, against INTERSECT",
    ("a & b, halves of pool8", "roaring"): "Intersect two sets, against roaringbitmap64",
    ("pack[i], stored pool8", "uuid[] subscript"): "One of a million stored ids, against uuid[]",
}

WIDTH, LABELS, ROW, TOP = 800, 400, 28, 52
BARS = WIDTH - LABELS - 70


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def draw(ratios: list[Ratio]) -> str:
    """The axis is logarithmic, and bars start at 1x: level with the peer."""
    measured = {(ratio.work, ratio.peer): ratio for ratio in ratios}
    headlines = [measured[key] for key in HEADLINES if key in measured]
    decades = math.ceil(math.log10(max([10.0, *(ratio.speedup for ratio in headlines)])))
    bottom = TOP + ROW * len(headlines)

    def x_of(speedup: float) -> float:
        return LABELS + BARS * math.log10(max(speedup, 1)) / decades

    title = "How many times faster idgen is (log scale)"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 32}" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(12, 28, title, 'font-size="16" font-weight="bold"'),
    ]
    for decade in range(decades + 1):
        x = x_of(10**decade)
        parts.append(f'<path d="M{x:.0f} {TOP - 4}V{bottom}" stroke="#ccc"/>')
        parts.append(text(x, bottom + 18, f"{10**decade:,}x", 'text-anchor="middle" fill="#666"'))
    for row, ratio in enumerate(headlines):
        y, end = TOP + ROW * row, x_of(ratio.speedup)
        parts.append(
            text(LABELS - 10, y + 15, HEADLINES[ratio.work, ratio.peer], 'text-anchor="end"')
        )
        parts.append(f'<path d="M{LABELS} {y}H{end:.0f}v20H{LABELS}z" fill="#336791"/>')
        parts.append(text(end + 6, y + 15, ratio.speedup_text))
    return "\n".join([*parts, "</svg>", ""])
