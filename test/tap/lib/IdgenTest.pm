# What the whole-server tests share.
package IdgenTest;

use strict;
use warnings;

use Carp;
use Exporter 'import';
use IPC::Run;
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

use IdgenTest::Session;

our @EXPORT_OK = qw(
  new_server start_server start_with_fake_clock set_clock
  query error_of session start_pgbench count_in_log doc_snippets
);

# new_server(NAME, conf => TEXT, OPTION => VALUE...): initialised, not started.
# Other options go to PostgreSQL::Test::Cluster's init.
sub new_server
{
	my ($name, %options) = @_;
	my $conf = delete $options{conf} // '';
	my $node = PostgreSQL::Test::Cluster->new($name);

	$node->init(%options);
	$node->append_conf(
		'postgresql.conf', qq{
		log_statement = none
		restart_after_crash = on
		max_connections = 100
		shared_buffers = 64MB
		timezone = 'UTC'
		$conf
	});
	return $node;
}

# Like new_server, but started and with idgen in the database "postgres".
# With fake_clock => 1, set_clock steps its wall clock.
sub start_server
{
	my ($name, %options) = @_;
	my $fake_clock = delete $options{fake_clock};
	my $node = new_server($name, %options);

	$fake_clock ? start_with_fake_clock($node) : $node->start;
	query($node, 'CREATE EXTENSION idgen');
	return $node;
}

sub _clock_file
{
	my ($node) = @_;
	return $node->basedir . '/clock';
}

# set_clock(NODE, OFFSET): the offset from the true time, such as '-1h', '+400d' or '-0.005'.
sub set_clock
{
	my ($node, $offset) = @_;
	my $file = _clock_file($node);

	append_to_file("$file.new", "$offset\n");
	rename "$file.new", $file or croak "cannot replace $file: $!";
	return;
}

sub start_with_fake_clock
{
	my ($node) = @_;
	my ($library) = glob '/usr/lib/*/faketime/libfaketime.so.1';

	croak 'libfaketime is not installed' unless $library;
	set_clock($node, '+0') unless -e _clock_file($node);

	local $ENV{LD_PRELOAD} = $library;
	local $ENV{FAKETIME_TIMESTAMP_FILE} = _clock_file($node);
	local @ENV{qw(FAKETIME_NO_CACHE FAKETIME_DONT_FAKE_MONOTONIC NO_FAKE_STAT)} = (1, 1, 1);
	$node->start;
	return;
}

# query(NODE, SQL, [DATABASE]): the output, on a new connection. Dies on an error.
sub query
{
	my ($node, $sql, $database) = @_;
	return $node->safe_psql($database // 'postgres', $sql);
}

# error_of(NODE, SQL, [DATABASE]): the error with its SQLSTATE, detail and hint, or ''.
sub error_of
{
	my ($node, $sql, $database) = @_;
	my (undef, undef, $error) =
	  $node->psql($database // 'postgres', "\\set VERBOSITY verbose\n$sql");
	return $error;
}

# session(NODE, [DATABASE]): a connection that stays open.
sub session
{
	my ($node, $database) = @_;
	return IdgenTest::Session->new($node->connstr($database // 'postgres'));
}

# start_pgbench(CONNSTR, SCRIPT, OPTION...): starts it, and returns a function that waits for it
# and gives whether it succeeded and its output. Given a signal's name, that sends it first.
sub start_pgbench
{
	my ($connstr, $script, @options) = @_;
	my $file = PostgreSQL::Test::Utils::tempdir() . '/script.sql';

	append_to_file($file, $script);
	my $run = IPC::Run::start([ 'pgbench', '-n', '-f', $file, @options, $connstr ],
		'<', \undef, '&>', "$file.log");
	return sub {
		$run->signal($_) for @_;
		my $succeeded = $run->finish;
		return wantarray ? ($succeeded, slurp_file("$file.log")) : $succeeded;
	};
}

sub count_in_log
{
	my ($node, $pattern) = @_;
	my @matches = slurp_file($node->logfile) =~ /$pattern/g;
	return scalar @matches;
}

# doc_snippets(PAGE, [LANGUAGE]): the page's fenced blocks in that language (default sql).
sub doc_snippets
{
	my ($page, $language) = @_;
	$language //= 'sql';
	return slurp_file("$ENV{IDGEN_SOURCE}/$page") =~ /^```\Q$language\E\n(.*?)^```$/msg;
}

1;
