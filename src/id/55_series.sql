CREATE FUNCTION infino_id_series_support(internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'idgen_id_series_support' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_series_support(internal) IS 'planner support for generate_series';

CREATE FUNCTION generate_series(infino_id, infino_id) RETURNS SETOF infino_id
	AS 'MODULE_PATHNAME', 'idgen_id_series' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT infino_id_series_support;
COMMENT ON FUNCTION generate_series(infino_id, infino_id) IS 'a series of ids';

CREATE FUNCTION generate_series(infino_id, infino_id, infino_id) RETURNS SETOF infino_id
	AS 'MODULE_PATHNAME', 'idgen_id_series' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT infino_id_series_support;
COMMENT ON FUNCTION generate_series(infino_id, infino_id, infino_id) IS 'a series of ids';

