CREATE FUNCTION cardinality(infino_id_pack) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_pack_cardinality' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cardinality(infino_id_pack) IS 'number of ids in a pack';

CREATE FUNCTION id_pack_get(pack infino_id_pack, positions integer[]) RETURNS infino_id[]
	AS 'MODULE_PATHNAME', 'idgen_pack_get' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION id_pack_get(infino_id_pack, integer[])
	IS 'ids at these positions, in the order asked';

CREATE FUNCTION id_pack_position(pack infino_id_pack, id infino_id) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_pack_position' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION id_pack_position(infino_id_pack, infino_id)
	IS 'first position of an id, or NULL';

CREATE FUNCTION id_pack_slice(pack infino_id_pack, first integer, last integer)
	RETURNS infino_id_pack
	AS 'MODULE_PATHNAME', 'idgen_pack_slice' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION id_pack_slice(infino_id_pack, integer, integer)
	IS 'ids from one position to another, inclusive';

CREATE FUNCTION id_pack_min(pack infino_id_pack) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_pack_min' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION id_pack_min(infino_id_pack) IS 'least id, or NULL if empty';

CREATE FUNCTION id_pack_max(pack infino_id_pack) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_pack_max' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION id_pack_max(infino_id_pack) IS 'greatest id, or NULL if empty';

CREATE FUNCTION infino_id_pack_unnest_support(internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'idgen_pack_unnest_support' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_pack_unnest_support(internal) IS 'planner support for unnest';

CREATE FUNCTION unnest(infino_id_pack) RETURNS SETOF infino_id
	AS 'MODULE_PATHNAME', 'idgen_pack_unnest' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	ROWS 100 SUPPORT infino_id_pack_unnest_support;
COMMENT ON FUNCTION unnest(infino_id_pack) IS 'ids of a pack as rows, in order';

-- Between packs only: an id on either side would capture 'order-' || id.
CREATE FUNCTION infino_id_pack_concatenate(infino_id_pack, infino_id_pack) RETURNS infino_id_pack
	AS 'MODULE_PATHNAME', 'idgen_pack_concatenate' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	COST 50;
COMMENT ON FUNCTION infino_id_pack_concatenate(infino_id_pack, infino_id_pack)
	IS 'implementation of ||';
CREATE OPERATOR pg_catalog.|| (
	LEFTARG = infino_id_pack, RIGHTARG = infino_id_pack, FUNCTION = infino_id_pack_concatenate
);
COMMENT ON OPERATOR pg_catalog.|| (infino_id_pack, infino_id_pack) IS 'concatenate';
