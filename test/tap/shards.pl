# Three servers mint at once into a table that postgres_fdw spreads over them.
use strict;
use warnings;

use Test::More;

use IdgenTest qw(query);
use IdgenTest::Fleet qw(start_fleet run_on_all);
use IdgenTest::Manual qw(examples);
use PostgreSQL::Test::Utils;

my ($setup, $recent) = examples('docs/scaling-out.md', 'Shards with postgres_fdw', 2);
my @shards = start_fleet([ map { "shard_$_" } 0 .. 2 ],
	conf => 'session_preload_libraries = auto_explain');
my $here = $shards[0];

for my $shard (0 .. 2)
{
	query($shards[$shard], $setup =~ s/(?:_|REMAINDER )\K(\d)/($1 + $shard) % 3/ger);
}

query($here, q{INSERT INTO orders SELECT gen_id_at(now() - interval '1 day'), 'old'
			   FROM generate_series(1, 60000)});
query($here, q{INSERT INTO orders SELECT n, 'timeless' FROM generate_series(1, 30) AS n});
run_on_all(
	\@shards, q{
	INSERT INTO orders (item) VALUES ('new');
	INSERT INTO orders (item) SELECT 'new' FROM generate_series(1, 9);
	INSERT INTO orders SELECT gen_id_run(10), 'new';
	}, '-c2', '-t50');

is(query($_, q{SELECT count(*), count(DISTINCT id), count(DISTINCT id_writer(id))
			   FROM orders WHERE item = 'new'}),
	'6000|6000|6', $_->name . ' sees every row once, from six writers')
  for @shards;
for my $shard (0 .. 2)
{
	is( query(
			$shards[$shard], qq{
			ANALYZE orders_$shard;
			SELECT count(*) BETWEEN 21000 AND 23000 FROM orders_$shard}),
		't', "shard $shard holds a third");
}

sub plan_of
{
	my ($sql) = @_;
	return query($here, "EXPLAIN (VERBOSE, COSTS OFF) $sql");
}

# Shard 1 logs its plans, to show what arrives there.
$shards[1]->append_conf('postgresql.conf', 'auto_explain.log_min_duration = 0');
$shards[1]->restart;

sub runs_on_the_shard
{
	my ($sql, $rows) = @_;
	my $log_start = -s $shards[1]->logfile;

	is(scalar(my @found = query($here, $sql) =~ /^.+$/mg), $rows, "$rows rows: $sql");
	like(slurp_file($shards[1]->logfile, $log_start),
		qr/Index Cond: \(+id /, 'the shard searches its index');
	unlike(plan_of($sql), qr/Foreign Scan.*\n.*Output.*\n.*Filter/, 'and no row is fetched in vain');
	return;
}

my ($id, $other) = split /\n/, query($here, 'SELECT id FROM orders_1 ORDER BY id DESC LIMIT 2');
my $an_hour_ago = query($here, q{SELECT now() - interval '1 hour'});
my $by_id = "SELECT * FROM orders WHERE id = $id";

runs_on_the_shard($by_id, 1);
runs_on_the_shard("SELECT * FROM orders WHERE id IN ($id, $other, 77)", 2);
runs_on_the_shard("SELECT * FROM orders WHERE id <@ '{$id, $other}'::infino_id_pack", 2);
runs_on_the_shard('SELECT * FROM orders WHERE id > 20 ORDER BY id LIMIT 50', 50);
runs_on_the_shard("SELECT * FROM orders WHERE id_timestamp(id) >= '$an_hour_ago'", 6000);
runs_on_the_shard("SELECT * FROM orders WHERE id_timestamp(id) < '2020-01-01'", 0);
runs_on_the_shard($recent, 6000);
runs_on_the_shard("UPDATE orders SET item = 'changed' WHERE id = $id RETURNING id", 1);
is(join(' ', plan_of($by_id) =~ /Scan on public.(\w+)/g), 'orders_1', 'a look-up asks one shard');

unlike(plan_of($recent =~ s/\(SELECT (.*)\)/$1/r), qr/Remote SQL:.*WHERE.*(?:now|bound)/,
	'a bare now() stays here');
query($here, 'ALTER SERVER shard_1 OPTIONS (DROP extensions)');
unlike(plan_of($by_id), qr/Remote SQL:.*WHERE/, 'as does everything without the extensions option');

done_testing();
