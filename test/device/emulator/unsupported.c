/* The driver's calls that driver.cu does not emulate. */
#include "device/driver.h"

enum { NOT_SUPPORTED = 801 };

#define REFUSE(member, symbol, parameters)                                                         \
    int symbol(void);                                                                              \
    __attribute__((weak)) int symbol(void)                                                         \
    {                                                                                              \
        return NOT_SUPPORTED;                                                                      \
    }
HPFI_DRIVER_CALLS(REFUSE)
