CREATE FUNCTION infino_id_from_int2(smallint) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_id_from_int2' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION infino_id_from_int2(smallint) IS 'convert smallint to infino_id';
CREATE CAST (smallint AS infino_id) WITH FUNCTION infino_id_from_int2(smallint) AS IMPLICIT;
COMMENT ON CAST (smallint AS infino_id) IS 'the same integer';

CREATE FUNCTION infino_id_from_int4(integer) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_id_from_int4' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION infino_id_from_int4(integer) IS 'convert integer to infino_id';
CREATE CAST (integer AS infino_id) WITH FUNCTION infino_id_from_int4(integer) AS IMPLICIT;
COMMENT ON CAST (integer AS infino_id) IS 'the same integer';

CREATE FUNCTION infino_id_from_int8(bigint) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_id_from_int8' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION infino_id_from_int8(bigint) IS 'convert bigint to infino_id';
CREATE CAST (bigint AS infino_id) WITH FUNCTION infino_id_from_int8(bigint) AS IMPLICIT;
COMMENT ON CAST (bigint AS infino_id) IS 'the same integer';

CREATE FUNCTION infino_id_from_numeric(numeric) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_id_from_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_from_numeric(numeric) IS 'convert numeric to infino_id';
CREATE CAST (numeric AS infino_id) WITH FUNCTION infino_id_from_numeric(numeric) AS IMPLICIT;
COMMENT ON CAST (numeric AS infino_id) IS 'the same integer';

CREATE FUNCTION infino_id_from_bytea(bytea) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_id_from_bytea' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_from_bytea(bytea) IS 'convert bytea to infino_id';
CREATE CAST (bytea AS infino_id) WITH FUNCTION infino_id_from_bytea(bytea);
COMMENT ON CAST (bytea AS infino_id) IS '16 bytes, big-endian';

CREATE FUNCTION infino_id_to_numeric(infino_id) RETURNS numeric
	AS 'MODULE_PATHNAME', 'idgen_id_to_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_to_numeric(infino_id) IS 'convert infino_id to numeric';
CREATE CAST (infino_id AS numeric) WITH FUNCTION infino_id_to_numeric(infino_id) AS ASSIGNMENT;
COMMENT ON CAST (infino_id AS numeric) IS 'the same integer';

CREATE FUNCTION infino_id_to_int8(infino_id) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_id_to_int8' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_to_int8(infino_id) IS 'convert infino_id to bigint';
CREATE CAST (infino_id AS bigint) WITH FUNCTION infino_id_to_int8(infino_id);
COMMENT ON CAST (infino_id AS bigint) IS 'the same integer';

CREATE FUNCTION infino_id_to_bytea(infino_id) RETURNS bytea
	AS 'MODULE_PATHNAME', 'idgen_id_to_bytea' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_to_bytea(infino_id) IS 'convert infino_id to bytea';
CREATE CAST (infino_id AS bytea) WITH FUNCTION infino_id_to_bytea(infino_id);
COMMENT ON CAST (infino_id AS bytea) IS '16 bytes, big-endian';

