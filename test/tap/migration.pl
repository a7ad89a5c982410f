# The recipes of docs/migration.md keep every row, and every row's parent.
use strict;
use warnings;

use Test::More;

use IdgenTest qw(start_server query error_of);
use IdgenTest::Manual qw(examples);

my $PAGE = 'docs/migration.md';
my $node = start_server('migration');

# Customers share creation times, some have no orders, and some orders have no customer.
sub create_shop
{
	my (%column) = @_;

	return query(
		$node, qq{
		DROP TABLE IF EXISTS customers, orders;
		CREATE TABLE customers (id $column{key} PRIMARY KEY, created_at timestamptz, name text);
		CREATE TABLE orders (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
			customer_id $column{reference} REFERENCES customers, item text);
		CREATE INDEX ON orders (customer_id);
		INSERT INTO customers (created_at, name)
			SELECT timestamptz '2021-03-04' + n % 700 * interval '1 day 1 ms', 'customer ' || n
			FROM generate_series(1, 5000) AS n;
		INSERT INTO customers SELECT key, '1999-12-31', 'customer at ' || key
			FROM unnest('{$column{edges}}'::$column{reference}\[]) AS key;
		INSERT INTO orders (customer_id, item)
			SELECT id, n || ' for ' || name FROM customers, generate_series(1, 3) AS n
			WHERE name NOT LIKE '%3';
		INSERT INTO orders (item) VALUES ('for nobody')});
}

# contents([KEY]): a digest of who ordered what, and of the customers' keys if they are named.
sub contents
{
	my ($key) = @_;
	$key //= 'NULL';

	return query(
		$node, qq{
		SELECT count(*), md5(string_agg(ROW($key, name, created_at, orders.id, item)::text, ''
										ORDER BY name, item))
		FROM customers FULL JOIN orders ON customers.id = customer_id});
}

sub migrates
{
	my ($heading, $key_before, $key_after) = @_;
	my $before = contents($key_before);

	is(error_of($node, examples($PAGE, $heading, 1)), '', "$heading runs");
	is(contents($key_after // $key_before), $before, 'every row is there, with its parent');
	like(error_of($node, 'INSERT INTO orders (customer_id) VALUES (123456789)'),
		qr/23503/, 'the foreign key holds');
	return;
}

sub takes_new_rows
{
	return is(
		query(
			$node, q{
			WITH new AS (INSERT INTO customers (name) VALUES ('new') RETURNING id)
			INSERT INTO orders (customer_id, item) SELECT id, 'new' FROM new
			RETURNING pg_typeof(customer_id), id_timestamp(customer_id) > now() - interval '1 min'}),
		'infino_id|t', 'a new row gets a fresh id');
}

sub refuses
{
	my ($heading, $damage, $error, $why) = @_;

	query($node, $damage);
	my $before = contents('customers.id');
	like(error_of($node, examples($PAGE, $heading, 1)), $error, "$heading stops at $why");
	return is(contents('customers.id'), $before, 'and changes nothing');
}

subtest bigserial => sub {
	create_shop(key => 'bigserial', reference => 'bigint',
		edges => '-9223372036854775808, -1, 0, 9223372036854775807');

	my $parent = 'BEGIN; ALTER TABLE customers ALTER id TYPE infino_id;';
	like(error_of($node, 'ALTER TABLE orders ALTER customer_id TYPE infino_id'),
		qr/42804: foreign key constraint/, 'a child cannot go first');
	like(error_of($node, 'ALTER TABLE orders ALTER id TYPE infino_id'),
		qr/identity column type must be/, 'an identity is in the way');
	is(query($node, "$parent INSERT INTO customers DEFAULT VALUES RETURNING id"),
		5001, 'nextval survives the change of type');
	like(error_of($node, "$parent INSERT INTO orders (customer_id) VALUES (gen_id())"),
		qr/42804.*bigint/, 'a child left behind cannot take a new id');

	migrates('From bigserial or an identity column', 'customers.id');
	takes_new_rows();
	is(query($node, 'SELECT item FROM orders ORDER BY id DESC LIMIT 1'), 'new', 'and sorts last');
	is(query($node, 'SELECT count(id_timestamp(id)) FROM customers'), 1, 'old keys have no time');

	my $set_time = q{UPDATE customers SET created_at = %s WHERE name = 'customer 1'};
	refuses('Giving old rows a time', sprintf($set_time, 'NULL'), qr/23502/, 'a row with no time');
	query($node, sprintf $set_time, q{'2020-01-01'});
	migrates('Giving old rows a time');
	is(query($node, 'SELECT name FROM customers WHERE id_timestamp(id) IS DISTINCT FROM created_at'),
		'new', 'every old id has the time of its row');
	migrates('Giving old rows a time', 'customers.id');
};

subtest uuid => sub {
	create_shop(key => 'uuid DEFAULT gen_random_uuid()', reference => 'uuid',
		edges => join ',', '0' x 32, 'f' x 32);
	migrates('From uuid', 'customers.id',
		'(SELECT uuid FROM customer_uuids WHERE id = customers.id)');
	is(query($node, 'SELECT bool_and(id_timestamp(id) = created_at) FROM customers'),
		't', 'every id has the time of its row');
	takes_new_rows();
	is(query($node, 'SELECT bool_and(id_from_uuid(id_to_uuid(id)) = id) FROM customers'),
		't', 'the new ids can be shown as UUIDs');
	query($node, 'DROP TABLE customer_uuids');
};

subtest numeric => sub {
	my $heading = 'From numeric(38,0)';
	my %shop = (edges => join ',', '9' x 38, '-' . '9' x 38, 0);

	create_shop(%shop, key => 'numeric DEFAULT gen_id()', reference => 'numeric');
	refuses($heading, 'INSERT INTO customers VALUES (1.5)', qr/fraction/, 'a fraction');

	create_shop(%shop, key => 'numeric(38,0) DEFAULT gen_id()', reference => 'numeric(38,0)');
	refuses($heading, q{INSERT INTO customers VALUES ('NaN')}, qr/22003.*NaN/, 'NaN');
	query($node, q{DELETE FROM customers WHERE id = 'NaN'});

	migrates($heading, 'customers.id');
	takes_new_rows();
	migrates('Away from idgen', 'customers.id');
};

done_testing();
