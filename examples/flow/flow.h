/* What the program tells its kernels. Cells count from 1, and a velocity lies on the upper face of
 * its cell. */
#ifndef EXAMPLES_FLOW_FLOW_H
#define EXAMPLES_FLOW_FLOW_H

#include <hpfrt/kernel.h>

enum { DECAY, CHANNEL, TAYLOR_GREEN };

typedef struct {
    int problem;
    hpf_index wall; /* the index of the w that lies on the upper wall, or 0 */
    double h[3], per_h[3], viscosity, force, time;
    double fresh, old; /* the weights of this stage's acceleration and of the last, in seconds */
} flow;

#endif
