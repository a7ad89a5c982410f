CREATE FUNCTION snowflake_timestamp(id bigint, epoch timestamptz) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'idgen_snowflake_timestamp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_timestamp(bigint, timestamptz) IS 'when a Snowflake id was minted';

CREATE FUNCTION snowflake_timestamp(id bigint) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'idgen_snowflake_timestamp' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_timestamp(bigint) IS 'when a Snowflake id was minted, by the epoch of this database';

CREATE FUNCTION snowflake_lower_bound(ts timestamptz, epoch timestamptz) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_lower_bound' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_lower_bound(timestamptz, timestamptz) IS 'the least Snowflake id dated ts or later';

CREATE FUNCTION snowflake_lower_bound(ts timestamptz) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_lower_bound' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_lower_bound(timestamptz) IS 'the least Snowflake id dated ts or later, by the epoch of this database';

CREATE FUNCTION make_snowflake(ts timestamptz, worker integer, sequence integer, epoch timestamptz) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_make_snowflake' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION make_snowflake(timestamptz, integer, integer, timestamptz) IS 'the Snowflake id with these fields';

CREATE FUNCTION make_snowflake(ts timestamptz, worker integer, sequence integer) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_make_snowflake' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION make_snowflake(timestamptz, integer, integer) IS 'the Snowflake id with these fields, by the epoch of this database';

CREATE FUNCTION snowflake_worker(id bigint) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_snowflake_worker' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_worker(bigint) IS 'the 10-bit worker id of a Snowflake id';

CREATE FUNCTION snowflake_sequence(id bigint) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_snowflake_sequence' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_sequence(bigint) IS 'the 12-bit sequence of a Snowflake id';

