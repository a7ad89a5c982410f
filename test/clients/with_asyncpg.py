"""asyncpg, with no codec (text) or with numeric's (numeric), as the argument says."""

import asyncio
import sys

import asyncpg

import scenario

wait = asyncio.Runner().run
as_numeric = sys.argv[1] == "numeric"


async def connect():
    conn = await asyncpg.connect()
    if as_numeric:
        await conn.set_builtin_type_codec("infino_id", codec_name="numeric")
    return conn


conn = wait(connect())


def rows(query, *parameters):
    return wait(conn.fetch(query, *parameters))


def page_after(last):
    if last is None:
        return rows("SELECT id, item FROM orders ORDER BY id LIMIT 500")
    return rows("SELECT id, item FROM orders WHERE id > $1 ORDER BY id LIMIT 500", last)


def minted_at(time):
    query = "SELECT *, id_timestamp(id) FROM orders WHERE id_timestamp(id) BETWEEN $1 AND $2"
    return [(key, item) for key, item, minted in rows(query, time, time) if minted == time]


ids = scenario.run(
    insert=lambda item: rows("INSERT INTO orders (item) VALUES ($1) RETURNING id", item)[0][0],
    page_after=page_after,
    find=lambda key: rows("SELECT item FROM orders WHERE id = $1", key)[0][0],
    find_any=lambda keys: rows("SELECT id, item FROM orders WHERE id = ANY($1) ORDER BY id", keys),
    minted_at=minted_at,
)

rows("CREATE TEMP TABLE copied (id infino_id)")
if as_numeric:
    # The manual warns of this spelling.
    assert "3.25995583659767561013829E+31" in map(str, ids)
    wait(conn.copy_records_to_table("copied", records=[(int(key),) for key in ids]))
else:
    rows("INSERT INTO copied SELECT unnest($1::infino_id[])", ids)
scenario.report("array", zip(rows("SELECT id_set_agg(id)::infino_id[] FROM copied")[0][0]))
wait(conn.close())
