/*
 * Turns comparisons of id_timestamp(x) into comparisons of x, which indexes,
 * partition pruning and foreign servers understand:
 *
 *     id_timestamp(x) >= t    x >= id_lower_bound(t) OR (x < 2^64 AND NULL)
 *     id_timestamp(x) >  t    x >  id_upper_bound(t) OR (x < 2^64 AND NULL)
 *     id_timestamp(x) <  t    x <  id_lower_bound(t) AND (x >= 2^64 OR NULL)
 *     id_timestamp(x) <= t    x <= id_upper_bound(t) AND (x >= 2^64 OR NULL)
 *
 * The second halves keep the NULL of timeless ids.  In a WHERE clause the
 * planner drops the NULLs, under NOT too, and a plain range remains.  Any
 * other use of these operators becomes the built-in comparison.
 */
#include "compat.h"

#include "access/genam.h"
#include "access/nbtree.h"
#include "access/relation.h"
#include "catalog/pg_am.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/partcache.h"
#include "utils/rel.h"
#include "utils/typcache.h"

#include "id/catalog.h"
#include "id/datum.h"

/* Neither side may be of a domain. */
static Expr *
make_comparison(Expr *left, StrategyNumber strategy, Expr *right)
{
	Oid left_type = exprType((Node *) left);
	Oid family = lookup_type_cache(left_type, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
	Oid op = get_opfamily_member(family, left_type, exprType((Node *) right), (int16) strategy);
	Expr *comparison = make_opclause(op, BOOLOID, false, left, right, InvalidOid, InvalidOid);

	set_opfuncid((OpExpr *) comparison);
	return comparison;
}

static Expr *
without_domain(Node *value)
{
	return (Expr *) applyRelabelType(value, getBaseType(exprType(value)), -1, InvalidOid,
									 COERCE_IMPLICIT_CAST, -1, false);
}

/* Whether the list has `call`, a function of a column, with the column in any range table. */
static bool
has_call_on_column(List *expressions, FuncExpr *call)
{
	ListCell *cell;

	foreach (cell, expressions)
	{
		FuncExpr *other = lfirst(cell);

		if (IsA(other, FuncExpr) && other->funcid == call->funcid &&
			IsA(linitial(other->args), Var) &&
			linitial_node(Var, other->args)->varattno == linitial_node(Var, call->args)->varattno)
			return true;
	}
	return false;
}

/* A table indexed or partitioned by id_timestamp(column) needs the comparison as written. */
static bool
is_key_expression(Query *query, FuncExpr *call)
{
	Var *column = linitial(call->args);

	if (!IsA(column, Var) || column->varlevelsup != 0 || column->varno < 1 ||
		column->varno > list_length(query->rtable))
		return false;

	RangeTblEntry *entry = rt_fetch(column->varno, query->rtable);

	if (entry->rtekind != RTE_RELATION)
		return false;

	Relation table = relation_open(entry->relid, AccessShareLock);
	PartitionKey key = RelationGetPartitionKey(table);
	bool found = key != NULL && has_call_on_column(key->partexprs, call);
	ListCell *cell;

	foreach (cell, RelationGetIndexList(table))
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);

		if (index->rd_index->indisvalid && index->rd_rel->relam != HASH_AM_OID &&
			has_call_on_column(RelationGetIndexExpressions(index), call) &&
			RelationGetIndexPredicate(index) == NIL)
			found = true;
		index_close(index, NoLock);
	}
	relation_close(table, NoLock);
	return found;
}

static bool
contains(Node *tree, void *part)
{
	return tree != NULL && (equal(tree, part) || expression_tree_walker(tree, contains, part));
}

/*
 * Before 18 the planner finds a grouping expression in HAVING and in the select
 * list by its shape, which the rewrite would change.  ROLLUP would then fail
 * to null it, and a foreign server would be sent an ungrouped column.
 */
static bool
may_hide_grouping(Query *query, Oid time_type)
{
	ListCell *group;
	ListCell *output;

	foreach (group, query->groupClause)
	{
		Node *key = get_sortgroupclause_expr(lfirst(group), query->targetList);
		Oid type = exprType(key);

		if (IsA(key, Var) || !(type == time_type || (type == BOOLOID && query->groupingSets)))
			continue;
		if (query->havingQual != NULL)
			return true;
		foreach (output, query->targetList)
			if (expression_tree_walker((Node *) lfirst_node(TargetEntry, output)->expr, contains,
									   key))
				return true;
	}
	return false;
}

static bool
is_repeatable(Node *value)
{
	return !contain_volatile_functions(value) && !expression_returns_set(value);
}

static bool
can_rewrite(SupportRequestSimplify *request, Node *side, Node *time)
{
	Oid self = request->fcall->funcid;
	FuncExpr *call = (FuncExpr *) side;
	Query *query = request->root != NULL ? request->root->parse : NULL;

	if (!IsA(side, FuncExpr) ||
		call->funcid != function_beside(self, "id_timestamp", id_type_beside(self)))
		return false;
	if (!is_repeatable(side) || contain_subplans(side) || !is_repeatable(time))
		return false;
	return query == NULL ||
		   !(is_key_expression(query, call) || may_hide_grouping(query, call->funcresulttype));
}

/* Gives NULL if `side` is not a call of id_timestamp() that may be rewritten. */
static Expr *
compare_as_ids(SupportRequestSimplify *request, Node *side, StrategyNumber strategy, Node *other)
{
	if (!can_rewrite(request, side, other))
		return NULL;

	Expr *id = without_domain(linitial(((FuncExpr *) side)->args));
	Oid id_type = exprType((Node *) id);
	Expr *time = without_domain(other);
	bool lower = strategy == BTLessStrategyNumber || strategy == BTGreaterEqualStrategyNumber;
	Oid function =
		function_beside(request->fcall->funcid, lower ? "id_lower_bound" : "id_upper_bound",
						exprType((Node *) time));

	if (!OidIsValid(function))
		return NULL;

	Expr *bound = (Expr *) makeFuncExpr(function, id_type, list_make1(time), InvalidOid, InvalidOid,
										COERCE_EXPLICIT_CALL);

	if (IsA(time, Const))
		bound = (Expr *) eval_const_expressions(NULL, (Node *) bound);

	bool before = strategy < BTEqualStrategyNumber;
	Expr *first_timed = (Expr *) makeConst(id_type, -1, InvalidOid, sizeof(Id),
										   IdGetDatum(ID_FIRST_TIMED), false, false);
	Expr *timeless_test = make_comparison(
		copyObject(id), before ? BTGreaterEqualStrategyNumber : BTLessStrategyNumber, first_timed);
	List *or_null = list_make2(timeless_test, makeBoolConst(false, true));
	Expr *range = make_comparison(id, strategy, bound);

	return before ? make_andclause(list_make2(range, make_orclause(or_null)))
				  : make_orclause(list_make2(range, make_andclause(or_null)));
}

static Datum
simplify(FunctionCallInfo fcinfo, StrategyNumber strategy)
{
	SupportRequestSimplify *request = (SupportRequestSimplify *) PG_GETARG_POINTER(0);

	if (!IsA(request, SupportRequestSimplify))
		PG_RETURN_POINTER(NULL);

	Node *left = linitial(request->fcall->args);
	Node *right = lsecond(request->fcall->args);
	Expr *result = compare_as_ids(request, left, strategy, right);

	if (result == NULL)
		result = compare_as_ids(request, right, BTCommuteStrategyNumber(strategy), left);
	if (result == NULL)
		result = make_comparison(without_domain(left), strategy, without_domain(right));
	PG_RETURN_POINTER(result);
}

IDGEN_FUNCTION(idgen_id_time_lt_support)
{
	return simplify(fcinfo, BTLessStrategyNumber);
}

IDGEN_FUNCTION(idgen_id_time_le_support)
{
	return simplify(fcinfo, BTLessEqualStrategyNumber);
}

IDGEN_FUNCTION(idgen_id_time_gt_support)
{
	return simplify(fcinfo, BTGreaterStrategyNumber);
}

IDGEN_FUNCTION(idgen_id_time_ge_support)
{
	return simplify(fcinfo, BTGreaterEqualStrategyNumber);
}
