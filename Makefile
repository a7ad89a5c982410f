PG_CONFIG ?= pg_config

# Not $(srcdir): PGXS defines that too late for the wildcards below.
root := $(dir $(firstword $(MAKEFILE_LIST)))
files = $(sort $(patsubst $(root)%,%,$(wildcard $(addprefix $(root),$(1)))))

EXTENSION = idgen
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(root)idgen.control)

MODULE_big = idgen
OBJS := $(patsubst %.c,%.o,$(call files,src/*.c src/*/*.c))
PG_CPPFLAGS = -I$(root)src
PG_CFLAGS = -fvisibility=hidden -Wno-declaration-after-statement

# Each folder may use the SQL objects of the folders before it.
SQL_PARTS := $(foreach folder,id mint pack snowflake,$(call files,src/$(folder)/*.sql))
DATA_built = idgen--$(EXTVERSION).sql

# sql/setup.sql runs first; a test named *_pg16 needs PostgreSQL 16 or later.
ALL_TESTS := $(filter-out setup,$(basename $(notdir $(call files,sql/*.sql))))
TESTS = $(filter-out $(if $(filter 15,$(MAJORVERSION)),%_pg16),$(ALL_TESTS))
REGRESS = setup $(TESTS)

# No JIT bitcode: code inlined into a query could not reach the library's hidden symbols.
override with_llvm = no

PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

$(DATA_built): src/preamble.sql $(SQL_PARTS) src/upgrade_order.sql
	cat $^ > $@

# PGXS neither tracks headers nor makes the folders of an out-of-tree build.
$(OBJS): $(call files,src/*.h src/*/*.h) | object-folders

.PHONY: object-folders
object-folders:
	@$(MKDIR_P) $(sort $(dir $(OBJS)))

# The archive for PGXN, of what is committed.
.PHONY: dist
dist:
	git -C $(root) archive --format zip --prefix=idgen-$(EXTVERSION)/ \
		-o $(CURDIR)/idgen-$(EXTVERSION).zip HEAD
