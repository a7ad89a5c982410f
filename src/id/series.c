/* generate_series() over ids. */
#include "compat.h"

#include <math.h>

#include "funcapi.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"

#include "id/datum.h"

typedef struct Series
{
	Id next;
	Id last;
	Id step;
	bool overflowed;
} Series;

static bool
is_finished(const Series *series)
{
	return series->overflowed ||
		   (series->step > 0 ? series->next > series->last : series->next < series->last);
}

IDGEN_FUNCTION(idgen_id_series)
{
	if (SRF_IS_FIRSTCALL())
	{
		Id step = PG_NARGS() == 3 ? PG_GETARG_ID(2) : 1;

		if (step == 0)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("step size cannot equal zero"));

		FuncCallContext *call = SRF_FIRSTCALL_INIT();
		Series *series = MemoryContextAlloc(call->multi_call_memory_ctx, sizeof(Series));

		*series = (Series){.next = PG_GETARG_ID(0), .last = PG_GETARG_ID(1), .step = step};
		call->user_fctx = series;
	}

	FuncCallContext *call = SRF_PERCALL_SETUP();
	Series *series = call->user_fctx;
	Id id = series->next;

	if (is_finished(series))
		SRF_RETURN_DONE(call);
	series->overflowed = __builtin_add_overflow(id, series->step, &series->next);
	SRF_RETURN_NEXT(call, IdGetDatum(id));
}

IDGEN_FUNCTION(idgen_id_series_support)
{
	SupportRequestRows *request = (SupportRequestRows *) PG_GETARG_POINTER(0);
	Id arguments[3] = {0, 0, 1};
	ListCell *cell;

	if (!IsA(request, SupportRequestRows) || !IsA(request->node, FuncExpr))
		PG_RETURN_POINTER(NULL);

	foreach (cell, ((FuncExpr *) request->node)->args)
	{
		Const *argument = (Const *) estimate_expression_value(request->root, lfirst(cell));

		if (!IsA(argument, Const) || argument->constisnull)
			PG_RETURN_POINTER(NULL);
		arguments[foreach_current_index(cell)] = DatumGetId(argument->constvalue);
	}

	Series series = {.next = arguments[0], .last = arguments[1], .step = arguments[2]};
	double span = id_distance(Min(series.next, series.last), Max(series.next, series.last));

	if (series.step == 0 || is_finished(&series))
		request->rows = 0;
	else
		request->rows = floor(span / fabs((double) series.step)) + 1;
	PG_RETURN_POINTER(request);
}
