"""psycopg 3, in the format named by the argument: text or binary."""

import sys
from decimal import Decimal

import psycopg
from psycopg.types import TypeInfo
from psycopg.types.numeric import NumericBinaryLoader

import scenario

conn = psycopg.connect(autocommit=True)
binary = sys.argv[1] == "binary"

if binary:
    info = TypeInfo.fetch(conn, "infino_id")
    info.register(conn)
    conn.adapters.register_loader(info.oid, NumericBinaryLoader)


def rows(query, *parameters):
    return conn.execute(query, parameters, binary=binary).fetchall()


def page_after(last):
    if last is None:
        return rows("SELECT id, item FROM orders ORDER BY id LIMIT 500")
    return rows("SELECT id, item FROM orders WHERE id > %s ORDER BY id LIMIT 500", last)


def minted_at(time):
    query = "SELECT *, id_timestamp(id) FROM orders WHERE id_timestamp(id) BETWEEN %s AND %s"
    return [(key, item) for key, item, minted in rows(query, time, time) if minted == time]


ids = scenario.run(
    insert=lambda item: rows("INSERT INTO orders (item) VALUES (%s) RETURNING id", item)[0][0],
    page_after=page_after,
    find=lambda key: rows("SELECT item FROM orders WHERE id = %s", key)[0][0],
    find_any=lambda keys: rows("SELECT id, item FROM orders WHERE id = ANY(%s) ORDER BY id", keys),
    minted_at=minted_at,
)

# As integers, ids travel as smallint, bigint or numeric according to their size.
numbers = [int(key) for key in ids]
for number in numbers:
    assert int(rows("SELECT id FROM orders WHERE id = %s", number)[0][0]) == number
assert len(rows("SELECT id FROM orders WHERE id = ANY(%s)", numbers)) == len(numbers)

conn.execute("CREATE TEMP TABLE copied (id infino_id)")
if binary:
    with conn.cursor().copy("COPY copied (id) FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["numeric"])
        for key in ids:
            copy.write_row([Decimal(key)])
else:
    with conn.cursor().copy("COPY copied (id) FROM STDIN") as copy:
        for key in ids:
            copy.write_row([key])
    TypeInfo.fetch(conn, "infino_id").register(conn)

with conn.cursor().copy(f"COPY copied TO STDOUT (FORMAT {sys.argv[1]})") as copy:
    copy.set_types(["infino_id"])
    assert [key for (key,) in copy.rows()] == ids

scenario.report("array", zip(rows("SELECT id_set_agg(id)::infino_id[] FROM copied")[0][0]))
