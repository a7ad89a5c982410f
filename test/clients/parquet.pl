# Ids go to Parquet and back through PyArrow and DuckDB, and sort and decode there.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;

use IdgenTest qw(query);
use IdgenTest::Drivers qw(start_server_for_drivers run_client);
use IdgenTest::Manual qw(examples examples_are_from);

my $PAGE = 'docs/drivers.md';
my $node = start_server_for_drivers();
my $folder = PostgreSQL::Test::Utils::tempdir();

query(
	$node, join '',
	examples($PAGE, 'The table in the examples', 1), q{
	SELECT setseed(0);
	INSERT INTO orders SELECT id, 'item ' || id_sequence(id) FROM (
		SELECT gen_id_run(50000) AS id
		UNION ALL
		SELECT gen_id_at(now() - random() * interval '50 years') FROM generate_series(1, 50000)
	) AS minted ORDER BY random();
	CREATE TABLE from_pyarrow (LIKE orders);
	CREATE TABLE from_duckdb (LIKE orders);
});
query($node, join '', "\\cd $folder\n", examples($PAGE, 'Parquet', 1));

examples_are_from($PAGE, $_, 'with_parquet.py') for 'PyArrow', 'DuckDB';
my $output = run_client($node, [ $ENV{IDGEN_CLIENT_PYTHON} ], 'with_parquet.py', $folder);

query($node, "\\copy from_duckdb FROM '$folder/from_duckdb.csv' (FORMAT csv, HEADER)");

my %time_as = (
	pyarrow => '(extract(epoch FROM id_timestamp(id)) * 1000)::bigint',
	duckdb => q{to_char(id_timestamp(id), 'YYYY-MM-DD"T"HH24:MI:SS.MS')});

for my $tool (sort keys %time_as)
{
	my $expected = query(
		$node, qq{
		SELECT '$tool', id, $time_as{$tool}, id_writer(id), id_sequence(id)
		FROM orders ORDER BY id_timestamp(id), id_writer(id), id_sequence(id)});

	is_deeply([ $output =~ /^$tool\|.*/mg ], [ split /\n/, $expected ],
		"$tool sorts ids by time and decodes them");
	is( query(
			$node, qq{
			SELECT count(*), count(*) FILTER (WHERE orders.item = back.item)
			FROM orders FULL JOIN from_$tool AS back USING (id)}),
		'100000|100000', "every id comes back from $tool");
}

done_testing();
