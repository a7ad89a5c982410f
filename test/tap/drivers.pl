# The drivers of docs/drivers.md that Debian has keep every digit and use the index.
use strict;
use warnings;

use Test::More;

use IdgenTest qw(query start_pgbench);
use IdgenTest::Drivers qw(start_server_for_drivers driver_works python_drivers_work);
use IdgenTest::Manual qw(examples);

my $node = start_server_for_drivers();

python_drivers_work($node, '/usr/bin/python3');
driver_works(
	$node,
	heading => 'JDBC',
	command => [ 'java', '-cp', '/usr/share/java/postgresql.jar' ],
	program => 'WithJdbc.java',
	reads_arrays => 1);

my ($script) = examples('docs/drivers.md', 'pgbench', 1);

for my $protocol (qw(simple extended prepared))
{
	query($node, 'TRUNCATE orders');
	my ($succeeded, $log) = start_pgbench($node->connstr('postgres'), $script, "-M$protocol")->();

	ok($succeeded, "pgbench runs with the $protocol protocol") or diag($log);
	is(query($node, 'SELECT item, count(*) FROM orders GROUP BY item'),
		'green tea|10', 'and finds each row by the id it was given');
}

done_testing();
