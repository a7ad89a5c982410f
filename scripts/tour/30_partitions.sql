
-- A partition for each day, keyed by the id alone.
CREATE TABLE log (id infino_id PRIMARY KEY DEFAULT gen_id()) PARTITION BY RANGE (id);
SELECT count(*) FROM id_create_partitions('log', '1 day', now() - interval '4 days', now() + interval '1 day');
INSERT INTO log SELECT id FROM events;

-- A time query skips the older partitions.
EXPLAIN (COSTS OFF) SELECT * FROM log WHERE id_timestamp(id) >= now() - interval '5 minutes';

-- Retention drops whole partitions.
SELECT id_drop_partitions('log', now() - interval '2 days');
SELECT partition, since, until FROM id_partitions('log');
