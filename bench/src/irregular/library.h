#ifndef BENCH_IRREGULAR_LIBRARY_H
#define BENCH_IRREGULAR_LIBRARY_H

#include "src/irregular/access.h"

#include <hpfrt.h>

/* Through index arrays, or for a list of ghosts through an irregular halo. */
accessor *library_access_open(const pattern *p, hpf_context *context, const char *name);

#endif
