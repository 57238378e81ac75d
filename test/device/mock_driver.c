/* A libcuda.so.1 with MOCK_GPUS devices, which can be opened and no more. */
#include <stdint.h>
#include <stdlib.h>

enum { NO_SUCH_DEVICE = 101, NOT_SUPPORTED = 801 };

/* A context is its device's number and one. */
static intptr_t current;

int cuDeviceGetCount(int *count)
{
    const char *number = getenv("MOCK_GPUS");

    *count = number ? (int)strtol(number, NULL, 10) : 0;
    return 0;
}

int cuDeviceGet(int *device, int ordinal)
{
    int count = 0;

    cuDeviceGetCount(&count);
    *device = ordinal;
    return ordinal < count ? 0 : NO_SUCH_DEVICE;
}

int cuDevicePrimaryCtxRetain(intptr_t *context, int device)
{
    *context = device + 1;
    return 0;
}

int cuCtxSetCurrent(intptr_t context)
{
    current = context;
    return 0;
}

int cuCtxGetCurrent(intptr_t *context)
{
    *context = current;
    return 0;
}

int cuCtxGetDevice(int *device)
{
    *device = (int)current - 1;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    (void)attribute, (void)device;
    *value = 1;
    return 0;
}

#define ANSWER(call, code)                                                                         \
    int call(void)                                                                                 \
    {                                                                                              \
        return code;                                                                               \
    }
ANSWER(cuInit, 0)
ANSWER(cuModuleLoadData, 0)
ANSWER(cuModuleGetFunction, 0)
