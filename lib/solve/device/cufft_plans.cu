#include "solve/device/cufft_plans.cuh"

#include <cufftXt.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define CALLS(X)                                                                                   \
    X(cufftCreate) X(cufftDestroy) X(cufftMakePlanMany64) X(cufftSetStream) X(cufftXtExec)
#define QUOTED(text) #text
#define FILE_NAME(version) "libcufft.so." QUOTED(version)
#define DECLARE(call) decltype(&::call) call = nullptr;
#define FIND(call) complete = complete && (call = (decltype(call))dlsym(handle, #call));

struct cufft_library {
    CALLS(DECLARE)
    char failure[256] = "";

    cufft_library()
    {
        void *handle = dlopen(FILE_NAME(CUFFT_VER_MAJOR), RTLD_NOW);
        bool complete =
            handle || (handle = dlopen(CUDA_LIBDIR "/" FILE_NAME(CUFFT_VER_MAJOR), RTLD_NOW));

        CALLS(FIND)
        if (!complete)
            snprintf(failure, sizeof failure, "cannot load cuFFT: %s", dlerror());
    }
};

static const cufft_library &cufft()
{
    static const cufft_library loaded;
    return loaded;
}

hpf_status hpfs_cufft_load()
{
    return hpfs_device_report(cufft().failure[0] ? HPF_ERR_DEVICE : HPF_SUCCESS, cufft().failure);
}

static bool check(hpfs_device *device, cufftResult code, const char *doing)
{
    char why[64];

    if (code == CUFFT_SUCCESS)
        return true;
    snprintf(why, sizeof why, "cuFFT gives the error %d", (int)code);
    hpfs_device_fail(device, code == CUFFT_ALLOC_FAILED ? HPF_ERR_NOMEM : HPF_ERR_DEVICE, doing,
                     why);
    return false;
}

static cufftType type_of(const hpfs_batch &batch)
{
    if (batch.dft == HPFS_REAL_TO_COMPLEX)
        return batch.single ? CUFFT_R2C : CUFFT_D2Z;
    if (batch.dft == HPFS_COMPLEX_TO_REAL)
        return batch.single ? CUFFT_C2R : CUFFT_Z2D;
    return batch.single ? CUFFT_C2C : CUFFT_Z2Z;
}

static bool find_plan(hpfs_device *device, hpfs_cufft_plans *plans, hpfs_batch b,
                      cufftHandle *handle)
{
    size_t work = 0;

    for (unsigned i = 0; i < plans->made && i < plans->KEPT; i++)
        if (memcmp(&plans->plan[i].batch, &b, sizeof b) == 0) {
            *handle = plans->plan[i].handle;
            return true;
        }
    if (!check(device, cufft().cufftCreate(handle), "plan a transform"))
        return false;
    if (!check(device,
               cufft().cufftMakePlanMany64(*handle, (int)b.rank, b.length, b.in.embed, b.in.stride,
                                           b.in.distance, b.out.embed, b.out.stride, b.out.distance,
                                           type_of(b), b.count, &work),
               "plan a transform")) {
        cufft().cufftDestroy(*handle);
        return false;
    }
    auto &slot = plans->plan[plans->made % plans->KEPT];
    if (plans->made++ >= plans->KEPT)
        cufft().cufftDestroy(slot.handle);
    slot = {b, *handle};
    return true;
}

void hpfs_cufft_run(hpfs_device *device, hpfs_cufft_plans *plans, const hpfs_batch &batch,
                    void *out, void *in)
{
    const bool forward = batch.dft == HPFS_FORWARD || batch.dft == HPFS_REAL_TO_COMPLEX;
    cufftHandle handle = 0;

    if (device->status == HPF_SUCCESS && find_plan(device, plans, batch, &handle) &&
        check(device, cufft().cufftSetStream(handle, device->stream), "set a transform's stream"))
        check(device, cufft().cufftXtExec(handle, in, out, forward ? CUFFT_FORWARD : CUFFT_INVERSE),
              "transform");
}

void hpfs_cufft_free(hpfs_cufft_plans *plans)
{
    for (unsigned i = 0; i < plans->made && i < plans->KEPT; i++)
        cufft().cufftDestroy(plans->plan[i].handle);
}
