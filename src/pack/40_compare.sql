CREATE FUNCTION infino_id_pack_eq(infino_id_pack, infino_id_pack) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_pack_eq' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION infino_id_pack_eq(infino_id_pack, infino_id_pack) IS 'implementation of =';
CREATE OPERATOR pg_catalog.= (
	LEFTARG = infino_id_pack, RIGHTARG = infino_id_pack, FUNCTION = infino_id_pack_eq,
	COMMUTATOR = OPERATOR(pg_catalog.=), NEGATOR = OPERATOR(pg_catalog.<>),
	RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR pg_catalog.= (infino_id_pack, infino_id_pack) IS 'equal';

CREATE FUNCTION infino_id_pack_ne(infino_id_pack, infino_id_pack) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_pack_ne' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION infino_id_pack_ne(infino_id_pack, infino_id_pack) IS 'implementation of <>';
CREATE OPERATOR pg_catalog.<> (
	LEFTARG = infino_id_pack, RIGHTARG = infino_id_pack, FUNCTION = infino_id_pack_ne,
	COMMUTATOR = OPERATOR(pg_catalog.<>), NEGATOR = OPERATOR(pg_catalog.=),
	RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR pg_catalog.<> (infino_id_pack, infino_id_pack) IS 'not equal';

CREATE FUNCTION infino_id_pack_lt(infino_id_pack, infino_id_pack) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_pack_lt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION infino_id_pack_lt(infino_id_pack, infino_id_pack) IS 'implementation of <';
CREATE OPERATOR pg_catalog.< (
	LEFTARG = infino_id_pack, RIGHTARG = infino_id_pack, FUNCTION = infino_id_pack_lt,
	COMMUTATOR = OPERATOR(pg_catalog.>), NEGATOR = OPERATOR(pg_catalog.>=),
	RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR pg_catalog.< (infino_id_pack, infino_id_pack) IS 'less than';

CREATE FUNCTION infino_id_pack_le(infino_id_pack, infino_id_pack) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_pack_le' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION infino_id_pack_le(infino_id_pack, infino_id_pack) IS 'implementation of <=';
CREATE OPERATOR pg_catalog.<= (
	LEFTARG = infino_id_pack, RIGHTARG = infino_id_pack, FUNCTION = infino_id_pack_le,
	COMMUTATOR = OPERATOR(pg_catalog.>=), NEGATOR = OPERATOR(pg_catalog.>),
	RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR pg_catalog.<= (infino_id_pack, infino_id_pack) IS 'less than or equal';

CREATE FUNCTION infino_id_pack_gt(infino_id_pack, infino_id_pack) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_pack_gt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION infino_id_pack_gt(infino_id_pack, infino_id_pack) IS 'implementation of >';
CREATE OPERATOR pg_catalog.> (
	LEFTARG = infino_id_pack, RIGHTARG = infino_id_pack, FUNCTION = infino_id_pack_gt,
	COMMUTATOR = OPERATOR(pg_catalog.<), NEGATOR = OPERATOR(pg_catalog.<=),
	RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR pg_catalog.> (infino_id_pack, infino_id_pack) IS 'greater than';

CREATE FUNCTION infino_id_pack_ge(infino_id_pack, infino_id_pack) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_pack_ge' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION infino_id_pack_ge(infino_id_pack, infino_id_pack) IS 'implementation of >=';
CREATE OPERATOR pg_catalog.>= (
	LEFTARG = infino_id_pack, RIGHTARG = infino_id_pack, FUNCTION = infino_id_pack_ge,
	COMMUTATOR = OPERATOR(pg_catalog.<=), NEGATOR = OPERATOR(pg_catalog.<),
	RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR pg_catalog.>= (infino_id_pack, infino_id_pack) IS 'greater than or equal';

CREATE FUNCTION infino_id_pack_cmp(infino_id_pack, infino_id_pack) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_pack_cmp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION infino_id_pack_cmp(infino_id_pack, infino_id_pack) IS 'btree comparison';

-- No equalimage: equal packs can differ in their bytes.
CREATE OPERATOR CLASS infino_id_pack_ops DEFAULT FOR TYPE infino_id_pack USING btree AS
	OPERATOR 1 <,
	OPERATOR 2 <=,
	OPERATOR 3 =,
	OPERATOR 4 >=,
	OPERATOR 5 >,
	FUNCTION 1 infino_id_pack_cmp(infino_id_pack, infino_id_pack);
COMMENT ON OPERATOR CLASS infino_id_pack_ops USING btree IS 'packs in array order';
COMMENT ON OPERATOR FAMILY infino_id_pack_ops USING btree IS 'packs in array order';

CREATE FUNCTION infino_id_pack_hash(infino_id_pack) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_pack_hash' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION infino_id_pack_hash(infino_id_pack) IS 'hash';

CREATE FUNCTION infino_id_pack_hash_extended(infino_id_pack, bigint) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_pack_hash_extended' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	COST 50;
COMMENT ON FUNCTION infino_id_pack_hash_extended(infino_id_pack, bigint)
	IS '64-bit hash with a seed';

CREATE OPERATOR CLASS infino_id_pack_ops DEFAULT FOR TYPE infino_id_pack USING hash AS
	OPERATOR 1 =,
	FUNCTION 1 infino_id_pack_hash(infino_id_pack),
	FUNCTION 2 infino_id_pack_hash_extended(infino_id_pack, bigint);
COMMENT ON OPERATOR CLASS infino_id_pack_ops USING hash IS 'packs hashed by their ids';
COMMENT ON OPERATOR FAMILY infino_id_pack_ops USING hash IS 'packs hashed by their ids';
