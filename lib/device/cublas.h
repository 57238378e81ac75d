/* The part of cuBLAS that the library uses, found at run time. See driver_abi.c. */
#ifndef HPFI_DEVICE_CUBLAS_H
#define HPFI_DEVICE_CUBLAS_H

#include <stdint.h>

enum { HPFI_CUBLAS_OUT_OF_MEMORY = 3 };

/* The second and third arguments are 1 for a factor that is stored transposed. */
#define HPFI_CUBLAS_GEMM                                                                           \
    (void *, int, int, int64_t, int64_t, int64_t, const void *, const void *, int64_t,             \
     const void *, int64_t, const void *, void *, int64_t)

/* X(member, symbol, result, parameters) */
#define HPFI_CUBLAS_CALLS(X)                                                                       \
    X(error_text, cublasGetStatusString, const char *, (int))                                      \
    X(create, cublasCreate_v2, int, (void **))                                                     \
    X(destroy, cublasDestroy_v2, int, (void *))                                                    \
    X(set_stream, cublasSetStream_v2, int, (void *, void *))                                       \
    X(sgemm, cublasSgemm_v2_64, int, HPFI_CUBLAS_GEMM)                                             \
    X(dgemm, cublasDgemm_v2_64, int, HPFI_CUBLAS_GEMM)                                             \
    X(cgemm, cublasCgemm_v2_64, int, HPFI_CUBLAS_GEMM)                                             \
    X(zgemm, cublasZgemm_v2_64, int, HPFI_CUBLAS_GEMM)

typedef int hpfi_cublas_gemm HPFI_CUBLAS_GEMM;

typedef struct {
    void *handle; /* NULL until the first product */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define HPFI_CUBLAS_MEMBER(member, symbol, result, parameters) result(*member) parameters;
    HPFI_CUBLAS_CALLS(HPFI_CUBLAS_MEMBER)
} hpfi_cublas;

#endif
