# Two servers write ids and packs to one table and replicate to each other, as text and in binary.
use strict;
use warnings;

use Test::More;

use IdgenTest qw(query count_in_log);
use IdgenTest::Fleet qw(start_fleet run_on_all);
use IdgenTest::Manual qw(examples);

my ($create, $subscribe, $subscribe_on_15) =
  examples('docs/scaling-out.md', 'Two writers with logical replication', 3);
my @sites = my ($east, $west) = start_fleet([qw(east west)], allows_streaming => 'logical',
	conf => 'wal_retrieve_retry_interval = 100ms');
my %other = (east => 'west', west => 'east');

sub on_both
{
	my ($sql_for_east) = @_;

	query($east, $sql_for_east);
	query($west, $sql_for_east =~ s/(east|west)/$other{$1}/gr);
	return;
}

sub tables_match
{
	my ($table, $rows, $name) = @_;
	my $digest = "SELECT count(*), md5(string_agg(md5(t::text), '' ORDER BY t::text)) FROM $table t";

	$_->wait_for_catchup('from_' . $_->name) for @sites;
	like(query($east, $digest), qr/^$rows\|/, "$name: $rows rows");
	return is(query($west, $digest), query($east, $digest), 'the same on both sides');
}

on_both($create);
on_both($east->pg_version >= 16 ? $subscribe : $subscribe_on_15);

# With no key, a change finds its row by comparing packs.
on_both('CREATE TABLE keyless (items infino_id_pack, ids infino_id[])');
query(
	$east, q{
	ALTER TABLE keyless REPLICA IDENTITY FULL;
	INSERT INTO keyless SELECT gen_id_pack(n), ARRAY[gen_id()] FROM generate_series(0, 2000, 500) n;
	ALTER PUBLICATION orders ADD TABLE keyless});
query($west, 'ALTER SUBSCRIPTION from_east REFRESH PUBLICATION');
$west->wait_for_subscription_sync;
tables_match('keyless', 5, 'the first copy');

my $rows = 0;
for my $format (qw(text binary))
{
	if ($format eq 'binary')
	{
		my %sender = map { $_->name => query($_, 'SELECT pid FROM pg_stat_replication') } @sites;

		on_both('ALTER SUBSCRIPTION from_west SET (binary = true)');
		$_->poll_query_until('postgres', "SELECT pid <> $sender{$_->name} FROM pg_stat_replication")
		  or die "replication did not start again\n"
		  for @sites;
	}

	# Packs are written as a literal up to 1,024 ids and as hex beyond.
	run_on_all(
		\@sites, q{
		\set n random(0, 2048)
		INSERT INTO orders (items) VALUES (gen_id_pack(:n)) RETURNING id AS kept \gset
		INSERT INTO orders (items) VALUES (NULL) RETURNING id AS gone \gset
		UPDATE orders SET items = items || ARRAY[id, 7]::infino_id_pack WHERE id = :kept;
		DELETE FROM orders WHERE id = :gone;
		}, '-c2', '-t100');
	tables_match('orders', $rows += 400, "$format, small packs");

	# Stored out of line; the update then sends no value for it.
	on_both(q{
		INSERT INTO orders (items)
			SELECT id_pack_agg(gen_id() ORDER BY random()) FROM generate_series(1, 200000)
			RETURNING id \gset
		UPDATE orders SET id = gen_id() WHERE id = :id});
	tables_match('orders', $rows += 2, "$format, large packs");

	query($east, 'UPDATE keyless SET items = id_set_add(items, gen_id()), ids = ids || gen_id()');
	tables_match('keyless', 5, "$format, no key");
}

is(count_in_log($_, qr/processing remote data/), 0, $_->name . ' applied every change at once')
  for @sites;

done_testing();
