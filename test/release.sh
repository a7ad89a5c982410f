#!/usr/bin/env bash
# What a user installs: the PGXN archive and a git clone, each into a fresh copy of the system's
# PostgreSQL. Prints TAP; scripts/test calls this.
set -euo pipefail
# shellcheck source=scripts/lib/sandbox.sh
source "$(dirname "$0")/../scripts/lib/sandbox.sh"

count=0
# is DESCRIPTION GOT EXPECTED
is() {
	if [[ $2 == "$3" ]]; then
		echo "ok $((++count)) - $1"
	else
		echo "not ok $((++count)) - $1"
		printf '# got: %s\n# expected: %s\n' "$2" "$3" >&2
	fi
}

quietly() {
	"$@" >"$SCRATCH/output" 2>&1 || die "$* failed: $(cat "$SCRATCH/output")"
}

installed_files() {
	find "$WORK"/pg*/system -not -type d | sort
}

# Every table of the catalog but those that only count or sample.
catalog_sizes() {
	psql -XAt <<-'END'
		SELECT format('SELECT %L, count(*) FROM %s', oid::regclass, oid::regclass) FROM pg_class
		WHERE relnamespace = 'pg_catalog'::regnamespace AND relkind = 'r' AND relname <> 'pg_statistic'
		ORDER BY relname \gexec
	END
}

# check_installation SOURCE_NAME
check_installation() {
	local before
	start_server
	before=$(catalog_sizes)
	psql -Xq -c 'CREATE EXTENSION idgen' -c 'SELECT snowflake_set_worker(1)' >/dev/null
	is "$1 mints ids" "$(psql -XAt -c '
		SELECT count(DISTINCT gen_id()), count(DISTINCT gen_snowflake()),
			cardinality(id_set_agg(gen_id()))
		FROM generate_series(1, 10000)')" '10000|10000|10000'
	psql -Xq -c 'DROP EXTENSION idgen'
	is "DROP EXTENSION leaves nothing in the catalog" "$(catalog_sizes)" "$before"
	stop_server
}

unset IDGEN_WORK
open_sandbox
use_postgres
MAKEFLAGS=-j$(nproc)
export PG_CONFIG=$BINDIR/pg_config MAKEFLAGS LC_ALL=C
# pgxn checks that it could write here.
mkdir -p "$(pg_config --libdir)"
pristine=$(installed_files)

version=$(sed -n "s/^default_version = '\(.*\)'/\1/p" "$SOURCE/idgen.control")
is "META.json has the keys that PGXN needs, and the control file's version" "$(
	perl -MJSON::PP -0777 -ne '$m = decode_json($_);
		print join " ", (grep { !$m->{$_} } qw(abstract maintainer)), $m->{name}, $m->{license},
			$m->{version}, @{ $m->{provides}{idgen} }{qw(version file)}, $m->{"meta-spec"}{version}' \
		"$SOURCE/META.json"
)" "idgen postgresql $version $version idgen.control 1.0.0"
is "the changelog starts with that version" "$(grep -m 1 '^## ' "$SOURCE/CHANGELOG.md")" "## $version"

# A repository of the files as they are now, committed or not.
quietly git -C "$SOURCE" init
quietly git -C "$SOURCE" add .
quietly git -C "$SOURCE" -c user.name=test -c user.email=test@example.invalid commit -m test

quietly make -C "$SOURCE" dist
quietly pgxn install --pg_config "$PG_CONFIG" --nosudo "$SOURCE/idgen-$version.zip"
check_installation "the archive"
quietly pgxn uninstall --pg_config "$PG_CONFIG" --nosudo "$SOURCE/idgen-$version.zip"
is "pgxn uninstall leaves no file" "$(installed_files)" "$pristine"

quietly git clone "file://$SOURCE" clone
quietly make -C clone
quietly make -C clone install
is "the library exports only prefixed symbols" "$(
	nm -D --defined-only --format=just-symbols clone/idgen.so | grep -vE '^(pg_finfo_)?idgen_' | xargs
)" "Pg_magic_func _PG_init"
is "a build leaves the checkout clean" "$(git -C clone status --short)" ""
quietly make -C clone clean
is "make clean removes what it built" "$(git -C clone status --short --ignored)" ""
check_installation "a clone"
quietly make -C clone uninstall
is "make uninstall leaves no file" "$(installed_files)" "$pristine"

echo "1..$count"
