-- Packs as sets, and their aggregates.
\pset null NULL
SELECT a, b, a | b AS "|", a & b AS "&", a - b AS "-", a || b AS "||", a @> b AS "@>", a <@ b AS "<@", a && b AS "&&"
FROM (VALUES ('{3,1,2}'::infino_id_pack, '{2,5,2}'::infino_id_pack), ('{1,2}', '{2,2,1}'), ('{1}', '{}'),
	('{}', '{}'), ('{-1}', '{18446744073709551616}')) AS v (a, b);
SELECT id_set(p), id_set_add(p, 2), id_set_add(p, 3), id_set_remove(p, 3), id_set_remove(p, 9),
	p @> 3, 2 <@ p, p @> '{1}', id_set_add(p, NULL) AS strict
FROM CAST('{3,1,3}' AS infino_id_pack) AS p;

-- An id beside text is still text.
SELECT 'order-' || 5::infino_id;

-- Against SQL's own set operations: dense, sparse and lopsided sets, and sizes around a block's.
CREATE TEMP TABLE members AS
SELECT k, make_id('2026-01-01 00:00+00'::timestamptz + i / 700 * interval '1 ms', 5, i % 700) AS id
FROM (VALUES (1, 0, 1022, 1), (2, 0, 1023, 1), (3, 0, 1024, 1), (4, 1023, 1025, 1), (5, 0, 70000, 1),
	(6, 0, 9000, 2), (7, 500, 9000, 3), (8, 0, 80000, 50), (9, 0, 80000, 9000)) AS v (k, first, last, one_in),
	generate_series(first, last) AS i
WHERE hashint4(i * 16 + k) % one_in = 0;
CREATE TEMP TABLE sets AS SELECT k, id_set_agg(id) AS s, array_agg(id ORDER BY id) AS ids FROM members GROUP BY k;
SELECT count(*), bool_and((a.s | b.s)::infino_id[] = either) AS "|", bool_and((a.s & b.s)::infino_id[] = shared) AS "&",
	bool_and((a.s - b.s)::infino_id[] = only_a) AS "-", bool_and(a.s <@ b.s = (only_a = '{}')) AS "<@",
	bool_and(b.s @> a.s = (only_a = '{}')) AS "@>", bool_and(a.s && b.s = (shared <> '{}')) AS "&&"
FROM sets AS a, sets AS b, LATERAL (SELECT
	ARRAY(SELECT unnest(a.ids) UNION SELECT unnest(b.ids) ORDER BY 1) AS either,
	ARRAY(SELECT unnest(a.ids) INTERSECT SELECT unnest(b.ids) ORDER BY 1) AS shared,
	ARRAY(SELECT unnest(a.ids) EXCEPT SELECT unnest(b.ids) ORDER BY 1) AS only_a OFFSET 0) AS model;

-- Aggregates skip NULLs, and give NULL when nothing is left.
CREATE TEMP TABLE docs (k integer, id infino_id, s infino_id_pack);
INSERT INTO docs VALUES (1, NULL, NULL), (2, 5, '{5,3,4,3}'), (3, 2, '{3,4,9}'), (4, NULL, NULL), (5, 5, '{4}'), (6, 1, '{}');
SELECT id_pack_agg(id), id_set_agg(id), id_union_agg(s), id_intersect_agg(s) FROM docs;
SELECT id_pack_agg(id), id_set_agg(id), id_union_agg(s), id_intersect_agg(s) FROM docs WHERE k < 2;
SELECT id_pack_agg(id), id_set_agg(id), id_union_agg(s), id_intersect_agg(s) FROM docs WHERE false;
SELECT id_pack_agg(id ORDER BY id DESC), id_union_agg(s) FILTER (WHERE k = 6) FROM docs;

-- A result leaves the state intact.
SELECT k, id_pack_agg(id) OVER w, id_set_agg(id) OVER w, id_union_agg(s) OVER w, id_intersect_agg(s) OVER w,
	id_union_agg(s) OVER (w ROWS 1 PRECEDING) AS moving
FROM docs WINDOW w AS (ORDER BY k);
SELECT id_set_agg(id), id_set_agg(id), id_union_agg(s), id_union_agg(s) FROM docs;
SELECT bool_and(so_far = (SELECT id_set_agg(id) FROM members WHERE members.k <= w.k)) AS large_windows_agree
FROM (SELECT k, id_union_agg(s) OVER (ORDER BY k) AS so_far FROM sets) AS w;

-- The order of arrival changes neither a set nor its size.
SELECT shuffled = s AS same, pg_column_size(shuffled) < 4000 AS small
FROM sets, (SELECT id_set_agg(id ORDER BY infino_id_hash(id)) AS shuffled FROM members WHERE k = 5) AS m WHERE k = 5;

-- In parallel, with NULLs and with workers that get no rows.
CREATE TABLE pack_rows WITH (parallel_workers = 3) AS
SELECT i, nullif(i * 7 % 50021, 7)::infino_id AS id,
	CASE WHEN i % 3 > 0 THEN ARRAY[i % 5000, -2, -1]::infino_id[]::infino_id_pack END AS s
FROM generate_series(1, 60000) AS i;
CREATE VIEW pack_totals AS
SELECT id_set_agg(id) AS ids, id_union_agg(s) AS in_any, id_intersect_agg(s) AS in_all,
	id_set_agg(id) FILTER (WHERE i = 2) AS one_id, id_intersect_agg(s) FILTER (WHERE i = 2) AS one_pack,
	id_union_agg(s) FILTER (WHERE i = 3) AS only_null, id_intersect_agg(s) FILTER (WHERE i < 0) AS no_rows
FROM pack_rows;
SET max_parallel_workers_per_gather = 0;
CREATE TEMP TABLE serial_totals AS TABLE pack_totals;
SET max_parallel_workers_per_gather = 3;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
EXPLAIN (COSTS OFF) TABLE pack_totals;
CREATE TABLE parallel_totals AS TABLE pack_totals;
SELECT cardinality(ids) AS ids, cardinality(in_any) AS in_any, in_all, one_id, one_pack, only_null, no_rows FROM parallel_totals;
TABLE parallel_totals EXCEPT TABLE serial_totals;
DROP VIEW pack_totals;
DROP TABLE pack_rows, parallel_totals;
