/* Using idgen's own objects in a plan, whatever its schema and the search path. */
#ifndef IDGEN_ID_CATALOG_H
#define IDGEN_ID_CATALOG_H

#include "compat.h"

#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "id/datum.h"

/* In both, `sibling` is any function of the extension.  A renamed object gives InvalidOid. */

static inline Oid
id_type_beside(Oid sibling)
{
	return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("infino_id"),
						   ObjectIdGetDatum(get_func_namespace(sibling)));
}

static inline Oid
function_beside(Oid sibling, const char *name, int arguments, const Oid *types)
{
	return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(name),
						   PointerGetDatum(buildoidvector(types, arguments)),
						   ObjectIdGetDatum(get_func_namespace(sibling)));
}

static inline Expr *
make_id_constant(Oid id_type, Id id)
{
	return (Expr *) makeConst(id_type, -1, InvalidOid, sizeof(Id), IdGetDatum(id), false, false);
}

#endif
