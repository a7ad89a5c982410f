-- Comparing, hashing and indexing packs, and finding rows by a pack of their ids.
SELECT p FROM unnest('{"{2}", "{1,2}", "{}", "{1}", "{-1,5}", "{1,1}"}'::infino_id_pack[]) AS p ORDER BY p;
SELECT a < b AS lt, a <= b AS le, a = b AS eq, a <> b AS ne, a >= b AS ge, a > b AS gt
FROM CAST('{1,2}' AS infino_id_pack) AS a, unnest('{"{1}", "{1,2}", "{2,1}"}'::infino_id_pack[]) AS b;

-- Hash indexes and partitions depend on these values.
SELECT p, infino_id_pack_hash(p), infino_id_pack_hash_extended(p, 0), infino_id_pack_hash_extended(p, 1)
FROM unnest('{"{}", "{0}", "{0,0}", "{1,2}", "{2,1}"}'::infino_id_pack[]) AS p;

-- One set built three ways has several encodings, and is one value.
CREATE TEMP TABLE same AS
SELECT id_set_agg(i * 9) AS s FROM generate_series(1, 3000) AS i
UNION ALL SELECT array_agg(i * 9)::text::infino_id_pack FROM generate_series(1, 3000) AS i
UNION ALL SELECT id_set_agg(i * 9) FILTER (WHERE i <= 600) | id_set_agg(i * 9) FILTER (WHERE i > 600)
	FROM generate_series(1, 3000) AS i;
SELECT count(DISTINCT s) AS packs, count(DISTINCT infino_id_pack_hash(s)) AS hashes,
	count(DISTINCT infino_id_pack_send(s)) AS encodings FROM same;

CREATE FUNCTION pg_temp.plan_of(query text) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
	plan json;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
	RETURN plan -> 0 -> 'Plan';
END $$;

-- How many rows match, and whether an index is used and finds the same ones as a scan.
CREATE FUNCTION pg_temp.through_index(query text, OUT matches integer, OUT indexed boolean, OUT same boolean)
LANGUAGE plpgsql AS $$
DECLARE
	scanned integer[];
	searched integer[];
BEGIN
	SET LOCAL enable_seqscan = off;
	indexed := pg_temp.plan_of(query)::text LIKE '%Index Cond%';
	EXECUTE format('SELECT ARRAY(%s ORDER BY 1)', query) INTO searched;
	RESET enable_seqscan;
	SET LOCAL enable_bitmapscan = off;
	SET LOCAL enable_indexscan = off;
	EXECUTE format('SELECT ARRAY(%s ORDER BY 1)', query) INTO scanned;
	RESET enable_bitmapscan;
	RESET enable_indexscan;
	matches := cardinality(searched);
	same := searched = scanned;
END $$;

CREATE TEMP TABLE docs AS
SELECT k, ARRAY[k % 100, k % 7, k]::infino_id[]::infino_id_pack AS s FROM generate_series(1, 3000) AS k
UNION ALL VALUES (0, '{}'::infino_id_pack), (-1, NULL)
UNION ALL SELECT -2, id_set_agg(i) FROM generate_series(1, 500) AS i
UNION ALL SELECT -3, id_set_agg(i) FROM generate_series(1, 500) AS i WHERE i <> 499;
CREATE FUNCTION pg_temp.span(first integer, last integer) RETURNS infino_id_pack LANGUAGE sql IMMUTABLE
	AS 'SELECT id_set_agg(i) FROM generate_series(first, last) AS i';

CREATE INDEX docs_gin ON docs USING gin (s);
SELECT condition, t.* FROM unnest(ARRAY[
	's @> 42', '42 <@ s', $$s @> '{42,0,42}'$$, $$s @> '{}'$$, 's @> pg_temp.span(1, 500)',
	$$s && '{2999,98}'$$, $$s && '{}'$$, 's && pg_temp.span(2990, 20000)',
	$$s <@ '{1,2,3}'$$, $$s <@ '{}'$$, 's <@ pg_temp.span(6, 20000)', $$'{5}' <@ s AND s @> 6$$
]) AS condition, pg_temp.through_index('SELECT k FROM docs WHERE ' || condition) AS t;
DROP INDEX docs_gin;

CREATE INDEX docs_hash ON docs USING hash (s);
SELECT * FROM pg_temp.through_index($$SELECT k FROM docs WHERE s = '{5,0,105}'$$);
CREATE INDEX ON docs (s);
SELECT * FROM pg_temp.through_index($$SELECT k FROM docs WHERE s >= '{99,6}'$$);

-- Membership uses an index on the id, unless the pack is large beside the table or the index is a
-- hash and the pack is not a constant.
CREATE TEMP TABLE t (id infino_id PRIMARY KEY, k integer, hashed infino_id, bucket infino_id);
INSERT INTO t SELECT k, k, k, nullif(k % 20, k % 2 * (k % 20)) FROM generate_series(1, 20000) AS k;
CREATE INDEX ON t USING hash (hashed);
ANALYZE t, docs;
EXPLAIN (COSTS OFF) SELECT k FROM t WHERE id <@ '{7,5}'::infino_id_pack;
SELECT condition, r.* FROM unnest(ARRAY[
	$$id <@ '{7,5,7,-1}'::infino_id_pack$$, $$'{7,5}'::infino_id_pack @> id$$, $$id <@ '{}'::infino_id_pack$$,
	$$hashed <@ '{7,5,7}'::infino_id_pack$$, 'id <@ (SELECT s FROM docs WHERE k = -2)',
	'id <@ (SELECT s FROM docs WHERE k = -1)', 'id <@ pg_temp.span(9000, 90000)',
	'id <@ (pg_temp.span(9000, 90000) || pg_temp.span(1, 9))', $$hashed <@ (SELECT '{7,7}'::infino_id_pack)$$,
	'id <@ ARRAY[hashed, 0]::infino_id_pack'
]) AS condition, pg_temp.through_index('SELECT k FROM t WHERE ' || condition) AS r;
SELECT * FROM pg_temp.through_index('SELECT t.k FROM docs JOIN t ON id <@ s WHERE docs.k BETWEEN -2 AND 3');

-- A plain scan of a hash index cannot take an array, nor, before 17, keep its order on a later column.
SET enable_bitmapscan = off;
SELECT count(*) FROM docs JOIN t ON hashed <@ s WHERE docs.k = 105;
CREATE TEMP TABLE pairs AS SELECT -k AS k, id FROM t;
CREATE INDEX ON pairs (k, id);
ANALYZE pairs;
SET enable_seqscan = off;
SELECT ARRAY(SELECT k FROM pairs WHERE k < 0 AND id <@ (SELECT '{1,2,3}'::infino_id_pack) ORDER BY k);
RESET enable_seqscan;
RESET enable_bitmapscan;

-- The look-up of one id does not expand the pack, which here no array could hold.
SELECT k FROM t WHERE id = 5 AND id <@ (SELECT gen_id_pack(70000000) | '{5}');

SET plan_cache_mode = force_generic_plan;
PREPARE remove(infino_id_pack) AS DELETE FROM t WHERE id <@ $1 RETURNING k;
SELECT pg_temp.plan_of($$EXECUTE remove('{1}')$$)::text LIKE '%Index Cond%' AS indexed;
EXECUTE remove('{11,11}');
EXECUTE remove(NULL);

-- A constant pack prunes partitions, and an empty one still gives NULL for a NULL id.
CREATE TEMP TABLE parted (id infino_id) PARTITION BY RANGE (id);
CREATE TEMP TABLE parted_low PARTITION OF parted FOR VALUES FROM (0) TO (100);
CREATE TEMP TABLE parted_high PARTITION OF parted FOR VALUES FROM (100) TO (200);
EXPLAIN (COSTS OFF) SELECT FROM parted WHERE id <@ '{150,120}'::infino_id_pack;
SELECT bucket <@ '{}'::infino_id_pack IS NULL AS empty, bucket <@ '{1}'::infino_id_pack IS NULL AS other FROM t WHERE k = 1;

-- Each range partition is searched only for its own ids, also of a pack too large for the whole.
INSERT INTO parted SELECT generate_series(0, 199);
CREATE INDEX ON parted (id);
ANALYZE parted;
SELECT condition, r.* FROM unnest(ARRAY[
	'id <@ pg_temp.span(99, 20000)', 'id <@ (pg_temp.span(150, 20000) || pg_temp.span(-5, 0))',
	$$id <@ (SELECT '{200,199,100,99,0,-1}'::infino_id_pack)$$
]) AS condition, pg_temp.through_index('SELECT id::bigint FROM parted WHERE ' || condition) AS r;
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SELECT jsonb_path_query(pg_temp.plan_of('SELECT FROM parted WHERE id <@ (pg_temp.span(201, 20000) | ''{7,170}'')')::jsonb,
	'strict $.**."Index Cond"') AS searched;
RESET enable_seqscan;
RESET enable_bitmapscan;

-- Row estimates.
SELECT query, pg_temp.plan_of(query) ->> 'Plan Rows' AS rows FROM unnest(ARRAY[
	'SELECT FROM t WHERE id <@ pg_temp.span(1, 1500)', 'SELECT FROM t WHERE pg_temp.span(1, 15000) @> id',
	'SELECT FROM t WHERE id <@ (pg_temp.span(2, 15000) || pg_temp.span(1, 1))',
	'SELECT FROM t WHERE bucket <@ pg_temp.span(1, 15000)', 'SELECT FROM unnest(pg_temp.span(1, 1500))'
]) AS query;
