# PgBouncer in transaction mode, on a Unix socket, in front of one server.
package IdgenTest::Pooler;

use strict;
use warnings;

use Carp;
use IPC::Run;
use PostgreSQL::Test::Utils;
use Time::HiRes 'sleep';

# Fewer server connections than clients, so that clients share them.
sub new
{
	my ($class, $node) = @_;
	my $folder = PostgreSQL::Test::Utils::tempdir_short();
	my ($host, $port, $user) = ($node->host, $node->port, scalar getpwuid($<));

	append_to_file(
		"$folder/pgbouncer.ini", <<~"END");
		[databases]
		postgres = host=$host port=$port user=$user
		[pgbouncer]
		listen_addr =
		listen_port = 6432
		unix_socket_dir = $folder
		auth_type = any
		pool_mode = transaction
		default_pool_size = 2
		server_login_retry = 0.1
		END

	my $run = IPC::Run::start([ '/usr/sbin/pgbouncer', "$folder/pgbouncer.ini" ],
		'<', \undef, '&>', $node->logfile . '.pgbouncer');
	my $self = bless { run => $run, folder => $folder }, $class;

	for (1 .. 100 * $PostgreSQL::Test::Utils::timeout_default)
	{
		return $self if -S "$folder/.s.PGSQL.6432";
		sleep 0.01;
	}
	croak 'PgBouncer did not start';
}

sub connstr
{
	my ($self) = @_;
	return "host=$self->{folder} port=6432 dbname=postgres";
}

sub stop
{
	my ($self) = @_;

	$self->{run}->kill_kill;
	return;
}

1;
