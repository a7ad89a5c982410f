# Every kind of dump restores, for a superuser and for an owner who is none.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;

use IdgenTest qw(start_server query error_of);
use IdgenTest::Manual qw(examples);
use IdgenTest::Shop qw(create_shop shop_answers shop_is_intact);

my ($parallel, $set_worker) = examples('docs/backup-and-upgrade.md', 'Dump and restore', 2);
my $node = start_server('dump');
my $folder = PostgreSQL::Test::Utils::tempdir();

create_shop($node, 'off_the_path');
query($node, 'ALTER ROLE shopkeeper CREATEDB');
my $answers = shop_answers($node, 'shop');

sub schema_of
{
	my ($database) = @_;
	my ($schema) = run_command([ 'pg_dump', '--schema-only', $node->connstr($database) ]);

	return [ grep { !/^\\(?:un)?restrict/ } split /\n/, $schema ];
}

sub restores
{
	my ($user, $commands) = @_;

	local $ENV{PGUSER} = $user;
	return $node->command_checks_all([ 'bash', '-e', '-c', "cd $folder\n$commands" ],
		0, [], [qr/\A\z/], 'dump and restore succeed without a word');
}

my $plain = q{
	pg_dump --file=shop.sql shop
	createdb --owner=shopkeeper shop_copy
	psql -Xq --set=ON_ERROR_STOP=1 --file=shop.sql shop_copy};
my $custom = q{
	pg_dump --format=custom --file=shop.custom shop
	createdb --owner=shopkeeper shop_copy
	pg_restore --single-transaction --dbname=shop_copy shop.custom};
my $superuser = getpwuid $<;

for my $case (
	[ 'plain', $superuser, $plain ],
	[ 'plain', 'shopkeeper', $plain ],
	[ 'custom', $superuser, $custom ],
	[ 'parallel', 'shopkeeper', $parallel ],
	[ 'as INSERTs', 'shopkeeper', $plain =~ s/pg_dump/pg_dump --rows-per-insert=1000/r ])
{
	my ($format, $user, $commands) = @$case;

	subtest "$format, by $user" => sub {
		restores($user, $commands);
		shop_is_intact($node, 'shop_copy', $answers);
		is_deeply(schema_of('shop_copy'), schema_of('shop'), 'the schema is the same');

		my $as_owner = 'SET ROLE shopkeeper; SET search_path = public, off_the_path;';
		my $mint = 'INSERT INTO tickets DEFAULT VALUES RETURNING snowflake_worker(id)';
		like(error_of($node, "$as_owner $mint", 'shop_copy'),
			qr/HINT:.*snowflake_set_worker/, 'the copy has no worker id');
		is(query($node, "$as_owner $set_worker $mint", 'shop_copy'), "\n3", 'until it is given one');
		query($node, 'DROP DATABASE shop_copy');
	};
}

# As literals, the packs alone would take 1.3 GB.
cmp_ok(-s "$folder/shop.sql", '<', 30e6, 'a dump is in proportion to the stored data');

done_testing();
