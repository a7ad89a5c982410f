CREATE TYPE infino_id_pack;

CREATE FUNCTION infino_id_pack_in(cstring) RETURNS infino_id_pack
	AS 'MODULE_PATHNAME', 'idgen_pack_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_pack_in(cstring) IS 'I/O';

CREATE FUNCTION infino_id_pack_out(infino_id_pack) RETURNS cstring
	AS 'MODULE_PATHNAME', 'idgen_pack_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_pack_out(infino_id_pack) IS 'I/O';

CREATE FUNCTION infino_id_pack_recv(internal) RETURNS infino_id_pack
	AS 'MODULE_PATHNAME', 'idgen_pack_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_pack_recv(internal) IS 'I/O';

CREATE FUNCTION infino_id_pack_send(infino_id_pack) RETURNS bytea
	AS 'MODULE_PATHNAME', 'idgen_pack_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_pack_send(infino_id_pack) IS 'I/O';

CREATE FUNCTION infino_id_pack_subscript(internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'idgen_pack_subscript_handler' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_pack_subscript(internal) IS 'subscripting';

-- EXTERNAL keeps large values uncompressed, so that they can be read in slices. There is no
-- ELEMENT, which would make clients and the server take a pack for an array.
CREATE TYPE infino_id_pack (
	INPUT = infino_id_pack_in,
	OUTPUT = infino_id_pack_out,
	RECEIVE = infino_id_pack_recv,
	SEND = infino_id_pack_send,
	SUBSCRIPT = infino_id_pack_subscript,
	INTERNALLENGTH = VARIABLE,
	STORAGE = external
);
COMMENT ON TYPE infino_id_pack IS 'compressed array or set of ids';

CREATE FUNCTION infino_id_pack_from_array(infino_id[]) RETURNS infino_id_pack
	AS 'MODULE_PATHNAME', 'idgen_pack_from_array' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION infino_id_pack_from_array(infino_id[]) IS 'cast from an array';
CREATE CAST (infino_id[] AS infino_id_pack)
	WITH FUNCTION infino_id_pack_from_array(infino_id[]) AS ASSIGNMENT;
COMMENT ON CAST (infino_id[] AS infino_id_pack) IS 'keeps order and duplicates';

CREATE FUNCTION infino_id_pack_to_array(infino_id_pack) RETURNS infino_id[]
	AS 'MODULE_PATHNAME', 'idgen_pack_to_array' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION infino_id_pack_to_array(infino_id_pack) IS 'cast to an array';
CREATE CAST (infino_id_pack AS infino_id[])
	WITH FUNCTION infino_id_pack_to_array(infino_id_pack) AS ASSIGNMENT;
COMMENT ON CAST (infino_id_pack AS infino_id[]) IS 'decodes every id';
