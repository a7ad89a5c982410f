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

/* The ids in a pack that is not known at planning time. */
#define ASSUMED_COUNT 100

/* The share of packs that hold a given id: what the server assumes for arrays. */
#define ASSUMED_HOLDERS 0.005

/* Planning and running `= ANY` take some 100 bytes an id; a filter takes none. */
#define MAX_INDEXED_COUNT 10000000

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

/* Turns `id <@ pack` into `id = ANY (pack::infino_id[])` for an index on the id. */
IDGEN_FUNCTION(idgen_pack_member_support)
{
	SupportRequestIndexCondition *request = (SupportRequestIndexCondition *) PG_GETARG_POINTER(0);

	if (!IsA(request, SupportRequestIndexCondition))
		PG_RETURN_POINTER(NULL);

	List *arguments = is_opclause(request->node) ? ((OpExpr *) request->node)->args
												 : castNode(FuncExpr, request->node)->args;

	if (request->indexarg != id_argument_of(arguments))
		PG_RETURN_POINTER(NULL);

	Node *id = list_nth(arguments, request->indexarg);
	Node *pack = list_nth(arguments, 1 - request->indexarg);
	Oid id_type = getBaseType(exprType(id));
	Oid equals = lookup_type_cache(id_type, TYPECACHE_EQ_OPR)->eq_opr;

	if (!op_in_opfamily(equals, request->opfamily) ||
		!is_pseudo_constant_for_index(request->root, pack, request->index) ||
		estimate_count(request->root, pack) > MAX_INDEXED_COUNT)
		PG_RETURN_POINTER(NULL);

	Node *array = coerce_to_target_type(NULL, pack, exprType(pack), get_array_type(id_type), -1,
										COERCION_EXPLICIT, COERCE_EXPLICIT_CAST, -1);
	ScalarArrayOpExpr *any = makeNode(ScalarArrayOpExpr);

	any->opno = equals;
	any->opfuncid = get_opcode(equals);
	any->useOr = true;
	any->args = list_make2(id, eval_const_expressions(request->root, array));
	any->location = -1;
	request->lossy = false;
	PG_RETURN_POINTER(list_make1(any));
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
