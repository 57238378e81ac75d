/* The fields over time, for xarray and ParaView. All calls are collective. */
#ifndef EXAMPLES_IMPACT3D_SERIES_H
#define EXAMPLES_IMPACT3D_SERIES_H

#include "impact3d/flow.h"

/* A flow that was restarted goes on with the series from its own time. */
hpf_series *series_start(const struct flow *flow, const char *path, bool restarted);

void series_record(hpf_series *series, const struct flow *flow);

#endif
