/* Loading cuBLAS and the module of CUB's sort. Neither is ever closed: each has a CUDA runtime,
 * with handlers for the end of the process. */
#include "device/image.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static void *open_in(const char *folder, size_t length, const char *file)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%.*s/%s", (int)length, folder, file);
    return dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

static void *open_beside_this(const char *file)
{
    Dl_info own;
    const char *slash = dladdr(hpfi_device_images, &own) ? strrchr(own.dli_fname, '/') : NULL;

    return slash ? open_in(own.dli_fname, (size_t)(slash - own.dli_fname), file) : NULL;
}

hpf_status hpfi_device_find(const hpfi_device_library *library, const char *name, void **symbol)
{
    void *opened = dlopen(library->file, RTLD_LAZY | RTLD_LOCAL);

    if (!opened)
        opened = open_beside_this(library->file);
    if (!opened)
        opened = open_in(library->folder, strlen(library->folder), library->file);
    if (!opened)
        return HPFI_FAIL(HPF_ERR_DEVICE, "cannot load %s; add its folder to LD_LIBRARY_PATH",
                         dlerror());
    *symbol = dlsym(opened, name);
    if (!*symbol)
        return HPFI_FAIL(HPF_ERR_DEVICE, "%s is too old: it lacks %s", library->file, name);
    return HPF_SUCCESS;
}
