/* Loading the CUDA driver, and its errors. */
#include "device/driver.h"

#include <dlfcn.h>
#include <string.h>

static hpf_status find(void *library, const char *name, void *member)
{
    void *symbol = dlsym(library, name);

    if (!symbol)
        return HPFI_FAIL(HPF_ERR_DEVICE, "the CUDA driver is too old: it lacks %s", name);
    memcpy(member, (const void *)&symbol, sizeof symbol);
    return HPF_SUCCESS;
}

hpf_status hpfi_driver_load(hpfi_driver *driver)
{
    /* Never closed: the driver starts threads of its own. */
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);

    if (!library)
        return HPFI_FAIL(HPF_ERR_DEVICE, "cannot load the CUDA driver: %s", dlerror());
#define ENTRY(member, symbol, parameters) {#symbol, (void *)&driver->member},
    const struct {
        const char *name;
        void *member;
    } calls[] = {HPFI_DRIVER_CALLS(ENTRY)};
    for (size_t c = 0; c < sizeof calls / sizeof *calls; c++)
        HPFI_PASS(find(library, calls[c].name, calls[c].member));
    return hpfi_driver_status(driver, driver->init(0), "start the CUDA driver");
}

hpf_status hpfi_driver_status(const hpfi_driver *driver, int code, const char *doing)
{
    const char *text = NULL;

    if (code == 0)
        return HPF_SUCCESS;
    driver->error_text(code, &text);
    return HPFI_FAIL(code == HPFI_CUDA_OUT_OF_MEMORY ? HPF_ERR_NOMEM : HPF_ERR_DEVICE,
                     "cannot %s: %s (CUDA error %d)", doing, text ? text : "no reason given", code);
}
