/* pack[i] and pack[first:last]. */
#include "pack/datum.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "executor/execExpr.h"
#include "nodes/nodeFuncs.h"
#include "nodes/subscripting.h"
#include "parser/parse_coerce.h"
#include "parser/parse_expr.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "id/datum.h"

/* The infino_id beside this infino_id_pack, whatever the search path. */
static Oid
id_type_of(Oid pack_type)
{
	HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(pack_type));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for type %u", pack_type);

	Oid schema = ((Form_pg_type) GETSTRUCT(tuple))->typnamespace;

	ReleaseSysCache(tuple);
	return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("infino_id"),
						   ObjectIdGetDatum(schema));
}

/* NULL stands for a slice's omitted bound. */
static List *
transform_position(ParseState *pstate, Node *written)
{
	if (!written)
		return list_make1(NULL);

	Node *value = transformExpr(pstate, written, pstate->p_expr_kind);
	Node *position = coerce_to_target_type(pstate, value, exprType(value), INT4OID, -1,
										   COERCION_ASSIGNMENT, COERCE_IMPLICIT_CAST, -1);

	if (!position)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("infino_id_pack subscript must have type integer"),
				parser_errposition(pstate, exprLocation(written)));
	return list_make1(position);
}

static void
transform(SubscriptingRef *reference, List *subscripts, ParseState *pstate, bool is_slice,
		  bool is_assignment)
{
	A_Indices *subscript = linitial_node(A_Indices, subscripts);

	if (is_assignment)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot assign to a position of an infino_id_pack"),
				errhint("Use id_set_add(), id_set_remove(), or slices joined with ||."));
	if (list_length(subscripts) > 1)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("infino_id_pack takes one subscript"));

	reference->refupperindexpr = transform_position(pstate, subscript->uidx);
	reference->reflowerindexpr = is_slice ? transform_position(pstate, subscript->lidx) : NIL;
	reference->refrestype =
		is_slice ? reference->refcontainertype : id_type_of(reference->refcontainertype);
	reference->reftypmod = -1;
}

static void
fetch_id(ExprState *expression, ExprEvalStep *step, ExprContext *context)
{
	SubscriptingRefState *state = step->d.sbsref.state;
	Pack *pack = pack_read(state->workspace, *step->resvalue);
	uint32 position = state->upperindexnull[0] ? 0 : DatumGetInt32(state->upperindex[0]);

	*step->resnull = position - 1 >= pack->count;
	if (!*step->resnull)
		*step->resvalue = IdGetDatum(pack_get(pack, position - 1));
}

static void
fetch_slice(ExprState *expression, ExprEvalStep *step, ExprContext *context)
{
	SubscriptingRefState *state = step->d.sbsref.state;
	bool has_first = state->lowerprovided[0];
	bool has_last = state->upperprovided[0];

	*step->resnull =
		(has_first && state->lowerindexnull[0]) || (has_last && state->upperindexnull[0]);
	if (!*step->resnull)
		*step->resvalue = pack_slice(pack_read(state->workspace, *step->resvalue),
									 has_first ? DatumGetInt32(state->lowerindex[0]) : 1,
									 has_last ? DatumGetInt32(state->upperindex[0]) : PG_INT32_MAX);
}

static void
set_up(const SubscriptingRef *reference, SubscriptingRefState *state, SubscriptExecSteps *steps)
{
	state->workspace = palloc(sizeof(PackReader));
	pack_reader_init(state->workspace);
	*steps = (SubscriptExecSteps){.sbs_fetch = state->numlower > 0 ? fetch_slice : fetch_id};
}

IDGEN_FUNCTION(idgen_pack_subscript_handler)
{
	static const SubscriptRoutines routines = {
		.transform = transform,
		.exec_setup = set_up,
		.fetch_strict = true,
	};

	PG_RETURN_POINTER(&routines);
}
