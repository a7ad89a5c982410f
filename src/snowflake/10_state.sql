-- This database's Snowflake state; state.h explains it. It is kept in sequences because
-- pg_upgrade and physical replication carry those, while dumps and publications do not.
CREATE SEQUENCE snowflake_identity MINVALUE 0;
COMMENT ON SEQUENCE snowflake_identity IS 'the OID of the database times 1024, plus its worker id';

CREATE SEQUENCE snowflake_epoch MINVALUE -9223372036854775808 START 0;
COMMENT ON SEQUENCE snowflake_epoch IS 'the epoch, in unix ms';

CREATE SEQUENCE snowflake_lease MINVALUE 0;
COMMENT ON SEQUENCE snowflake_lease IS 'the unix ms up to which ids may have been issued';

CREATE SEQUENCE snowflake_lease_run MINVALUE -9223372036854775808 START 0;
COMMENT ON SEQUENCE snowflake_lease_run IS 'the server run that took the lease';

-- It has no unique key, so that rows from a dump or a publisher can join the local ones.
CREATE TABLE snowflake_history (
	change integer NOT NULL,
	worker integer NOT NULL,
	epoch timestamptz NOT NULL,
	previous_worker integer,
	previous_issued_until timestamptz
) USING heap;
ALTER TABLE snowflake_history REPLICA IDENTITY FULL;
COMMENT ON TABLE snowflake_history IS 'each worker id this data has had, and how far the one before it got';

CREATE TABLE snowflake_registry (
	worker integer PRIMARY KEY CHECK (worker >= 0 AND worker < 1024),
	node text COLLATE "C" UNIQUE,
	release_order bigint NOT NULL DEFAULT 0
);
COMMENT ON TABLE snowflake_registry IS 'which node holds each worker id; empty unless this database is the registry';

SELECT pg_catalog.pg_extension_config_dump('snowflake_history', '');
SELECT pg_catalog.pg_extension_config_dump('snowflake_registry', '');

-- Every dump reads both tables and every restore copies into them, even when they are empty. So
-- that any role can do both, anyone may start an insert, and a trigger refuses the rows.
GRANT SELECT, INSERT ON snowflake_history, snowflake_registry TO PUBLIC;
GRANT SELECT ON snowflake_identity, snowflake_epoch, snowflake_lease, snowflake_lease_run TO PUBLIC;

CREATE FUNCTION snowflake_owner_only() RETURNS trigger
	AS 'MODULE_PATHNAME', 'idgen_snowflake_owner_only' LANGUAGE c;
COMMENT ON FUNCTION snowflake_owner_only() IS 'refuses rows from anyone but the database owner';

CREATE TRIGGER owner_only BEFORE INSERT ON snowflake_history
	FOR EACH ROW EXECUTE FUNCTION snowflake_owner_only();
CREATE TRIGGER owner_only BEFORE INSERT ON snowflake_registry
	FOR EACH ROW EXECUTE FUNCTION snowflake_owner_only();

