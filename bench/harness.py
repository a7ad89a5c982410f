"""What a benchmark case works with: a fresh database, timers, and the table of results."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg

PGBENCH_SCRIPTS = Path(__file__).parent / "pgbench"

# Does the work once and returns the seconds it took.
Timer = Callable[[], float]


@dataclass
class Peer:
    name: str
    timer: Timer
    # The least that the peer's time divided by idgen's should be.
    target: float | None = None


@dataclass
class Ratio:
    work: str
    seconds: float
    peer: str
    peer_seconds: float
    target: float | None

    @property
    def speedup(self) -> float:
        return self.peer_seconds / self.seconds

    @property
    def speedup_text(self) -> str:
        return f"{self.speedup:,.{2 if self.speedup < 10 else 0}f}x"

    @property
    def missed(self) -> bool:
        return self.target is not None and self.speedup < self.target


@dataclass
class Note:
    work: str
    text: str


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def format_seconds(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}".replace("1e+03", "1000")
    return f"{seconds * 1e9:.3g} ns".replace("1e+03", "1000")


class Bench:
    def __init__(self, db: psycopg.Connection[Any], scale: float, rounds: int | None) -> None:
        self.db = db
        self.scale = scale
        # Overrides every comparison's own number.
        self.rounds = rounds
        self.version = db.info.server_version // 10000
        # A folder that the server can read and write.
        self.scratch = Path(os.environ["IDGEN_SCRATCH"])
        self.ratios: list[Ratio] = []
        self.notes: list[Note] = []

    def size(self, usual: int) -> int:
        return max(1, round(usual * self.scale))

    def sql(self, statements: str) -> None:
        self.db.execute(statements.encode())

    def value(self, query: str) -> Any:
        return self.db.execute(query.encode()).fetchall()[0][0]

    def try_extension(self, name: str) -> bool:
        """Creates a peer's extension, or notes that the server lacks it."""
        if not self.value(f"SELECT count(*) FROM pg_available_extensions WHERE name = '{name}'"):
            self.note(f"peer {name}", "skipped: the server does not have it")
            return False
        self.sql(f"CREATE EXTENSION IF NOT EXISTS {name}")
        return True

    def has_uuidv7(self) -> bool:
        if self.version < 18:
            self.note("peer uuidv7()", "skipped: it needs PostgreSQL 18 (--pg 18)")
        return self.version >= 18

    def query(self, timed: str, before: str | None = None) -> Timer:
        def run() -> float:
            if before:
                self.sql(before)
            start = time.perf_counter()
            self.sql(timed)
            return time.perf_counter() - start

        return run

    def pgbench(self, script: Path, clients: int, seconds: int) -> float:
        """The seconds per transaction, over all clients."""
        options = f"-n -M prepared -c {clients} -j {min(clients, 2)} -T {seconds} -f".split()
        output = self.run("pgbench", *options, str(script), self.db.info.dbname)
        return 1 / float(re.findall(r"^tps = ([\d.]+)", output, re.MULTILINE)[0])

    def micro(self, program: str, *arguments: str) -> dict[str, float]:
        """Runs a program of bench/micro, whose lines are a name, a tab and a number."""
        output = self.run(os.path.join(os.environ["IDGEN_MICRO"], program), *arguments)
        fields = (line.split("\t") for line in output.splitlines())
        return {name: float(number) for name, number in fields}

    @staticmethod
    def run(*command: str) -> str:
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def compare(
        self, work: str, ours: Timer, peers: Sequence[Peer], per: float = 1, rounds: int = 9
    ) -> None:
        """Runs idgen and its peers in turn, and records the round with the median ratio.

        A machine's speed drifts, so times are compared only within a round.
        """
        rounds = self.rounds or rounds
        timers = [ours, *(peer.timer for peer in peers)]
        times: list[list[float]] = [[] for _ in timers]
        for round_number in range(rounds):
            # Nobody always goes first.
            for turn in range(len(timers)):
                contestant = (turn + round_number) % len(timers)
                times[contestant].append(timers[contestant]() / per)
        for peer, peer_times in zip(peers, times[1:], strict=True):
            pairs = sorted(zip(times[0], peer_times, strict=True), key=lambda p: p[1] / p[0])
            seconds, peer_seconds = pairs[(rounds - 1) // 2]
            self.ratio(work, seconds, peer.name, peer_seconds, peer.target)

    def ratio(
        self, work: str, seconds: float, peer: str, peer_seconds: float, target: float | None = None
    ) -> None:
        self.ratios.append(Ratio(work, seconds, peer, peer_seconds, target))
        progress(f"  {work}: {self.ratios[-1].speedup_text} {peer}")

    def note(self, work: str, text: str) -> None:
        self.notes.append(Note(work, text))
        progress(f"  {work}: {text}")
