/* cuFFT, which is loaded when it is first wanted, and a transform's plans. */
#ifndef HPFS_DEVICE_CUFFT_PLANS_CUH
#define HPFS_DEVICE_CUFFT_PLANS_CUH

#include "solve/device/device.cuh"

/* A batch of DFTs as cufftMakePlanMany64() takes it: the slowest dimension first, in elements. */
struct hpfs_batch_side {
    long long embed[3], stride, distance;
};

struct hpfs_batch {
    long long dft, single, rank, length[3], count;
    hpfs_batch_side in, out;
};

/* Arrays with other strides need other plans, so the latest few are kept. */
struct hpfs_cufft_plans {
    enum { KEPT = 16 };
    struct {
        hpfs_batch batch;
        int handle;
    } plan[KEPT];
    unsigned made;
};

hpf_status hpfs_cufft_load();
void hpfs_cufft_run(hpfs_device *device, hpfs_cufft_plans *plans, const hpfs_batch &batch,
                    void *out, void *in);
void hpfs_cufft_free(hpfs_cufft_plans *plans);

#endif
