-- A pack is a compressed array or set of ids. Here are two sets from a million visits.
CREATE TABLE visits AS SELECT gen_id_run(1000000) AS id;
ALTER TABLE visits ADD PRIMARY KEY (id);
CREATE TABLE segments (name text, members infino_id_pack);
INSERT INTO segments SELECT 'mobile', id_set_agg(id) FROM visits WHERE random() < 0.5;
INSERT INTO segments SELECT 'bought', id_set_agg(id) FROM visits WHERE random() < 0.01;
SELECT name, cardinality(members), pg_column_size(members) AS bytes FROM segments;

-- A position or a membership test fetches only a few kB of a stored pack.
SELECT name, members[5000], members @> members[5000] AS found FROM segments;

-- What two sets share, and the rows it names, through the primary key.
SELECT cardinality(id_intersect_agg(members)) AS bought_on_mobile FROM segments;
SELECT count(*) FROM visits WHERE id <@ (SELECT id_intersect_agg(members) FROM segments);

-- A hundred million new ids in one value.
SELECT cardinality(p), pg_size_pretty(pg_column_size(p)::bigint) FROM gen_id_pack(100000000) AS p;
