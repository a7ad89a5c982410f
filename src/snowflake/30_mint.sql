CREATE FUNCTION snowflake_set_worker(
	worker integer, epoch timestamptz DEFAULT '2023-11-14 22:13:20+00') RETURNS void
	AS 'MODULE_PATHNAME', 'idgen_snowflake_set_worker' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION snowflake_set_worker(integer, timestamptz) IS 'set the worker id and epoch of this database';
ALTER FUNCTION snowflake_set_worker OWNER TO pg_database_owner;
REVOKE EXECUTE ON FUNCTION snowflake_set_worker FROM PUBLIC;

CREATE FUNCTION snowflake_status(OUT worker integer, OUT epoch timestamptz, OUT leased_until timestamptz)
	AS 'MODULE_PATHNAME', 'idgen_snowflake_status' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_status() IS 'the worker id, epoch and lease of this database';

CREATE FUNCTION gen_snowflake() RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_gen_snowflake' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION gen_snowflake() IS 'a fresh 64-bit Snowflake id';

