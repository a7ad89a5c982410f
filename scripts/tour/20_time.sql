
-- Three days of events, one a second, with no created_at column.
CREATE TABLE events (id infino_id PRIMARY KEY DEFAULT gen_id());
INSERT INTO events SELECT gen_id_at(t) FROM generate_series(now() - interval '3 days', now(), '1 s') t;
ANALYZE events;

-- A question about time is answered by the primary key.
EXPLAIN (ANALYZE, TIMING OFF)
SELECT count(*) FROM events WHERE id_timestamp(id) >= now() - interval '5 minutes';

-- The same id as a UUID, as a ULID and as one of 16 shards.
SELECT id, id_to_uuid(id), id_to_ulid(id), id_shard(id, 16) FROM events ORDER BY id DESC LIMIT 2;
