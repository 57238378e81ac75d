/* Lending the other ranks' cores to rank 0, to time it alone or with threads in the same run. */
#ifndef BENCH_IMPACT3D_CORES_H
#define BENCH_IMPACT3D_CORES_H

struct cores;

/* Note where each rank is bound. Collective; ends the program unless all ranks share a node. */
struct cores *cores_create(void);
void cores_destroy(struct cores *cores);

/* Give this rank so many OpenMP threads, with thread t bound where rank t is. Local. */
void cores_take(const struct cores *cores, int threads);

/* A barrier that, unlike MPI's, uses no processor time. */
void cores_sleep_until_all_arrive(struct cores *cores);

#endif
