-- These run as the extension's owner. Their bodies are bound when they are created, so neither a
-- search_path nor a renamed schema can point them at other objects.

CREATE FUNCTION snowflake_registry_error(full_registry boolean) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_snowflake_registry_error' LANGUAGE c VOLATILE STRICT;
COMMENT ON FUNCTION snowflake_registry_error(boolean) IS 'reports a full or missing registry';

CREATE FUNCTION snowflake_lock_registry() RETURNS void LANGUAGE sql VOLATILE
BEGIN ATOMIC
	-- A claim that a crash forgot would be handed out twice.
	SELECT set_config('synchronous_commit', 'local', true)
	WHERE current_setting('synchronous_commit') = 'off';

	SELECT coalesce((SELECT worker FROM snowflake_registry ORDER BY worker LIMIT 1 FOR UPDATE),
		snowflake_registry_error(false));
END;
COMMENT ON FUNCTION snowflake_lock_registry() IS 'lines up changes to the registry';

CREATE FUNCTION snowflake_create_registry() RETURNS void LANGUAGE sql VOLATILE SECURITY DEFINER
BEGIN ATOMIC
	INSERT INTO snowflake_registry (worker) SELECT generate_series(0, 1023) ON CONFLICT DO NOTHING;
END;
COMMENT ON FUNCTION snowflake_create_registry() IS 'make this database the registry of worker ids';

CREATE FUNCTION snowflake_claim(node text) RETURNS integer
	LANGUAGE sql VOLATILE STRICT SECURITY DEFINER
BEGIN ATOMIC
	SELECT snowflake_lock_registry();

	UPDATE snowflake_registry SET node = $1
	WHERE worker = (
		SELECT worker FROM snowflake_registry AS r WHERE r.node IS NULL
		ORDER BY release_order, worker LIMIT 1)
		AND NOT EXISTS (SELECT FROM snowflake_registry AS r WHERE r.node = $1 COLLATE "C");

	-- The lock makes an old snapshot fail, not answer with an id that was released since.
	SELECT coalesce(
		(SELECT worker FROM snowflake_registry AS r WHERE r.node = $1 COLLATE "C" FOR UPDATE),
		snowflake_registry_error(true));
END;
COMMENT ON FUNCTION snowflake_claim(text) IS 'the worker id of a node, claimed on the first call';

CREATE FUNCTION snowflake_release(node text) RETURNS integer
	LANGUAGE sql VOLATILE STRICT SECURITY DEFINER
BEGIN ATOMIC
	SELECT snowflake_lock_registry();

	UPDATE snowflake_registry AS r
	SET node = NULL, release_order = (SELECT max(release_order) + 1 FROM snowflake_registry)
	WHERE r.node = $1 COLLATE "C"
	RETURNING worker;
END;
COMMENT ON FUNCTION snowflake_release(text) IS 'free the worker id of a node; NULL if it had none';

REVOKE EXECUTE ON FUNCTION snowflake_lock_registry, snowflake_create_registry, snowflake_claim,
	snowflake_release FROM PUBLIC;
GRANT EXECUTE ON FUNCTION snowflake_create_registry, snowflake_claim, snowflake_release
	TO pg_database_owner WITH GRANT OPTION;

