CREATE FUNCTION id_timestamp(id infino_id) RETURNS timestamptz
	AS 'MODULE_PATHNAME', 'idgen_id_timestamp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION id_timestamp(infino_id) IS 'when the id was minted; NULL if it carries no time';

CREATE FUNCTION id_writer(id infino_id) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_id_writer' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION id_writer(infino_id) IS 'the 40-bit writer of an id';

CREATE FUNCTION id_sequence(id infino_id) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_id_sequence' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION id_sequence(infino_id) IS 'the 24-bit sequence of an id';

CREATE FUNCTION make_id(ts timestamptz, writer bigint, sequence integer) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_make_id' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION make_id(timestamptz, bigint, integer) IS 'the id with these fields';

