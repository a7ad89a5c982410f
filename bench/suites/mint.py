"""Minting: in a query, as a key's default, under pgbench and in C."""

from functools import partial

from harness import PGBENCH_SCRIPTS, Bench, Peer, Timer, format_seconds

OUR_KEY = "infino_id DEFAULT gen_id()"


def peer_keys(bench: Bench) -> dict[str, str]:
    keys = {"bigserial": "bigserial", "UUIDv4": "uuid DEFAULT gen_random_uuid()"}
    if bench.has_uuidv7():
        keys["uuidv7()"] = "uuid DEFAULT uuidv7()"
    return keys


def make_table(bench: Bench, key: str) -> None:
    setup = str(PGBENCH_SCRIPTS / "setup.sql")
    bench.run("psql", "-Xq", "-v", f"key={key}", "-f", setup, bench.db.info.dbname)
    bench.sql("CHECKPOINT")


def bench_calls(bench: Bench) -> None:
    rows = bench.size(2_000_000)
    bench.sql("CREATE SEQUENCE plain; CREATE SEQUENCE cached CACHE 10000")

    def count(call: str) -> Timer:
        return bench.query(f"SELECT count({call}) FROM (SELECT generate_series(1, {rows})) AS s")

    peers = [
        Peer("nextval", count("nextval('plain')"), 4),
        Peer("nextval, CACHE 10000", count("nextval('cached')"), 2),
        Peer("UUIDv4", count("gen_random_uuid()")),
        Peer("no call", count("1")),
    ]
    if bench.has_uuidv7():
        peers.insert(0, Peer("uuidv7()", count("uuidv7()"), 10))
    bench.compare("count(gen_id())", count("gen_id()"), peers, per=rows)


def bench_run(bench: Bench) -> None:
    rows = bench.size(10_000_000)

    def count(call: str) -> Timer:
        return bench.query(f"SELECT count(n) FROM (SELECT {call} AS n) AS s")

    series = Peer("generate_series", count(f"generate_series(1, {rows}::bigint)"), 1 / 1.6)
    bench.compare("gen_id_run(n)", count(f"gen_id_run({rows})"), [series], per=rows)


def bench_insert(bench: Bench) -> None:
    rows = bench.size(1_000_000)
    targets = {"uuidv7()": 1.5, "bigserial": 1.15}

    def insert(key: str) -> float:
        make_table(bench, key)
        return bench.query(f"INSERT INTO idgen_bench (payload) SELECT generate_series(1, {rows})")()

    keys = peer_keys(bench)
    peers = [Peer(name, partial(insert, key), targets.get(name)) for name, key in keys.items()]
    bench.compare("bulk INSERT", partial(insert, OUR_KEY), peers, per=rows)


def compare_pgbench(bench: Bench, work: str, script: str) -> None:
    def load(key: str, clients: int) -> float:
        make_table(bench, key)
        return bench.pgbench(PGBENCH_SCRIPTS / script, clients, seconds=2)

    keys = peer_keys(bench)
    for clients in (1, 4, 16, 64):
        peers = [Peer(name, partial(load, key, clients), 1) for name, key in keys.items()]
        bench.compare(f"{work}, -c {clients}", partial(load, OUR_KEY, clients), peers, rounds=5)


def bench_pgbench_one(bench: Bench) -> None:
    compare_pgbench(bench, "pgbench, 1 row", "insert_one.sql")


def bench_pgbench_batch(bench: Bench) -> None:
    compare_pgbench(bench, "pgbench, 100 rows", "insert_batch.sql")


def bench_in_c(bench: Bench) -> None:
    seconds = bench.micro("mint")
    for level, target in (("AVX2", 2.5), ("AVX-512", 4)):
        work = f"C: batches of 1,024, {level}"
        if level in seconds:
            bench.ratio(work, seconds[level], "scalar loop", seconds["scalar"], target)
        else:
            bench.note(work, "skipped: this processor lacks it")
    two, one = seconds["two processes"], seconds["one process"]
    bench.ratio("C: batches of 1,024, two processes", two, "one process", one, 1.8)
    bench.note("C: one id, with the staleness check", format_seconds(seconds["checked"]))
    bench.note("C: one id, without it", format_seconds(seconds["unchecked"]))
