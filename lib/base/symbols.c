/* Asks the dynamic loader what a kernel is called. */
#include "base/symbols.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

void hpfi_name_kernel(void (*kernel)(void), char *name, size_t size)
{
    void *address;
    Dl_info where;

    memcpy(&address, &kernel, sizeof address);
    if (!dladdr(address, &where) || !where.dli_fname)
        snprintf(name, size, "(kernel at %p)", address);
    else if (where.dli_sname && where.dli_saddr == address)
        snprintf(name, size, "(kernel %s)", where.dli_sname);
    else
        snprintf(name, size, "(kernel at %s+%#tx)", basename(where.dli_fname),
                 (char *)address - (char *)where.dli_fbase);
}
