/* What the build makes of the CUDA sources: the kernels that it embeds, and where the rest is. */
#ifndef HPFI_DEVICE_IMAGE_H
#define HPFI_DEVICE_IMAGE_H

#include "base/element.h"
#include "device/kernel_list.h"

#define HPFI_KERNEL_CONSTANT(constant, name, source) HPFI_##constant,
typedef enum { HPFI_KERNELS(HPFI_KERNEL_CONSTANT) HPFI_DEVICE_KERNELS } hpfi_device_kernel;

/* The kernel for a type, given its kin for integers and logicals. */
static inline hpfi_device_kernel hpfi_kernel_of_type(hpfi_device_kernel of_integers, hpf_type type)
{
    if (!hpfi_type_is_floating(type))
        return of_integers;
    return of_integers + 1U + (type == HPF_DOUBLE || type == HPF_DOUBLE_COMPLEX) +
           2U * hpfi_type_is_complex(type);
}

/* The kernels of one source. The list ends with a NULL name, and is empty without nvcc. */
enum { HPFI_MOST_IMAGES = 8 };
typedef struct {
    const char *name;
    const void *code;
} hpfi_device_image;
extern const hpfi_device_image hpfi_device_images[HPFI_MOST_IMAGES + 1];

/* A shared library that is loaded when first wanted, and where the build expects it. */
typedef struct {
    const char *file, *folder;
} hpfi_device_library;
extern const hpfi_device_library hpfi_cublas_library, hpfi_sort_module;

/* Look for it where the dynamic loader does, beside libhpfrt, and in its folder. */
hpf_status hpfi_device_find(const hpfi_device_library *library, const char *name, void **symbol);

#endif
