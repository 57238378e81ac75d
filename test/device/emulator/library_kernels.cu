/* The library's own kernels, by their names. */
#include "threads.h"

#include "device/kernels.cu"
#include "device/ops/binned.cu"
#include "device/ops/choose.cu"
#include "device/ops/product.cu"
#include "device/ops/reduce.cu"
#include "device/ops/scan.cu"
#include "device/ops/sort.cu"

#include "device/kernel_list.h"

template <class... Parameters> static work bind_to(void (*kernel)(Parameters...), void **given)
{
    return with_arguments(kernel, given, std::index_sequence_for<Parameters...>());
}

extern "C" int cuModuleGetFunction(work (**function)(void **), void *, const char *wanted)
{
#define MATCH(constant, name, source)                                                              \
    if (strcmp(wanted, "hpfi_" #name) == 0)                                                        \
        *function = [](void **given) { return bind_to(hpfi_##name, given); };
    HPFI_KERNELS(MATCH)
    return 0;
}
