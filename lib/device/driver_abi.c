/* Where CUDA's own header is at hand, driver.h must agree with it. This file makes no code. */
#include "device/driver.h"

#if __has_include(<cuda.h>)
#include <cuda.h>
#include <stddef.h>

#define SAME(ours, theirs) _Static_assert((size_t)(ours) == (size_t)(theirs), #ours " != " #theirs)

SAME(0, CUDA_SUCCESS);
SAME(HPFI_CUDA_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY);
SAME(HPFI_CUDA_POINTER_KIND, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
SAME(HPFI_CUDA_POINTER_FOR_KERNELS, CU_POINTER_ATTRIBUTE_DEVICE_POINTER);
SAME(HPFI_CUDA_POINTER_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
SAME(HPFI_CUDA_KIND_DEVICE, CU_MEMORYTYPE_DEVICE);
SAME(HPFI_CUDA_KIND_UNIFIED, CU_MEMORYTYPE_UNIFIED);
SAME(HPFI_CUDA_WIDEST_PITCH, CU_DEVICE_ATTRIBUTE_MAX_PITCH);
SAME(HPFI_CUDA_UNIFIED_ADDRESSING, CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING);
SAME(HPFI_CUDA_PIN_MAPPED, CU_MEMHOSTALLOC_DEVICEMAP);
SAME(HPFI_CUDA_NON_BLOCKING, CU_STREAM_NON_BLOCKING);
SAME(HPFI_CUDA_WITHOUT_TIMING, CU_EVENT_DISABLE_TIMING);
SAME(HPFI_CUDA_RELAXED, CU_STREAM_CAPTURE_MODE_RELAXED);
SAME(HPFI_CUDA_LAZY_PEER_ACCESS, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);

SAME(sizeof(int), sizeof(CUresult));
SAME(sizeof(int), sizeof(CUdevice));
SAME(sizeof(int), sizeof(CUpointer_attribute));
SAME(sizeof(void *), sizeof(CUdeviceptr));
SAME(sizeof(hpfi_device_handle), sizeof(CUipcMemHandle));
SAME(sizeof(hpfi_cuda_rectangle), sizeof(CUDA_MEMCPY2D));

#define SAME_MEMBER(ours, theirs)                                                                  \
    SAME(offsetof(hpfi_cuda_rectangle, ours), offsetof(CUDA_MEMCPY2D, theirs))
#define SAME_END(ours, theirs)                                                                     \
    SAME_MEMBER(ours.x, theirs##XInBytes);                                                         \
    SAME_MEMBER(ours.y, theirs##Y);                                                                \
    SAME_MEMBER(ours.kind, theirs##MemoryType);                                                    \
    SAME_MEMBER(ours.host, theirs##Host);                                                          \
    SAME_MEMBER(ours.address, theirs##Device);                                                     \
    SAME_MEMBER(ours.array, theirs##Array);                                                        \
    SAME_MEMBER(ours.pitch, theirs##Pitch)
SAME_END(from, src);
SAME_END(to, dst);
SAME_MEMBER(row_bytes, WidthInBytes);
SAME_MEMBER(rows, Height);

#define IS_DECLARED(member, symbol, parameters) SAME(sizeof(void (*)(void)), sizeof &(symbol));
HPFI_DRIVER_CALLS(IS_DECLARED)
#endif

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

SAME(0, CUBLAS_STATUS_SUCCESS);
SAME(HPFI_CUBLAS_OUT_OF_MEMORY, CUBLAS_STATUS_ALLOC_FAILED);
SAME(0, CUBLAS_OP_N);
SAME(1, CUBLAS_OP_T);

#define IS_IN_CUBLAS(member, symbol, result, parameters) IS_DECLARED(member, symbol, parameters)
HPFI_CUBLAS_CALLS(IS_IN_CUBLAS)
#endif
