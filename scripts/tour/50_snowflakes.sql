
-- For keys that must fit a bigint: claim a worker id once, then mint Snowflakes.
SELECT snowflake_create_registry();
SELECT snowflake_set_worker(snowflake_claim('demo'));
SELECT id, snowflake_timestamp(id), snowflake_worker(id) FROM gen_snowflake() AS id;
