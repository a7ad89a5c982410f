-- Installing idgen changes no query that does not use it. Every operator and function name that
-- idgen shares with PostgreSQL is resolved over common types, with the extension and without.
\pset format unaligned
\pset tuples_only on
CREATE DOMAIN pg_temp.moment AS timestamptz;
CREATE DOMAIN pg_temp.amount AS bigint;
CREATE TEMP TABLE operands AS
SELECT format('NULL::%s', type) AS operand, position <= 8 AS common FROM unnest('{int2, int4, int8, numeric,
	float8, timestamptz, interval, pg_temp.amount, float4, money, oid, regclass, bool, text, varchar, bpchar,
	name, \"char\", bytea, bit, uuid, date, time, timetz, timestamp, pg_temp.moment, inet, json, jsonb, point,
	tsvector, pg_lsn, int4[], int8[], numeric[], text[], int4range, int8range, numrange, tstzrange,
	int8multirange}'::text[]) WITH ORDINALITY AS types (type, position)
UNION ALL VALUES ('NULL', true), ($$'1'$$, true), ($$'{1}'$$, false), ($$'2026-01-01'$$, false);

CREATE TEMP TABLE members AS SELECT classid, objid FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'idgen');
CREATE TEMP TABLE operators AS
SELECT DISTINCT oprname FROM pg_operator JOIN members ON (pg_operator.tableoid, oid) = (classid, objid);
CREATE TEMP TABLE functions AS
SELECT DISTINCT proname, generate_series(pronargs - pronargdefaults, pronargs::int) AS arity
FROM pg_proc JOIN members ON (pg_proc.tableoid, oid) = (classid, objid)
WHERE proname IN (SELECT proname FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace);
SELECT array_agg(oprname::text) @> '{=,<,+,@>}' FROM operators;
SELECT array_agg(proname::text) @> '{max,generate_series,unnest}', max(arity) <= 3 FROM functions;

CREATE TEMP TABLE expressions AS
SELECT concat_ws(' ', a.operand, oprname, b.operand) AS expression FROM operators, operands a, operands b
UNION SELECT concat_ws(' ', oprname, operand) FROM operators, operands
UNION SELECT format('%I(%s)', proname, concat_ws(', ', VARIADIC (ARRAY[a.operand, b.operand, c.operand])[:arity]))
FROM functions, operands a, operands b, operands c WHERE c.common AND (arity < 3 OR a.common AND b.common);

CREATE FUNCTION pg_temp.resolve(expression text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	type text;
BEGIN
	EXECUTE format('SELECT pg_typeof(CASE WHEN false THEN (SELECT %s) END)', expression) INTO type;
	RETURN type;
EXCEPTION WHEN OTHERS THEN
	RETURN 'an error';
END $$;

CREATE TEMP TABLE installed AS SELECT expression, pg_temp.resolve(expression) AS result FROM expressions;
SELECT count(*) > 20000, count(*) FILTER (WHERE result <> 'an error') > 2000 FROM installed;

-- An operator that mixed an id with a built-in type would be noticed.
BEGIN;
CREATE FUNCTION mixed(infino_id, timestamptz) RETURNS boolean RETURN true;
CREATE OPERATOR < (LEFTARG = infino_id, RIGHTARG = timestamptz, FUNCTION = mixed);
SELECT expression FROM installed WHERE expression LIKE '%int8 < %timestamptz' AND pg_temp.resolve(expression) <> result;
ROLLBACK;

BEGIN;
SET LOCAL client_min_messages = warning;
DROP EXTENSION idgen CASCADE;
SELECT expression, before, result FROM installed, pg_temp.resolve(expression) before
WHERE before <> result ORDER BY expression COLLATE "C";
ROLLBACK;
