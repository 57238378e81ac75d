/* What the processor could do at best: a step's arithmetic with nothing else in the way. */
#ifndef BENCH_IMPACT3D_ROOFLINE_H
#define BENCH_IMPACT3D_ROOFLINE_H

/* For one cell and step in subsonic flow, counted in scheme.h: three sweeps and the signal speed.
 * A fused multiply-add is two operations; minima, maxima and absolute values are none. Each sweep
 * reads and writes the five fields once. */
enum { CELL_FLOPS = 3 * 183 + 13, CELL_QUOTIENTS = 3 * 7 + 1, CELL_ROOTS = 3 * 2 + 1 };
enum { CELL_BYTES = 3 * 2 * 5 * 8 };

/* Each takes a pointer to this rank's number of cell-steps, a double, and shares the work among
 * the threads. The first does their operations as independent multiply-adds in registers, and the
 * second only their quotients and roots. */
void roofline_multiply_add(void *cell_steps);
void roofline_divide(void *cell_steps);

#endif
