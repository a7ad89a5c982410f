# One psql connection that stays open between queries.
package IdgenTest::Session;

use strict;
use warnings;

use Carp;
use IPC::Run;

my $END_MARK = 'end of answer';

sub new
{
	my ($class, $connstr) = @_;
	my $self = bless { in => '', out => '', err => '' }, $class;

	$self->{timeout} = IPC::Run::timeout($PostgreSQL::Test::Utils::timeout_default);
	$self->{run} = IPC::Run::start([ 'psql', '-XAtq', '-v', 'VERBOSITY=verbose', $connstr ],
		\$self->{in}, \$self->{out}, \$self->{err}, $self->{timeout});
	return $self;
}

# Sends SQL without waiting for it.
sub submit
{
	my ($self, $sql) = @_;

	$self->{timeout}->start;
	$self->{out} = $self->{err} = '';
	$self->{in} .= "$sql\n;\n\\echo $END_MARK\n\\warn $END_MARK\n";
	$self->{run}->pump_nb while length $self->{in};
	return;
}

# Waits for what was submitted, and gives its output and its errors.
sub answer
{
	my ($self) = @_;

	$self->{run}->pump until $self->{out} =~ /$END_MARK\n/ && $self->{err} =~ /$END_MARK\n/;
	return map { s/\n?$END_MARK\n//r } @{$self}{qw(out err)};
}

# The output. Dies on an error.
sub query
{
	my ($self, $sql) = @_;

	$self->submit($sql);
	my ($out, $err) = $self->answer;
	croak "$sql: $err" if $err =~ /ERROR|FATAL/;
	return $out;
}

sub error_of
{
	my ($self, $sql) = @_;

	$self->submit($sql);
	return ($self->answer)[1];
}

sub quit
{
	my ($self) = @_;

	$self->{timeout}->start;
	$self->{in} .= "\\q\n";
	$self->{run}->finish;
	return;
}

1;
