# The partition functions beside other connections.
use strict;
use warnings;

use Carp;
use Test::More;

use IdgenTest qw(start_server query error_of session start_pgbench);

my $node = start_server('partition_jobs');
my ($job, $other) = map { session($node) } 1, 2;

sub until_one_waits
{
	return $node->poll_query_until('postgres', 'SELECT count(*) = 1 FROM pg_locks WHERE NOT granted')
	  || croak 'no connection waits';
}

query(
	$node, q{
	CREATE TABLE events (id infino_id PRIMARY KEY) PARTITION BY RANGE (id);
	CREATE TABLE migrated PARTITION OF events FOR VALUES FROM (MINVALUE) TO (id_lower_bound('2020-01-01'));
	INSERT INTO events VALUES (1)});

my ($succeeded, $output) = start_pgbench(
	$node->connstr('postgres'), q{
	\set day random(0, 30)
	BEGIN;
	SELECT id_create_partitions('events', '1 day', date '2020-02-01' + :day, date '2020-02-04' + :day);
	SELECT id_drop_partitions('events', date '2020-01-20' + :day);
	COMMIT;
	SELECT count(*) FROM id_partitions('events');
}, '-c', 4, '-t', 25)->();
ok($succeeded && $output =~ m{processed: 100/100}, 'concurrent jobs neither collide nor deadlock')
  or diag $output;
is(query($node, 'TABLE events'), 1, 'and they leave the migrated key');

sub create_day
{
	my ($day) = @_;
	return "SELECT count(*) FROM id_create_partitions('events', '1 day', '$day', date '$day' + 1)";
}

query($node, create_day('2021-01-01'));
$other->query('BEGIN; TABLE events');
$job->submit(create_day('2021-01-02'));
until_one_waits();
is($other->query(create_day('2021-01-01') . '; COMMIT'), 0, 'a call with nothing to do waits for no job');
is_deeply([ $job->answer ], [ 1, '' ], 'and that job goes on');

$other->query('BEGIN; TABLE events');
like(
	error_of($node, "SET lock_timeout = '1s';\nALTER TABLE events DETACH PARTITION events_p20210101 CONCURRENTLY"),
	qr/lock timeout/, 'a concurrent detach is interrupted');
$other->query('COMMIT');
is(query($node, create_day('2021-01-01')), 0, 'its partition is not created again');
is( query(
		$node, q{
		SELECT count(*) > 0 FROM id_drop_partitions('events', 'infinity');
		SELECT partition FROM id_partitions('events')}),
	"t\nmigrated\nevents_p20210101", 'nor dropped');

query(
	$node, q{
	CREATE SCHEMA a;
	CREATE TABLE a.log (id infino_id PRIMARY KEY) PARTITION BY RANGE (id);
	SELECT id_create_partitions('a.log', '1 day', '2020-01-01 00:00+00', '2020-01-02 00:00+00');
	CREATE TABLE a.notes (line infino_id REFERENCES a.log);
	CREATE SCHEMA b;
	CREATE TABLE b.log_p20200101 AS SELECT 'unrelated'});
$other->query('BEGIN; INSERT INTO a.notes VALUES (NULL)');
$job->submit(q{SELECT id_drop_partitions('a.log', 'infinity')});
until_one_waits();
$other->query('ALTER SCHEMA a RENAME TO old; ALTER SCHEMA b RENAME TO a; COMMIT');
is_deeply([ $job->answer ], [ 'old.log_p20200101', '' ], 'a partition is dropped though its schema was renamed');
is(query($node, 'TABLE a.log_p20200101'), 'unrelated', 'and the table that took its name is not');

$_->quit for $job, $other;
done_testing();
