/* Copies between pinned and device memory by the GPU's copy engines. They are faster at that than a
 * kernel, and run beside the kernels of this and other processes. The driver also copies one long
 * row within the GPU faster than the general kernel does. */
#ifndef HPFI_DEVICE_DMA_COPY_H
#define HPFI_DEVICE_DMA_COPY_H

#include "device/copy_setup.h"
#include "device/device.h"

/* Whether it is a plain copy of rows that are long and many enough to pay for the calls. */
bool hpfi_dma_suit(const hpfi_device *device, const hpfi_copy_args_draft *draft, bool pinned);
hpf_status hpfi_dma_copy(hpfi_device *device, const hpfi_copy_args *task);

#endif
