-- Sorting, joins and every kind of index.
\pset format unaligned
\pset tuples_only on
\set x 32599558365976756101382928334855
CREATE EXTENSION amcheck;

-- Runs, several writers, migrated keys, far dates and both ends, shuffled.
CREATE TABLE t (id infino_id, n numeric, k int);
INSERT INTO t SELECT id, id, abs(hashtext(id::text) % 3) FROM (
	SELECT make_id(to_timestamp(1.8e9 + i / 500 / 1000.0), 1099511627775 / (1 + i % 4), i % 500)
	FROM generate_series(1, 60000) i
	UNION SELECT :x::infino_id + i FROM generate_series(0, 20000) i
	UNION SELECT id_from_legacy(to_timestamp(86400 * (1 + i / 100)), i) FROM generate_series(1, 10000) i
	UNION SELECT sign * (trunc(2.0 ^ e) + nudge)
	FROM generate_series(0, 126) e, generate_series(-20, 20) nudge, unnest('{1,-1}'::int[]) sign
	UNION VALUES (1e38 - 1), (1 - 1e38)) AS ids (id)
ORDER BY md5(id::text);
ALTER TABLE t ADD PRIMARY KEY (id);
VACUUM ANALYZE t;
SELECT count(*), bt_index_parent_check('t_pkey', true) FROM t;

CREATE TEMP VIEW sorted AS
SELECT ARRAY(SELECT n FROM t ORDER BY id) = ARRAY(SELECT n FROM t ORDER BY n),
	ARRAY(SELECT n FROM t ORDER BY id DESC LIMIT 99) = ARRAY(SELECT n FROM t ORDER BY n DESC LIMIT 99) AS top,
	(SELECT count(DISTINCT id) = count(*) / 2 FROM t, generate_series(1, 2)) AS deduplicated;
SET enable_indexscan = off;
SET work_mem = '64MB';
TABLE sorted;
SET work_mem = '64kB';
TABLE sorted;
RESET ALL;

CREATE FUNCTION pg_temp.plan(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	plan json;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO plan;
	RETURN format('%s, %s rows', jsonb_path_query_array(plan::jsonb, 'strict $.**."Node Type"'),
		plan #>> '{0,Plan,Plan Rows}');
END $$;

SELECT pg_temp.plan(format('SELECT * FROM t WHERE %L = id', :x));
SELECT pg_temp.plan(format('SELECT id FROM t WHERE id IN (%s, 1)', :x));
SELECT pg_temp.plan('SELECT min(id), max(id) FROM t');
SET plan_cache_mode = force_generic_plan;
PREPARE any_of AS SELECT id FROM t WHERE id = ANY ($1::numeric[]);
SELECT pg_temp.plan($$EXECUTE any_of('{1,2}')$$);
EXECUTE any_of('{1,2}');

\set self_join 'SELECT count(*) FILTER (WHERE a.n = b.n), count(*) FROM (TABLE t OFFSET 0) a JOIN t b USING (id)'
SET max_parallel_workers_per_gather = 0;
SET enable_mergejoin = off; SET enable_nestloop = off;
SELECT pg_temp.plan(:'self_join') ~ 'Hash Join'; :self_join;
SET enable_mergejoin = on; SET enable_hashjoin = off;
SELECT pg_temp.plan(:'self_join') ~ 'Merge Join'; :self_join;
SET enable_mergejoin = off; SET enable_nestloop = on;
SELECT pg_temp.plan(:'self_join') ~ 'Nested Loop'; :self_join;
RESET ALL;

SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0;
SELECT pg_temp.plan('SELECT min(id), max(id), count(*) FROM t') ~ 'Gather';
SELECT min(id), max(id), count(*) FROM t;
RESET ALL;

CREATE TABLE hashed (id infino_id) PARTITION BY HASH (id);
CREATE TABLE hashed_0 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE hashed_1 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO hashed SELECT id FROM t;
SELECT tableoid::regclass, count(*) FROM hashed GROUP BY 1 ORDER BY 1;
EXPLAIN (COSTS OFF) SELECT FROM hashed WHERE id = :x;

-- Each other index, half built and half inserted into, finds what numeric finds.
CREATE DOMAIN pg_temp.row_key AS infino_id;
CREATE FUNCTION pg_temp.agrees(method text, operators text[], type text) RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
	op text;
	probe numeric;
	query text;
	same boolean;
BEGIN
	CREATE TABLE indexed AS SELECT * FROM t WHERE k = 0 AND hashtext(n::text) % 4 = 0 ORDER BY n;
	EXECUTE 'ALTER TABLE indexed ALTER id TYPE ' || type;
	EXECUTE 'CREATE INDEX ON indexed USING ' || method;
	INSERT INTO indexed SELECT * FROM t WHERE k = 1 AND hashtext(n::text) % 4 = 0 OR abs(n) = 1e38 - 1;
	INSERT INTO indexed VALUES (NULL);
	PERFORM brin_summarize_new_values('indexed_id_idx') WHERE method LIKE 'brin%';
	FOREACH op IN ARRAY operators LOOP
		FOR probe IN (SELECT n FROM indexed WHERE n IS NOT NULL ORDER BY md5(n::text) LIMIT 8)
			UNION VALUES (0), (2 ^ 64.0), (1e38 - 1), (1 - 1e38) LOOP
			query := format('SELECT count(*) FROM indexed WHERE id %s %L', op, trunc(probe));
			EXECUTE format('SELECT (%s) = (SELECT count(*) FROM indexed WHERE n %s %L)', query, op, probe)
				INTO same;
			ASSERT same AND pg_temp.plan(query) ~ 'Index', query;
		END LOOP;
	END LOOP;
	DROP TABLE indexed;
	RETURN true;
END $$;
SELECT method, pg_temp.agrees(method, operators::text[], 'infino_id'),
	pg_temp.agrees(method, operators::text[], 'row_key') AS on_a_domain FROM (VALUES
	('hash (id)', '{=}'),
	('brin (id) WITH (pages_per_range = 2)', '{<,<=,=,>=,>}'),
	('brin (id infino_id_minmax_multi_ops (values_per_range = 8)) WITH (pages_per_range = 2)', '{<,<=,=,>=,>}'),
	('brin (id infino_id_bloom_ops) WITH (pages_per_range = 2)', '{=}'),
	('gist (id)', '{<,<=,=,>=,>,<>}'),
	('gin (id)', '{<,<=,=,>=,>}')
) AS indexes (method, operators);

-- GiST gives exclusion constraints, and can return the ids it holds.
CREATE TABLE bookings (room infino_id, during int4range, EXCLUDE USING gist (room WITH =, during WITH &&));
INSERT INTO bookings SELECT :x::infino_id + i / 10, int4range(i % 10, i % 10 + 1) FROM generate_series(0, 4999) i;
SELECT error_of(format($$INSERT INTO bookings VALUES (%s, '[3,4)')$$, :x + i)) FROM unnest('{499,500}'::int[]) i;
VACUUM ANALYZE bookings;
SET enable_bitmapscan = off;
SELECT pg_temp.plan(format('SELECT room FROM bookings WHERE room = %s', :x));
SELECT DISTINCT room FROM bookings WHERE room = :x;
RESET ALL;

-- On 18 this is a skip scan, which steps from each id to the next, up to both ends.
CREATE TABLE pairs AS SELECT id, i FROM unnest(ARRAY[1 - 1e38, -1, 0, :x, 1e38 - 1]::infino_id[]) id,
	generate_series(1, 2000) i;
CREATE INDEX ON pairs (id, i);
VACUUM ANALYZE pairs;
SET enable_seqscan = off;
SELECT ARRAY(SELECT id FROM pairs WHERE i = 7 ORDER BY id);
SELECT ARRAY(SELECT id FROM pairs WHERE i = 7 ORDER BY id DESC);
SELECT count(*) = (current_setting('server_version_num')::int >= 180000)::int
FROM pg_amproc WHERE amproc = 'infino_id_skipsupport'::regproc;

-- Also from 18 on: a temporal key, which takes its equality from GiST.
SELECT current_setting('server_version_num')::int < 180000 OR error_of($$
	CREATE TEMP TABLE prices (id infino_id, valid int4range, PRIMARY KEY (id, valid WITHOUT OVERLAPS));
	INSERT INTO prices VALUES (1, '[1,5)'), (1, '[4,6)')$$) LIKE '23P01:%';

DROP VIEW sorted;
DROP TABLE t, hashed, bookings, pairs;
DROP EXTENSION amcheck;
