# pg_upgrade keeps every object, index and Snowflake setting.
#
# The old server is the one under test, or the one that scripts/test --upgrade-from names.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;

use IdgenTest qw(new_server query error_of);
use IdgenTest::Manual qw(examples);
use IdgenTest::Shop qw(create_shop shop_answers shop_is_intact);

my $PAGE = 'docs/backup-and-upgrade.md';
my ($upgrade, $afterwards_on_16, $afterwards_on_18) = examples($PAGE, 'pg_upgrade', 3);
my ($create_domain, $find_domains) = examples($PAGE, 'Domains', 2);

# Checksums must agree, and are on by default from 18.
my @init = (extra => ['--data-checksums']);
my $old = new_server('old', install_path => $ENV{IDGEN_UPGRADE_FROM}, @init);
my $new = new_server('new', @init);

$old->start;
create_shop($old, 'public');
my $answers = shop_answers($old, 'shop');

query($old, $create_domain, 'shop');
is_deeply(
	[ sort split /\n/, query(
			$old, qq{
			BEGIN;
			CREATE DOMAIN checked AS infino_id CHECK (VALUE > 0);
			CREATE DOMAIN defaulted AS infino_id DEFAULT 1;
			$find_domains
			ROLLBACK}, 'shop') ],
	[ 'constraint checked_check', 'type defaulted' ],
	'the manual finds the domains that would stop pg_upgrade, and no other');

# The shop's range type would by itself bring the ids' operator class forward.
query($old, 'CREATE DATABASE plain');
query(
	$old, q{
	CREATE EXTENSION idgen;
	CREATE FUNCTION first_of(ids infino_id[]) RETURNS infino_id
		RETURN (SELECT unnest(ids) ORDER BY 1 LIMIT 1)}, 'plain');

$old->stop;

{
	local @ENV{qw(old_bin new_bin)} = map { $_->config_data('--bindir') } $old, $new;
	local @ENV{qw(old_data new_data)} = map { $_->data_dir } $old, $new;
	local @ENV{qw(PGPORTOLD PGPORTNEW PGSOCKETDIR)} = ($old->port, $new->port, $new->host);
	my $folder = PostgreSQL::Test::Utils::tempdir();

	command_ok([ 'bash', '-e', '-c', "cd $folder\n" . $upgrade =~ s/$/ --no-sync/r ],
		'pg_upgrade from ' . $old->pg_version . ' to ' . $new->pg_version);
}

$new->start;
shop_is_intact($new, 'shop', $answers);
is(query($new, q{SELECT first_of('{3,2}')}, 'plain'), 2, 'a function that sorts ids came along');
is( query(
		$new, q{
		SELECT max(id) AS last FROM tickets \gset
		INSERT INTO tickets DEFAULT VALUES
		RETURNING id > :last, snowflake_worker(id), snowflake_timestamp(id) > now() - interval '1 min'
		}, 'shop'),
	't|1|t', 'Snowflake ids go on with the same worker id and epoch');

my $members = q{
	SELECT pg_describe_object(classid, objid, 0) FROM pg_depend
	WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'idgen')
	UNION ALL SELECT concat_ws(' ', opfname, amprocnum, amproc)
	FROM pg_amproc JOIN pg_opfamily ON pg_opfamily.oid = amprocfamily WHERE opfname ~ '^infino_id'
	ORDER BY 1};

query($new, $afterwards_on_16, 'shop') if $new->pg_version < 17;
query($new, $afterwards_on_18, 'shop') if $old->pg_version < 18 && $new->pg_version >= 18;
query($new, 'CREATE EXTENSION idgen');
is_deeply([ split /\n/, query($new, $members, 'shop') ], [ split /\n/, query($new, $members) ],
	'the extension has the members and index support of a new one');
is(error_of($new, 'SET client_min_messages = warning; DROP EXTENSION idgen CASCADE', 'shop'),
	'', 'and can be dropped');

done_testing();
