/* In place of the compiled kernels, where there is no nvcc. */
#include "device/image.h"

const hpfi_device_image hpfi_device_images[HPFI_MOST_IMAGES + 1] = {{0}};
const hpfi_device_library hpfi_cublas_library = {"", ""}, hpfi_sort_module = {"", ""};
