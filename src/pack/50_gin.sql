CREATE FUNCTION infino_id_pack_gin_value(infino_id_pack, internal, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'idgen_pack_gin_extract_value' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_pack_gin_value(infino_id_pack, internal, internal) IS 'GIN support';

CREATE FUNCTION infino_id_pack_gin_query(
	infino_id_pack, internal, smallint, internal, internal, internal, internal
) RETURNS internal
	AS 'MODULE_PATHNAME', 'idgen_pack_gin_extract_query' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_pack_gin_query(
	infino_id_pack, internal, smallint, internal, internal, internal, internal
) IS 'GIN support';

CREATE FUNCTION infino_id_pack_gin_consistent(
	internal, smallint, infino_id_pack, integer, internal, internal, internal
) RETURNS "char"
	AS 'MODULE_PATHNAME', 'idgen_pack_gin_triconsistent' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_pack_gin_consistent(
	internal, smallint, infino_id_pack, integer, internal, internal, internal
) IS 'GIN support';

CREATE OPERATOR CLASS infino_id_pack_ops DEFAULT FOR TYPE infino_id_pack USING gin AS
	OPERATOR 1 &&,
	OPERATOR 2 @>,
	OPERATOR 3 <@,
	OPERATOR 4 @> (infino_id_pack, infino_id),
	FUNCTION 1 infino_id_cmp(infino_id, infino_id),
	FUNCTION 2 infino_id_pack_gin_value,
	FUNCTION 3 infino_id_pack_gin_query,
	FUNCTION 6 infino_id_pack_gin_consistent,
	STORAGE infino_id;
COMMENT ON OPERATOR CLASS infino_id_pack_ops USING gin IS 'packs by each of their ids';
COMMENT ON OPERATOR FAMILY infino_id_pack_ops USING gin IS 'packs by each of their ids';
