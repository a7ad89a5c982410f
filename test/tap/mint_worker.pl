# The clock worker comes and goes as it should, and nothing depends on it.
use strict;
use warnings;

use Test::More;
use Time::HiRes qw(sleep);

use IdgenTest qw(start_server query count_in_log);

my $node = start_server('worker');
my $heavy = 'SELECT count(gen_id()) FROM generate_series(1, 200000)';
my $fresh = q{SELECT id_timestamp(gen_id()) >= date_trunc('ms', statement_timestamp())};

sub worker_pid
{
	return query($node, 'SELECT worker_pid FROM idgen_status()');
}

sub start_worker
{
	for (1 .. 300)
	{
		query($node, $heavy);
		my $pid = worker_pid();
		return $pid if $pid;
		sleep 0.1;
	}
	return BAIL_OUT('heavy minting did not start the worker');
}

sub wait_for_exit
{
	return $node->poll_query_until('postgres', 'SELECT worker_pid IS NULL FROM idgen_status()');
}

# Each id is compared with the wall clock as it was just before, so a busy machine cannot add lag.
# The slowest kernel tick is 10 ms. A virtual machine can skip some, hence the percentile.
sub check_minting
{
	my ($state) = @_;
	my $lag = sub {
		my ($rows, $work) = @_;
		return query(
			$node, qq{
			SELECT count(DISTINCT id) = $rows, percentile_disc(0.9) WITHIN GROUP (ORDER BY before - id_timestamp(id)) < '12 ms'
			FROM (SELECT $work, clock_timestamp() AS before, gen_id() AS id FROM generate_series(1, $rows)) AS s});
	};

	is($lag->(200_000, 'NULL'), 't|t', "$state: fast minting is unique and on time");
	is($lag->(12, 'pg_sleep(0.03)'), 't|t', "$state: so is slow minting");
	is( query($node, "$fresh;" x 200 . "BEGIN; DECLARE c CURSOR FOR $fresh FROM generate_series(1, 200);" . 'FETCH c;' x 200) =~ tr/t//,
		400, "$state: a statement's first id reads the real clock");
	is(query($node, 'SELECT sum(count) FROM gen_id_spans(100000000)'),
		100_000_000, "$state: waits for the next ms end");
	return;
}

query($node, 'SELECT gen_id();' x 5000);
is(worker_pid(), '', 'single ids do not start the worker');

my $pid = start_worker();
is(query($node, "SELECT pid, backend_type, datname FROM pg_stat_activity WHERE backend_type LIKE 'idgen%'"),
	"$pid|idgen clock|", 'heavy minting starts one, in no database');
check_minting('running');
ok( $node->poll_query_until(
		'postgres', q{
		SELECT count(*) FILTER (WHERE step = '1 ms') >= 20 FROM (
			SELECT ms - lag(ms) OVER (ORDER BY ms) FROM (
				SELECT DISTINCT id_timestamp(gen_id()) FROM generate_series(1, 2000000)) AS seen(ms)) AS s(step)}),
	'it advances the clock between kernel ticks');

query($node, 'CREATE DATABASE doomed');
query($node, "CREATE EXTENSION idgen; $heavy", 'doomed');
query($node, "SELECT pg_cancel_backend($pid); SET statement_timeout = '60s'; DROP DATABASE doomed");
is(worker_pid(), $pid, 'it answers the barrier of DROP DATABASE, and ignores a cancel');

kill 'STOP', $pid;
check_minting('paused');
kill 'CONT', $pid;

query($node, "SELECT pg_terminate_backend($pid)");
ok($node->poll_query_until('postgres', "SELECT worker_pid IS DISTINCT FROM $pid FROM idgen_status()"),
	'it can be terminated');
check_minting('terminated');
isnt(start_worker(), $pid, 'and another takes over');

is( query(
		$node, q{
		DO $$ BEGIN PERFORM pg_sleep(10); END $$;
		SELECT worker_pid IS NULL, NOT EXISTS (SELECT FROM pg_stat_activity WHERE backend_type LIKE 'idgen%')
		FROM idgen_status()}),
	't|t',
	'it is gone after 10 idle seconds');

start_worker();
query($node, "LOAD 'idgen'; ALTER SYSTEM SET idgen.clock_worker = off; SELECT pg_reload_conf()");
ok(wait_for_exit(), 'turning it off stops it');
check_minting('off');
is(worker_pid(), '', 'and keeps it from starting');

query($node, 'ALTER SYSTEM RESET ALL; SELECT pg_reload_conf()');
for my $mode (qw(fast smart))
{
	start_worker();
	local $ENV{PGCTLTIMEOUT} = 4;
	ok($node->stop($mode, fail_ok => 1), "a $mode shutdown does not wait for it to go idle");
	$node->start;
}

$node->append_conf('postgresql.conf', 'max_worker_processes = 0');
$node->restart;
check_minting('no slot');
is(worker_pid(), '', 'without a slot there is no worker');

is(count_in_log($node, qr/ERROR|WARNING|"idgen clock".*exit code/), 0, 'the log has no complaint');

done_testing();
