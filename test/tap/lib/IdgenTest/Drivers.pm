# Runs the programs of test/clients, and compares what they saw with what the server holds.
#
# Each program prints rows as "step|id|item", in these steps:
#   insert  three new rows, with the ids that RETURNING gave
#   page    the whole table, by keyset pagination
#   find    each row whose item is not "filler", by the id that paging gave
#   any     the same rows in one query
#   time    the rows minted at 2026-01-01 00:00:00.123 UTC, given in the language's own time type
#   array   their ids again, read from an infino_id[]; only where the driver deals in SQL
package IdgenTest::Drivers;

use strict;
use warnings;

use Exporter 'import';
use IPC::Run;
use PostgreSQL::Test::Utils;
use Test::More;

use IdgenTest qw(start_server query);
use IdgenTest::Manual qw(examples examples_are_from);

our @EXPORT_OK = qw(start_server_for_drivers run_client driver_works python_drivers_work);

my $PAGE = 'docs/drivers.md';

sub start_server_for_drivers
{
	# JDBC cannot use a Unix socket.
	return start_server(
		'drivers', conf => q{
		listen_addresses = '127.0.0.1'
		session_preload_libraries = auto_explain
		auto_explain.log_min_duration = 0
	});
}

# run_client(NODE, [COMMAND...], PROGRAM, ARGUMENT...): its output. Tests that it succeeded.
sub run_client
{
	my ($node, $command, $program, @arguments) = @_;

	local @ENV{qw(PGHOST PGPORT PGDATABASE PGUSER PYTHONDONTWRITEBYTECODE)} =
	  ('127.0.0.1', $node->port, 'postgres', scalar getpwuid($<), 1);
	my $succeeded =
	  IPC::Run::run([ @$command, "$ENV{IDGEN_SOURCE}/test/clients/$program", @arguments ],
		'<', \undef, '>', \my $output, '2>', \my $errors,
		IPC::Run::timeout($PostgreSQL::Test::Utils::timeout_default));

	ok($succeeded, join(' ', $program, @arguments, 'runs')) or diag($errors);
	chomp $output;
	return $output;
}

sub _fill_orders
{
	my ($node) = @_;
	my ($table) = examples($PAGE, 'The table in the examples', 1);

	# Drivers that use numeric's binary form treat trailing zeros apart, hence the round id.
	return query(
		$node, qq{
		DROP TABLE IF EXISTS orders;
		$table
		INSERT INTO orders (item) SELECT 'filler' FROM generate_series(1, 20000);
		INSERT INTO orders VALUES
			(1 - 1e38, 'least'), (-1, 'negative'), (0, 'zero'), (7, 'small'),
			(9007199254740993, 'past a double'), (9223372036854775808, 'past a bigint'),
			(32599558365976756101382900000000, 'round'),
			(32599558365976756101382928334855, 'one'), (32599558365976756101382928334856, 'next'),
			(1e38 - 1, 'greatest');
		ANALYZE orders});
}

sub _rows
{
	my ($node, $step, $condition) = @_;
	return query($node, "SELECT '$step', id, item FROM orders WHERE $condition ORDER BY id");
}

# driver_works(NODE, heading => TEXT, command => [...], program => FILE,
#              [arguments => [...]], [reads_arrays => 1])
sub driver_works
{
	my ($node, %driver) = @_;
	my @arguments = @{ $driver{arguments} // [] };

	return subtest "$driver{heading} @arguments" => sub {
		examples_are_from($PAGE, $driver{heading}, $driver{program});
		_fill_orders($node);

		my $log_start = -s $node->logfile;
		my $output = run_client($node, $driver{command}, $driver{program}, @arguments);
		my $plans = slurp_file($node->logfile, $log_start);
		my $named = "item <> 'filler'";
		my %expected = (
			insert => _rows($node, 'insert', "item IN ('tea', 'milk', 'bread')"),
			page => _rows($node, 'page', 'true'),
			find => _rows($node, 'find', $named),
			time => _rows($node, 'time', "item IN ('round', 'one', 'next')"),
			any => _rows($node, 'any', $named));

		$expected{array} = query($node, "SELECT 'array', id FROM orders WHERE $named ORDER BY id")
		  if $driver{reads_arrays};
		is(query($node, "SELECT count(*) FROM orders WHERE $named"), 13, 'three rows were added');
		for my $step (sort keys %expected)
		{
			is_deeply([ $output =~ /^$step\|.*/mg ], [ split /\n/, $expected{$step} ],
				"$step keeps every digit");
		}
		ok(index($plans, "Index Cond: (id $_") >= 0, "id $_ searches the index")
		  for '>', '= ANY', q{= '};
		is(join("\n", $plans =~ /Filter: \(+id.*/g), '', 'no condition on id misses the index');
	};
}

# python_drivers_work(NODE, INTERPRETER)
sub python_drivers_work
{
	my ($node, $python) = @_;

	for my $driver (
		[ 'psycopg', 'with_psycopg.py', reads_arrays => 1, arguments => ['text'] ],
		[ 'psycopg', 'with_psycopg.py', reads_arrays => 1, arguments => ['binary'] ],
		[ 'asyncpg', 'with_asyncpg.py', reads_arrays => 1, arguments => ['text'] ],
		[ 'asyncpg', 'with_asyncpg.py', reads_arrays => 1, arguments => ['numeric'] ],
		[ 'SQLAlchemy', 'with_sqlalchemy.py' ],
		[ 'Django', 'with_django.py' ])
	{
		my ($heading, $program, %options) = @$driver;
		driver_works($node, heading => $heading, command => [$python], program => $program, %options);
	}
	return;
}

1;
