# Several servers that know each other by name, and work at the same time.
package IdgenTest::Fleet;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Utils;
use Test::More;

use IdgenTest qw(start_server start_pgbench);

our @EXPORT_OK = qw(start_fleet run_on_all);

# start_fleet([NAME...], OPTION => VALUE...): each reaches the others as service=NAME.
sub start_fleet
{
	my ($names, %options) = @_;
	my $services = PostgreSQL::Test::Utils::tempdir() . '/services';

	local $ENV{PGSERVICEFILE} = $services;
	my @nodes = map { start_server($_, %options) } @$names;
	append_to_file($services,
		sprintf "[%s]\nhost=%s\nport=%d\ndbname=postgres\n", $_->name, $_->host, $_->port)
	  for @nodes;
	return @nodes;
}

# run_on_all([NODE...], SCRIPT, OPTION...): runs pgbench on all at once. Tests that it succeeds.
sub run_on_all
{
	my ($nodes, $script, @options) = @_;
	my @runs = map { start_pgbench($_->connstr('postgres'), $script, @options) } @$nodes;

	for my $node (@$nodes)
	{
		my ($succeeded, $log) = (shift @runs)->();
		ok($succeeded, $node->name . ' writes while the others do') or diag($log);
	}
	return;
}

1;
