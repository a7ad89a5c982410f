/* What the planner is told about packs: how to use an index for membership, and row counts. */
#include "pack/datum.h"

#include "access/htup_details.h"
#include "catalog/pg_statistic.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"
#include "utils/typcache.h"

#include "core/pack_builder.h"

/* The ids in a pack that is not known at planning time. */
#define ASSUMED_COUNT 100

/* The share of packs that hold a given id: what the server assumes for arrays. */
#define ASSUMED_HOLDERS 0.005

/* Planning and running `= ANY` take some 100 bytes an id; a filter takes none. */
#define MAX_INDEXED_COUNT 10000000

/* Up to this many, that is little enough to pay whatever the plan. */
#define MAX_LISTED_COUNT 10000

static double
estimate_count(PlannerInfo *root, Node *pack)
{
	Const *value = (Const *) (root ? estimate_expression_value(root, pack) : pack);

	if (!IsA(value, Const))
		return ASSUMED_COUNT;
	return value->constisnull ? 0 : pack_datum_count(value->constvalue);
}

IDGEN_FUNCTION(idgen_pack_unnest_support)
{
	SupportRequestRows *request = (SupportRequestRows *) PG_GETARG_POINTER(0);

	if (!IsA(request, SupportRequestRows) || !is_funcclause(request->node))
		PG_RETURN_POINTER(NULL);
	request->rows = estimate_count(request->root, linitial(((FuncExpr *) request->node)->args));
	PG_RETURN_POINTER(request);
}

/* Membership has the pack on either side. */
static int
id_argument_of(List *arguments)
{
	return get_typlen(exprType(linitial(arguments))) == sizeof(Id) ? 0 : 1;
}

static Oid
equality_of(Node *id)
{
	return lookup_type_cache(getBaseType(exprType(id)), TYPECACHE_EQ_OPR)->eq_opr;
}

/* Makes `id = ANY (pack::infino_id[])`. */
static Node *
equals_any(PlannerInfo *root, Node *id, Node *pack)
{
	Node *array =
		coerce_to_target_type(NULL, pack, exprType(pack), get_array_type(getBaseType(exprType(id))),
							  -1, COERCION_EXPLICIT, COERCE_EXPLICIT_CAST, -1);
	ScalarArrayOpExpr *any = makeNode(ScalarArrayOpExpr);

	any->opno = equality_of(id);
	any->opfuncid = get_opcode(any->opno);
	any->useOr = true;
	any->args = list_make2(id, eval_const_expressions(root, array));
	any->location = -1;
	return (Node *) any;
}

/*
 * A constant pack of moderate size becomes an array, for which the planner also
 * prunes partitions.  A larger one becomes a set, so that no row sorts or scans it.
 */
static Node *
simplify_membership(SupportRequestSimplify *request)
{
	int id_argument = id_argument_of(request->fcall->args);
	Const *constant = list_nth(request->fcall->args, 1 - id_argument);
	PackReader reader;

	if (!IsA(constant, Const) || constant->constisnull)
		return NULL;
	pack_reader_init(&reader);

	Pack *pack = pack_read(&reader, constant->constvalue);

	/* Not an empty one: for a NULL id, `= ANY` would give false and not NULL. */
	if (pack->count > 0 && pack->count <= MAX_LISTED_COUNT)
		return equals_any(request->root, list_nth(request->fcall->args, id_argument),
						  (Node *) constant);
	if (pack->is_set)
		return NULL;

	FuncExpr *call = copyObject(request->fcall);

	list_nth_node(Const, call->args, 1 - id_argument)->constvalue = PackGetDatum(pack_to_set(pack));
	return (Node *) call;
}

/* Any other pack becomes an array only for a scan of an index on the id. */
static List *
index_condition(SupportRequestIndexCondition *request)
{
	List *arguments = is_opclause(request->node) ? ((OpExpr *) request->node)->args
												 : castNode(FuncExpr, request->node)->args;

	if (request->indexarg != id_argument_of(arguments))
		return NIL;

	Node *id = list_nth(arguments, request->indexarg);
	Node *pack = list_nth(arguments, 1 - request->indexarg);

	if (!op_in_opfamily(equality_of(id), request->opfamily) ||
		!is_pseudo_constant_for_index(request->root, pack, request->index) ||
		estimate_count(request->root, pack) > MAX_INDEXED_COUNT)
		return NIL;
	request->lossy = false;
	return list_make1(equals_any(request->root, id, pack));
}

/* Takes each id of the pack to be one of the column's distinct values. */
static Selectivity
estimate_membership(PlannerInfo *root, List *arguments, int relation)
{
	int id_argument = id_argument_of(arguments);
	Selectivity share = ASSUMED_HOLDERS;
	VariableStatData id;
	bool is_guess;

	examine_variable(root, list_nth(arguments, id_argument), relation, &id);
	if (id.rel)
	{
		share = Min(1, estimate_count(root, list_nth(arguments, 1 - id_argument)) /
						   get_variable_numdistinct(&id, &is_guess));
		if (HeapTupleIsValid(id.statsTuple))
			share *= 1 - ((Form_pg_statistic) GETSTRUCT(id.statsTuple))->stanullfrac;
	}
	ReleaseVariableStats(id);
	return share;
}

IDGEN_FUNCTION(idgen_pack_member_support)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestSimplify))
		PG_RETURN_POINTER(simplify_membership((SupportRequestSimplify *) request));
	if (IsA(request, SupportRequestIndexCondition))
		PG_RETURN_POINTER(index_condition((SupportRequestIndexCondition *) request));
	if (!IsA(request, SupportRequestSelectivity))
		PG_RETURN_POINTER(NULL);

	SupportRequestSelectivity *estimate = (SupportRequestSelectivity *) request;

	estimate->selectivity = estimate_membership(estimate->root, estimate->args, estimate->varRelid);
	PG_RETURN_POINTER(estimate);
}

IDGEN_FUNCTION(idgen_pack_member_sel)
{
	PG_RETURN_FLOAT8(estimate_membership((PlannerInfo *) PG_GETARG_POINTER(0),
										 (List *) PG_GETARG_POINTER(2), PG_GETARG_INT32(3)));
}

IDGEN_FUNCTION(idgen_pack_member_joinsel)
{
	PG_RETURN_FLOAT8(estimate_membership((PlannerInfo *) PG_GETARG_POINTER(0),
										 (List *) PG_GETARG_POINTER(2), 0));
}
