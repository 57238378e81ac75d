/* CUB and cuBLAS on adjacent doubles, called as a program without the library would. Each call
 * aborts the process if it fails, and none waits. */
#ifndef BENCH_DEVICE_VENDOR_H
#define BENCH_DEVICE_VENDOR_H

#ifdef __cplusplus
extern "C" {
#endif

void cub_sort(double *to, const double *from, int count);
void cub_scan(double *to, const double *from, int count);
/* Of square matrices. */
void cublas_multiply(double *c, const double *a, const double *b, int edge);

#ifdef __cplusplus
}
#endif
#endif
