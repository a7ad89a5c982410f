# The drivers that come from npm, and current releases of those that test/tap/drivers.pl takes
# from Debian.
use strict;
use warnings;

use Test::More;

use IdgenTest::Drivers qw(start_server_for_drivers driver_works python_drivers_work);

my $node = start_server_for_drivers();

driver_works($node, heading => 'node-postgres', command => ['node'], program => 'with_pg.js',
	reads_arrays => 1);
driver_works($node, heading => 'Drizzle', command => ['node'], program => 'with_drizzle.js');
python_drivers_work($node, $ENV{IDGEN_CLIENT_PYTHON});

done_testing();
