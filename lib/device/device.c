/* Opening a GPU, and its memory, stream and transfers. */
#include "device/buffers.h"
#include "device/driver.h"
#include "device/kernel_args.h"

#include <string.h>

/* Up to this many, launches cost less than waiting for the stream. */
enum { MOST_SMALL_UPLOADS = 16 };

const hpfi_driver *hpfi_device_enter(const hpfi_device *device)
{
    /* If this fails, so does the call that follows. */
    device->driver.set_current(device->context);
    return &device->driver;
}

static const char opening[] = "open a GPU";

static hpf_status choose(hpfi_device *device, int named, int node_rank)
{
    const hpfi_driver *driver = &device->driver;
    int count = 0, chosen = 0;

    if (named < 0) {
        HPFI_PASS(hpfi_driver_status(driver, driver->get_current(&device->context), opening));
        if (device->context)
            return HPF_SUCCESS;
    }
    HPFI_PASS(hpfi_driver_status(driver, driver->count_devices(&count), opening));
    if (count == 0)
        return HPFI_FAIL(HPF_ERR_DEVICE, "the CUDA driver finds no GPU");
    if (named >= count)
        return HPFI_FAIL(HPF_ERR_DEVICE,
                         "the context's options name GPU %d, but this rank sees GPUs 0 to %d",
                         named, count - 1);
    const int ordinal = named >= 0 ? named : node_rank % count;
    HPFI_PASS(hpfi_driver_status(driver, driver->get_device(&chosen, ordinal), opening));
    /* Never released: the caller's own memory may come to live in it. */
    return hpfi_driver_status(driver, driver->retain_primary(&device->context, chosen), opening);
}

static hpf_status identify(hpfi_device *device)
{
    int handle = 0, unified = 0;

    HPFI_PASS(HPFI_DRIVE(device, opening, current_device(&handle)));
    /* A device's handle need not be its number. */
    for (int found = 0;; device->ordinal++) {
        HPFI_PASS(HPFI_DRIVE(device, opening, get_device(&found, device->ordinal)));
        if (found == handle)
            break;
    }
    HPFI_PASS(HPFI_DRIVE(device, opening,
                         describe_device(&unified, HPFI_CUDA_UNIFIED_ADDRESSING, handle)));
    if (!unified)
        return HPFI_FAIL(HPF_ERR_DEVICE, "GPU %d lacks unified addressing", device->ordinal);
    return HPFI_DRIVE(device, opening,
                      describe_device(&device->widest_pitch, HPFI_CUDA_WIDEST_PITCH, handle));
}

static hpf_status load_kernels(hpfi_device *device)
{
#define ENTRY(constant, name, source) {"hpfi_" #name, #source},
    static const struct {
        const char *name, *source;
    } kernels[] = {HPFI_KERNELS(ENTRY)};
    const char *doing = "load the library's kernels";

    for (int m = 0; hpfi_device_images[m].name; m++) {
        const hpfi_device_image *image = &hpfi_device_images[m];
        HPFI_PASS(HPFI_DRIVE(device, doing, load_module(&device->module[m], image->code)));
        for (int k = 0; k < HPFI_DEVICE_KERNELS; k++)
            if (strcmp(kernels[k].source, image->name) == 0)
                HPFI_PASS(HPFI_DRIVE(
                    device, doing,
                    get_function(&device->kernel[k], device->module[m], kernels[k].name)));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_device_open(int named, int node_rank, hpfi_device **device)
{
    hpfi_device *made = NULL;
    hpf_status status;

    if (!hpfi_device_images[0].name)
        return HPFI_FAIL(HPF_ERR_DEVICE,
                         "this libhpfrt has no GPU kernels; configure it --with-cuda");
    HPFI_TRY(HPFI_ALLOC(made, 1));
    HPFI_TRY(hpfi_driver_load(&made->driver));
    HPFI_TRY(choose(made, named, node_rank));
    HPFI_TRY(identify(made));
    HPFI_TRY(load_kernels(made));
    /* By this variable a profiler has NVTX load it. */
    made->has_profiler = getenv("NVTX_INJECTION64_PATH") != NULL;
done:
    if (status != HPF_SUCCESS)
        hpfi_device_close(&made);
    *device = made;
    return status;
}

void hpfi_device_close(hpfi_device **device)
{
    hpfi_device *gone = *device;

    if (gone && gone->module[0]) {
        hpfi_device_enter(gone)->wait(gone->stream);
        hpfi_device_close_streams(gone);
        hpfi_device_close_imports(gone);
        hpfi_device_free_exports(gone);
        hpfi_device_free(gone, &gone->value);
        hpfi_device_drop_buffers(gone);
        hpfi_vector_free(&gone->buffers);
        if (gone->cublas.handle)
            gone->cublas.destroy(gone->cublas.handle);
        for (int m = 0; m < HPFI_MOST_IMAGES && gone->module[m]; m++)
            gone->driver.unload_module(gone->module[m]);
    }
    free(gone);
    *device = NULL;
}

int hpfi_device_ordinal(const hpfi_device *device)
{
    return device->ordinal;
}

void *hpfi_device_stream(const hpfi_device *device)
{
    return device->stream;
}

hpf_status hpfi_device_set_stream(hpfi_device *device, void *stream)
{
    if (stream != device->stream)
        HPFI_PASS(hpfi_device_wait(device));
    device->stream = stream;
    return HPF_SUCCESS;
}

hpf_status hpfi_device_wait(hpfi_device *device)
{
    device->waits++;
    return HPFI_DRIVE(device, "finish the work on the GPU", wait(device->stream));
}

hpf_status hpfi_device_launch(hpfi_device *device, hpfi_device_kernel kernel, unsigned blocks,
                              void *arguments[])
{
    const bool copies =
        kernel == HPFI_COPY_MANY || kernel == HPFI_COPY_ONE || kernel == HPFI_DELIVER;
    HPFI_DEVICE_WORK(device, copies ? HPFI_GPU_COPY : HPFI_GPU_KERNEL);

    return HPFI_DRIVE(device, "launch a kernel",
                      launch(device->kernel[kernel], blocks, 1, 1, HPFI_BLOCK_THREADS, 1, 1, 0,
                             device->stream, arguments, NULL));
}

hpf_status hpfi_device_alloc(hpfi_device *device, size_t bytes, bool pinned,
                             hpfi_device_block *block)
{
    const hpfi_driver *driver = hpfi_device_enter(device);
    void *memory = NULL;
    const int code = bytes == 0 ? 0
                     : pinned   ? driver->allocate_pinned(&memory, bytes, HPFI_CUDA_PIN_MAPPED)
                                : driver->allocate(&memory, bytes);

    *block = code == 0 ? (hpfi_device_block){memory, bytes, pinned} : (hpfi_device_block){0};
    if (code == HPFI_CUDA_OUT_OF_MEMORY && hpfi_device_drop_buffers(device))
        return hpfi_device_alloc(device, bytes, pinned, block);
    if (code == HPFI_CUDA_OUT_OF_MEMORY)
        return HPFI_FAIL(HPF_ERR_NOMEM, "out of %s memory for %zu bytes",
                         pinned ? "pinned" : "device", bytes);
    return hpfi_driver_status(driver, code, "allocate memory");
}

void hpfi_device_free(hpfi_device *device, hpfi_device_block *block)
{
    if (block->memory) {
        const hpfi_driver *driver = hpfi_device_enter(device);
        driver->wait(device->stream);
        (block->pinned ? driver->release_pinned : driver->release)(block->memory);
    }
    *block = (hpfi_device_block){0};
}

hpf_status hpfi_device_zero(hpfi_device *device, void *memory, size_t bytes)
{
    if (bytes == 0)
        return HPF_SUCCESS;
    HPFI_DEVICE_WORK(device, HPFI_GPU_COPY);
    return HPFI_DRIVE(device, "clear device memory", set_bytes(memory, 0, bytes, device->stream));
}

static hpf_status start_copy(hpfi_device *device, void *to, const void *from, size_t bytes)
{
    HPFI_DEVICE_WORK(device, HPFI_GPU_COPY);

    return HPFI_DRIVE(device, "copy between the host and the GPU",
                      copy(to, from, bytes, device->stream));
}

static hpf_status copy_and_wait(hpfi_device *device, void *to, const void *from, size_t bytes)
{
    HPFI_PASS(start_copy(device, to, from, bytes));
    return hpfi_device_wait(device);
}

/* The driver promises neither that a copy has read its source on return, nor that it does not wait.
 * It promises both of a kernel's arguments. */
hpf_status hpfi_device_upload(hpfi_device *device, void *to, const void *from, size_t bytes)
{
    if (bytes > (size_t)MOST_SMALL_UPLOADS * HPFI_SMALL_UPLOAD_BYTES)
        return copy_and_wait(device, to, from, bytes);
    for (size_t at = 0; at < bytes; at += HPFI_SMALL_UPLOAD_BYTES) {
        const size_t length =
            bytes - at < HPFI_SMALL_UPLOAD_BYTES ? bytes - at : HPFI_SMALL_UPLOAD_BYTES;
        hpfi_small_upload upload = {.to = (char *)to + at, .length = (int)length};
        memcpy(upload.bytes, (const char *)from + at, length);
        HPFI_PASS(hpfi_device_launch(device, HPFI_DELIVER, 1, (void *[]){&upload}));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_device_download(hpfi_device *device, void *to, const void *from, size_t bytes)
{
    return bytes > 0 ? copy_and_wait(device, to, from, bytes) : HPF_SUCCESS;
}

hpf_status hpfi_device_move(hpfi_device *device, void *to, const void *from, size_t bytes)
{
    if (bytes == 0)
        return HPF_SUCCESS;
    HPFI_DEVICE_WORK(device, HPFI_GPU_COPY);
    return HPFI_DRIVE(device, "copy within the GPU", copy(to, from, bytes, device->stream));
}

/* Memory of another context on the same GPU need not be within reach of this one's kernels. */
bool hpfi_device_holds(hpfi_device *device, uintptr_t address)
{
    const int asked[] = {HPFI_CUDA_POINTER_KIND, HPFI_CUDA_POINTER_ORDINAL,
                         HPFI_CUDA_POINTER_FOR_KERNELS};
    int kind = 0, ordinal = -1;
    uintptr_t for_kernels = 0;
    void *answers[] = {&kind, &ordinal, &for_kernels};

    return hpfi_device_enter(device)->describe_pointer(3, asked, answers, address) == 0 &&
           kind == HPFI_CUDA_KIND_DEVICE && ordinal == device->ordinal && for_kernels == address;
}
