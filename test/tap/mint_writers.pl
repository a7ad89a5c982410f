# No two connections share a writer or an id: many at once, with churn, on a standby, after a crash.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

use IdgenTest qw(start_server query session start_pgbench);

# Preloaded, whatever the library sets up at load time is inherited by every backend.
my $node = start_server('writers', allows_streaming => 1, conf => 'shared_preload_libraries = idgen');

my %writers = map { query($node, 'DO $$ BEGIN PERFORM setseed(0); END $$; SELECT id_writer(gen_id())') => 1 } 1 .. 8;
is(keys %writers, 8, 'eight connections with one random seed have eight writers');

# No key on id: a duplicate must be counted, not refused.
query($node, 'CREATE UNLOGGED TABLE minted (n bigserial, pid int DEFAULT pg_backend_pid(), id infino_id DEFAULT gen_id())');
my $script = q{
	INSERT INTO minted DEFAULT VALUES;
	INSERT INTO minted (id) SELECT gen_id() FROM generate_series(1, 100);
	INSERT INTO minted (id) SELECT gen_id_run(99);
};
my $steady = start_pgbench($node->connstr('postgres'), $script, qw(-c 48 -j 2 -t 30));
my $churn = start_pgbench($node->connstr('postgres'),
	'INSERT INTO minted (id) SELECT gen_id_run(10)', qw(-C -c 4 -t 150));
ok(scalar $steady->(), '48 connections mint');
ok(scalar $churn->(), '600 more come and go meanwhile');
is( query($node, 'SELECT count(*), count(DISTINCT id), count(DISTINCT id_writer(id)) FROM minted'),
	'294000|294000|648', 'no id and no writer repeats');
is( query(
		$node, q{
		SELECT count(*) FROM (
			SELECT id <= lag(id) OVER (PARTITION BY pid ORDER BY n) AS descends FROM minted) AS pairs
		WHERE descends}),
	0,
	'the ids of each connection strictly increase');
is( query(
		$node, q{
		SELECT count(*) FROM generate_series(8, 39) AS bit
		WHERE (SELECT avg(writer >> bit & 1) FROM (SELECT DISTINCT id_writer(id) FROM minted) AS w(writer))
			BETWEEN 0.3 AND 0.7}) >= 24,
	1,
	'writers spread over their 40 bits');

my $lsn = query($node, 'SELECT pg_current_wal_insert_lsn()');
query($node, 'SELECT count(gen_id()), count(gen_id_at(now())) FROM generate_series(1, 1000000)');
cmp_ok(query($node, "SELECT pg_current_wal_insert_lsn() - '$lsn'"), '<', 500_000,
	'two million ids write no WAL of their own');

is( query(
		$node, q{
		SELECT count(*) FILTER (WHERE id_sequence(id) = 0), count(DISTINCT id_writer(id))
		FROM (SELECT gen_id_at('2020-01-01') FROM (SELECT generate_series(0, 1 << 24)) AS n OFFSET 0) AS s(id)
		WHERE id_sequence(id) < 2}),
	'2|2',
	'backdating takes a new writer when its counter ends');

$node->backup('base');
my $standby = PostgreSQL::Test::Cluster->new('standby');
$standby->init_from_backup($node, 'base', has_streaming => 1);
$standby->start;
is( query(
		$standby, q{
		SELECT pg_is_in_recovery(), count(DISTINCT id) FROM (
			SELECT gen_id() FROM generate_series(1, 100000) UNION ALL SELECT gen_id_run(10)
			UNION ALL SELECT first_id FROM gen_id_spans(10) UNION ALL SELECT gen_id_at(now())) AS s(id)}),
	't|100012',
	'a standby mints');
ok( $standby->poll_query_until(
		'postgres', 'SELECT count(gen_id()) > 0 AND (SELECT worker_pid IS NOT NULL FROM idgen_status()) FROM generate_series(1, 100000)'),
	'and runs its own clock worker');
$standby->stop;

# Three times the server is killed, then one backend.
my @first_writers;
query($node, 'CREATE TABLE kept (id infino_id PRIMARY KEY DEFAULT gen_id())');
for my $crash (1 .. 3)
{
	$node->stop('immediate');
	$node->start;
	push @first_writers, query($node, 'SELECT writer FROM idgen_status()');
	query($node, 'INSERT INTO kept SELECT gen_id_run(1000)');
}
my $victim = session($node);
my $pid = $victim->query('SELECT pg_backend_pid()');
kill 'KILL', $pid;
$node->wait_for_log(qr/reinitializing/);
$node->poll_query_until('postgres', 'SELECT true');
push @first_writers, query($node, 'SELECT writer FROM idgen_status()');
query($node, 'INSERT INTO kept SELECT gen_id_run(1000)');
is(query($node, 'SELECT count(*), count(DISTINCT id_writer(id)) FROM kept'), '4000|4', 'minting goes on after crashes');
is(keys %{ { map { $_ => 1 } @first_writers } }, 4, 'each server run starts from another writer');

done_testing();
