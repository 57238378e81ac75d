/* What the hand-written CUDA programs share. Each call aborts the process if CUDA fails. */
#ifndef BENCH_COMMON_GPU_H
#define BENCH_COMMON_GPU_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __CUDACC__
void gpu_require(cudaError_t result);
#endif
const char *gpu_name(void);
void *gpu_alloc(size_t bytes);
void gpu_free(void *memory);

/* Between any two kinds of memory, on the default stream. It waits unless both are the GPU's. */
void gpu_copy(void *to, const void *from, size_t bytes);
void gpu_zero(void *memory, size_t bytes);
void gpu_wait(void);

/* A program that copies one half of `memory`, of GPU_STREAM_BYTES, to the other, and waits. */
enum { GPU_STREAM_BYTES = 2000 << 20 };
void gpu_stream(void *memory);

#ifdef __cplusplus
}
#endif

#endif
