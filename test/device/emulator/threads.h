#ifndef TEST_DEVICE_EMULATOR_THREADS_H
#define TEST_DEVICE_EMULATOR_THREADS_H

#include "cuda_runtime.h"

enum { MOST_THREADS = 256 };

void run_grid(dim3 grid, dim3 block, const std::function<void()> &thread);

#endif
