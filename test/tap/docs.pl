# Every SQL example in the manual runs: a page's blocks in order, in a database of its own.
# And the manual leaves out no function.
use strict;
use warnings;

use File::Basename;
use PostgreSQL::Test::Utils;
use Test::More;

use IdgenTest qw(start_server query error_of doc_snippets);

my $node = start_server('docs');
my $number = 0;

for my $page ('README.md', map { 'docs/' . basename($_) } glob "$ENV{IDGEN_SOURCE}/docs/*.md")
{
	my $script = join '', doc_snippets($page);

	# A page whose examples need more than one server names the test that runs them.
	if (my ($test) = slurp_file("$ENV{IDGEN_SOURCE}/$page") =~ /<!-- run by (\S+) -->/)
	{
		like(slurp_file("$ENV{IDGEN_SOURCE}/$test"), qr/\Q$page\E/, "$test reads $page");
		next;
	}
	next unless $script;

	my $database = 'page' . ++$number;
	query($node, "CREATE DATABASE $database");
	query($node, 'CREATE EXTENSION idgen', $database) unless $script =~ /^CREATE EXTENSION idgen;/m;
	is(error_of($node, "SET client_min_messages = warning;\n$script", $database), '', $page);
}

my $manual = join '', map { slurp_file($_) } glob "$ENV{IDGEN_SOURCE}/docs/*.md";
my @functions = split /\n/, query(
	$node, q{
	SELECT DISTINCT proname FROM pg_proc
	WHERE pronamespace = 'public'::regnamespace AND proname !~ '^infino_id_'
		AND 'internal'::regtype <> ALL (prorettype || proargtypes::oid[])});
cmp_ok(scalar @functions, '>', 40, 'there are functions to look up');
is(join(' ', grep { $manual !~ /`\Q$_\E[(`]/ } @functions), '', 'the manual names every one');

done_testing();
