/* Writing out consecutive ids with the widest stores the processor has. */
#ifndef IDGEN_CORE_FILL_H
#define IDGEN_CORE_FILL_H

#include "core/cpu.h"
#include "core/id.h"

/* Sets out[i] = first + i for i < count.  level must not exceed cpu_level(). */
extern void id_fill_using(CpuLevel level, Id *out, Id first, size_t count);

static inline void
id_fill(Id *out, Id first, size_t count)
{
	id_fill_using(cpu_level(), out, first, count);
}

#endif
