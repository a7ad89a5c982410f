"""Finds the cases in suites/, runs each in a fresh database and prints the results as Markdown.

A case is a function named bench_<case> that takes a Bench. bench/run starts the server.
"""

import argparse
import importlib
from collections.abc import Callable, Iterable
from pathlib import Path

import psycopg

import chart
from harness import Bench, Note, Ratio, format_seconds, progress

Case = Callable[[Bench], None]


def find_cases() -> dict[str, Case]:
    cases = {}
    for path in sorted((Path(__file__).parent / "suites").glob("*.py")):
        for name, case in vars(importlib.import_module(f"suites.{path.stem}")).items():
            if name.startswith("bench_"):
                cases[f"{path.stem}.{name.removeprefix('bench_')}"] = case
    return cases


def run_case(case: Case, scale: float, rounds: int | None) -> Bench:
    with psycopg.connect(autocommit=True) as admin:
        admin.execute("CREATE DATABASE bench")
        with psycopg.connect(dbname="bench", autocommit=True, prepare_threshold=None) as db:
            bench = Bench(db, scale, rounds)
            bench.sql("CREATE EXTENSION idgen")
            case(bench)
        admin.execute("DROP DATABASE bench")
    return bench


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    table = [[cell.replace("|", r"\|") for cell in row] for row in (header, *rows)]
    if len(table) == 1:
        return
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    print()
    for row in table:
        print("|", " | ".join(map(str.ljust, row, widths)), "|")


def ratio_row(ratio: Ratio) -> list[str]:
    target = "" if ratio.target is None else f"{ratio.target:.3g}x"
    return [
        ratio.work,
        format_seconds(ratio.seconds),
        ratio.peer,
        format_seconds(ratio.peer_seconds),
        ratio.speedup_text,
        target + (" MISSED" if ratio.missed else ""),
    ]


def main() -> None:
    cases = find_cases()
    parser = argparse.ArgumentParser(prog="bench/run")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--worst-first", action="store_true")
    parser.add_argument("--chart", type=Path)
    parser.add_argument("--list", action="store_true")
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    if options.list:
        print(*cases, sep="\n")
        return

    chosen = [] if options.names else list(cases)
    for name in options.names:
        matches = [case for case in cases if name in (case, case.split(".")[0])]
        if not matches:
            parser.error(f"no suite or case is named {name}; see --list")
        chosen += matches

    ratios: list[Ratio] = []
    notes: list[Note] = []
    for number, name in enumerate(chosen, 1):
        progress(f"[{number}/{len(chosen)}] {name}")
        bench = run_case(cases[name], options.scale, options.rounds)
        ratios += bench.ratios
        notes += [note for note in bench.notes if note not in notes]

    if options.chart:
        options.chart.write_text(chart.draw(ratios))
    if options.worst_first:
        ratios.sort(key=lambda ratio: ratio.speedup)
    header = ["Work", "idgen", "Peer", "Peer's time", "Speed-up", "Target"]
    print_table(header, map(ratio_row, ratios))
    print_table(["Work", "Result"], ([note.work, note.text] for note in notes))


if __name__ == "__main__":
    main()
