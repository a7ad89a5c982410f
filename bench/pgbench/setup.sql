-- Makes the empty table that insert_one.sql and insert_batch.sql fill. To time another key:
--
--   psql -v key="uuid DEFAULT uuidv7()" -f setup.sql
\if :{?key}
\else
\set key 'infino_id DEFAULT gen_id()'
\endif
SET client_min_messages = warning;
DROP TABLE IF EXISTS idgen_bench;
CREATE TABLE idgen_bench (id :key PRIMARY KEY, payload integer);
