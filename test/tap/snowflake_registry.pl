# The registry under concurrent claims, and who may do what.
use strict;
use warnings;

use Test::More;

use IdgenTest qw(start_server query error_of session start_pgbench);

my $node = start_server('registry', conf => 'synchronous_commit = off');
query(
	$node, q{
	SELECT snowflake_create_registry();
	CREATE TABLE answers (node text, worker int)});

# 16 connections ask for 600 names, most of them more than once.
my $claims = start_pgbench(
	$node->connstr('postgres'), q{
	\set n random(1, 600)
	INSERT INTO answers VALUES ('node :n', snowflake_claim('node ' || :n));
}, qw(-c 16 -j 2 -t 120));
ok(scalar $claims->(), 'concurrent claims succeed');
is( query(
		$node, q{
		SELECT count(DISTINCT node) = count(DISTINCT (node, worker)), count(DISTINCT node) = count(DISTINCT worker),
			max(worker) + 1 = count(DISTINCT worker)
		FROM answers}),
	't|t|t',
	'a node has one id, an id has one node, and none is wasted');

my ($one, $other) = map { session($node) } 1 .. 2;
$one->query(q{BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1});
$other->query(q{SELECT snowflake_claim('early')});
like($one->error_of(q{SELECT snowflake_claim('late')}), qr/40001/, 'an old snapshot cannot take a claimed id');
$one->query(q{ROLLBACK; BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1});
$other->query(q{SELECT snowflake_release('early')});
like($one->error_of(q{SELECT snowflake_claim('early')}), qr/40001/, 'nor report a released one');
$_->quit for $one, $other;

my $durable = query($node, q{SELECT snowflake_claim('durable')});
$node->stop('immediate');
$node->start;
is(query($node, q{SELECT worker FROM snowflake_registry WHERE node = 'durable'}),
	$durable, 'a claim survives a crash even with synchronous_commit off');

my ($succeeded, $output) = start_pgbench($node->connstr('postgres'),
	q{SELECT snowflake_claim(gen_id()::text)}, qw(-c 8 -t 200))->();
like($output, qr/the Snowflake registry is full/, 'a race for the last ids ends in a clear error');
is(query($node, 'SELECT count(DISTINCT node) FROM snowflake_registry'), 1024, 'once all are claimed');

query($node, 'CREATE ROLE keeper; CREATE ROLE app; CREATE DATABASE shop OWNER keeper');
query(
	$node, q{
	SET ROLE keeper;
	CREATE EXTENSION idgen;
	SELECT snowflake_create_registry();
	SELECT snowflake_set_worker(snowflake_claim('shop'))}, 'shop');
is(query($node, 'SET ROLE app; SELECT snowflake_worker(gen_snowflake()), current_user', 'shop'),
	'0|app', 'the owner sets up, and any role mints');

for my $statement (
	'SELECT snowflake_set_worker(5)',
	'SELECT snowflake_create_registry()',
	q{SELECT snowflake_claim('mine')},
	q{SELECT snowflake_release('shop')},
	'SELECT snowflake_lock_registry()',
	(map { ("SELECT setval('snowflake_$_', 1)", "SELECT nextval('snowflake_$_')") } qw(identity epoch lease lease_run)),
	'ALTER SEQUENCE snowflake_lease RESTART',
	(map { ("UPDATE snowflake_$_ SET worker = 1", "DELETE FROM snowflake_$_", "TRUNCATE snowflake_$_") } qw(registry history)),
	q{INSERT INTO snowflake_registry VALUES (5, 'mine')},
	q{INSERT INTO snowflake_history VALUES (9, 9, now())})
{
	like(error_of($node, "SET ROLE app; $statement", 'shop'), qr/42501/, "another role cannot $statement");
}

query($node, 'SET ROLE keeper; GRANT EXECUTE ON FUNCTION snowflake_claim TO app', 'shop');
is(query($node, q{SET ROLE app; SELECT snowflake_claim('granted')}, 'shop'), 1, 'the owner can grant claiming');

done_testing();
