-- Comparison, arithmetic, aggregates, series and window frames, with numeric as the model.
\pset format unaligned
\pset tuples_only on
\set greatest 99999999999999999999999999999999999999
CREATE TEMP TABLE edges AS
SELECT DISTINCT n, n::infino_id AS id
FROM unnest(ARRAY[0, 2 ^ 63.0, 2 ^ 64.0, 2 ^ 65.0, 2 ^ 126.0, :greatest - 1]) centre,
	generate_series(-1, 1) nudge, unnest('{1,-1}'::int[]) sign, trunc(sign * (centre + nudge)) n;

SELECT count(*), bool_and((a.id = b.id, a.id <> b.id, a.id < b.id, a.id <= b.id, a.id > b.id, a.id >= b.id)
	= (a.n = b.n, a.n <> b.n, a.n < b.n, a.n <= b.n, a.n > b.n, a.n >= b.n)),
	bool_and(infino_id_cmp(a.id, b.id) = sign(a.n - b.n))
FROM edges a, edges b;
SELECT bool_and(CASE WHEN abs(a.n + b.n) <= :greatest THEN (a.id + b.id)::numeric = a.n + b.n
		ELSE error_of(format('SELECT %L::infino_id + %L', a.id, b.id)) LIKE '22003:%' END),
	bool_and(CASE WHEN abs(a.n - b.n) <= :greatest THEN (a.id - b.id)::numeric = a.n - b.n
		ELSE error_of(format('SELECT %L::infino_id - %L', a.id, b.id)) LIKE '22003:%' END)
FROM edges a, edges b;
SELECT bool_and(proleakproof), count(*) FROM pg_proc WHERE proname ~ '^infino_id_(eq|ne|lt|le|gt|ge|cmp)$';
SELECT min(id), max(id), max(id) FILTER (WHERE false) IS NULL FROM edges;

SELECT bool_and(in_range = CASE WHEN less THEN a.n <= edge ELSE a.n >= edge END)
FROM edges a, edges base, edges distance, unnest('{t,f}'::bool[]) subtract, unnest('{t,f}'::bool[]) less,
	LATERAL (SELECT base.n + CASE WHEN subtract THEN -1 ELSE 1 END * abs(distance.n)) AS model (edge),
	infino_id_in_range(a.id, base.id, abs(distance.n), subtract, less) in_range;
SELECT bool_and(near = near_model), bool_and(far = far_model) FROM (SELECT
	count(*) OVER (ORDER BY id RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING) AS near,
	count(*) OVER (ORDER BY n RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING) AS near_model,
	count(*) OVER (ORDER BY id DESC RANGE BETWEEN :greatest PRECEDING AND :greatest FOLLOWING) AS far,
	count(*) OVER (ORDER BY n DESC RANGE BETWEEN :greatest PRECEDING AND :greatest FOLLOWING) AS far_model
	FROM edges) AS frames;
SELECT error_of('SELECT count(*) OVER (ORDER BY id RANGE -1 PRECEDING) FROM edges');

SELECT ARRAY(SELECT generate_series(18446744073709551615::infino_id, 18446744073709551617));
SELECT ARRAY(SELECT generate_series(5::infino_id, 0, -2)), ARRAY(SELECT generate_series(5::infino_id, 0));
SELECT generate_series((-:greatest)::infino_id, :greatest, :greatest);
SELECT generate_series(:greatest::infino_id, -:greatest, -:greatest);
SELECT generate_series((-:greatest)::infino_id, :greatest) LIMIT 1;
SELECT error_of('SELECT generate_series(1::infino_id, 2, 0)');
EXPLAIN SELECT FROM generate_series(100::infino_id, 1, -7);

-- Ids at odd addresses.
CREATE TEMP TABLE odd AS SELECT true AS a, x.id AS b, 1::int2 AS c, y.id AS d FROM edges x, edges y;
SELECT count(*), min(b), max(d) FROM (SELECT DISTINCT * FROM odd ORDER BY b, d DESC) AS sorted;

-- Operators need no search path.
SET search_path = '';
SELECT count(*) FROM pg_temp.edges a JOIN pg_temp.edges b USING (id)
WHERE a.id + 0 > 0 AND a.id IS DISTINCT FROM 1;
