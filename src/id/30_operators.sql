-- Operators live in pg_catalog: a dump restores with an empty search_path, and cannot
-- qualify the = behind JOIN ... USING or IS DISTINCT FROM.
--
-- None mixes infino_id with a built-in type. Integers cast to infino_id implicitly, so such
-- an operator would capture queries that have nothing to do with ids.

CREATE FUNCTION infino_id_eq(infino_id, infino_id) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_id_eq' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION infino_id_eq(infino_id, infino_id) IS 'implementation of =';
CREATE OPERATOR pg_catalog.= (
	LEFTARG = infino_id, RIGHTARG = infino_id, FUNCTION = infino_id_eq,
	COMMUTATOR = OPERATOR(pg_catalog.=), NEGATOR = OPERATOR(pg_catalog.<>),
	RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR pg_catalog.= (infino_id, infino_id) IS 'equal';

CREATE FUNCTION infino_id_ne(infino_id, infino_id) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_id_ne' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION infino_id_ne(infino_id, infino_id) IS 'implementation of <>';
CREATE OPERATOR pg_catalog.<> (
	LEFTARG = infino_id, RIGHTARG = infino_id, FUNCTION = infino_id_ne,
	COMMUTATOR = OPERATOR(pg_catalog.<>), NEGATOR = OPERATOR(pg_catalog.=),
	RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR pg_catalog.<> (infino_id, infino_id) IS 'not equal';

CREATE FUNCTION infino_id_range_selectivity(internal, oid, internal, integer) RETURNS float8
	AS 'MODULE_PATHNAME', 'idgen_id_range_selectivity' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_range_selectivity IS 'restriction selectivity of < <= > >=';

CREATE FUNCTION infino_id_lt(infino_id, infino_id) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_id_lt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION infino_id_lt(infino_id, infino_id) IS 'implementation of <';
CREATE OPERATOR pg_catalog.< (
	LEFTARG = infino_id, RIGHTARG = infino_id, FUNCTION = infino_id_lt,
	COMMUTATOR = OPERATOR(pg_catalog.>), NEGATOR = OPERATOR(pg_catalog.>=),
	RESTRICT = infino_id_range_selectivity, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR pg_catalog.< (infino_id, infino_id) IS 'less than';

CREATE FUNCTION infino_id_le(infino_id, infino_id) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_id_le' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION infino_id_le(infino_id, infino_id) IS 'implementation of <=';
CREATE OPERATOR pg_catalog.<= (
	LEFTARG = infino_id, RIGHTARG = infino_id, FUNCTION = infino_id_le,
	COMMUTATOR = OPERATOR(pg_catalog.>=), NEGATOR = OPERATOR(pg_catalog.>),
	RESTRICT = infino_id_range_selectivity, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR pg_catalog.<= (infino_id, infino_id) IS 'less than or equal';

CREATE FUNCTION infino_id_gt(infino_id, infino_id) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_id_gt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION infino_id_gt(infino_id, infino_id) IS 'implementation of >';
CREATE OPERATOR pg_catalog.> (
	LEFTARG = infino_id, RIGHTARG = infino_id, FUNCTION = infino_id_gt,
	COMMUTATOR = OPERATOR(pg_catalog.<), NEGATOR = OPERATOR(pg_catalog.<=),
	RESTRICT = infino_id_range_selectivity, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR pg_catalog.> (infino_id, infino_id) IS 'greater than';

CREATE FUNCTION infino_id_ge(infino_id, infino_id) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_id_ge' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION infino_id_ge(infino_id, infino_id) IS 'implementation of >=';
CREATE OPERATOR pg_catalog.>= (
	LEFTARG = infino_id, RIGHTARG = infino_id, FUNCTION = infino_id_ge,
	COMMUTATOR = OPERATOR(pg_catalog.<=), NEGATOR = OPERATOR(pg_catalog.<),
	RESTRICT = infino_id_range_selectivity, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR pg_catalog.>= (infino_id, infino_id) IS 'greater than or equal';

CREATE FUNCTION infino_id_add(infino_id, infino_id) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_id_add' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_add(infino_id, infino_id) IS 'implementation of +';
CREATE OPERATOR pg_catalog.+ (
	LEFTARG = infino_id, RIGHTARG = infino_id, FUNCTION = infino_id_add,
	COMMUTATOR = OPERATOR(pg_catalog.+)
);
COMMENT ON OPERATOR pg_catalog.+ (infino_id, infino_id) IS 'add';

CREATE FUNCTION infino_id_subtract(infino_id, infino_id) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_id_subtract' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_subtract(infino_id, infino_id) IS 'implementation of -';
CREATE OPERATOR pg_catalog.- (
	LEFTARG = infino_id, RIGHTARG = infino_id, FUNCTION = infino_id_subtract
);
COMMENT ON OPERATOR pg_catalog.- (infino_id, infino_id) IS 'subtract';

CREATE FUNCTION infino_id_smaller(infino_id, infino_id) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_id_smaller' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_smaller(infino_id, infino_id) IS 'smaller of two';
CREATE AGGREGATE min(infino_id) (
	SFUNC = infino_id_smaller, STYPE = infino_id, COMBINEFUNC = infino_id_smaller,
	SORTOP = OPERATOR(pg_catalog.<), PARALLEL = SAFE
);
COMMENT ON AGGREGATE min(infino_id) IS 'the least id';

CREATE FUNCTION infino_id_larger(infino_id, infino_id) RETURNS infino_id
	AS 'MODULE_PATHNAME', 'idgen_id_larger' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION infino_id_larger(infino_id, infino_id) IS 'larger of two';
CREATE AGGREGATE max(infino_id) (
	SFUNC = infino_id_larger, STYPE = infino_id, COMBINEFUNC = infino_id_larger,
	SORTOP = OPERATOR(pg_catalog.>), PARALLEL = SAFE
);
COMMENT ON AGGREGATE max(infino_id) IS 'the greatest id';

