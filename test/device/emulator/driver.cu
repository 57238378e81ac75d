/* A libcuda.so.1, and a runtime, whose GPU is the host. Work stays on its stream until something
 * waits for it, so a missing wait gives wrong values. It has no IPC. Where the processor has
 * protection keys, the host faults if it touches the library's device memory. */
#include "threads.h"

#include <deque>
#include <map>
#include <memory>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <utility>
#include <vector>

typedef std::vector<work> graph;

struct emulated_stream {
    std::deque<work> waiting;
    graph *captured;
};

namespace
{

enum { NOT_FOUND = 500, NOT_SUPPORTED = 801, CAPTURING = 900 };
enum { DEVICE_MEMORY = 2, PAGE = 4096, ALIGNMENT = 256 };

/* The latest record of an event. */
struct moment {
    emulated_stream *stream;
    double milliseconds; /* 0 until the stream gets there */
};
typedef std::shared_ptr<moment> event;

emulated_stream default_stream;
cudaError_t last_error;
const int device_key = pkey_alloc(0, PKEY_DISABLE_ACCESS);
std::map<uintptr_t, size_t> allocations;

emulated_stream &stream_at(emulated_stream *stream)
{
    return stream ? *stream : default_stream;
}

int put(emulated_stream *stream, const work &next)
{
    if (stream_at(stream).captured)
        stream_at(stream).captured->push_back(next);
    else
        stream_at(stream).waiting.push_back(next);
    return 0;
}

void run_next(emulated_stream &stream)
{
    const work next = stream.waiting.front();
    const int rights = pkey_get(device_key);

    stream.waiting.pop_front();
    pkey_set(device_key, 0);
    next();
    pkey_set(device_key, rights);
}

void reach(const event &point)
{
    while (point->milliseconds == 0)
        run_next(stream_at(point->stream));
}

size_t whole_pages(size_t bytes)
{
    return (bytes + PAGE - 1) / PAGE * PAGE;
}

} // namespace

cudaError_t emulate_launch(dim3 grid, dim3 block, cudaStream_t stream, const work &thread)
{
    if (grid.x == 0 || grid.y == 0 || grid.y > 65535 || block.x * block.y > MOST_THREADS)
        return last_error = cudaErrorInvalidValue;
    put(stream, [=] { run_grid(grid, block, thread); });
    return cudaSuccess;
}

/* clang-format off */
extern "C" {
int cuInit() { return 0; }
int cuGetErrorString(int, const char **text) { return *text = "emulated error", 0; }
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGet(int *device, int) { return *device = 0; }
int cuCtxGetDevice(int *device) { return *device = 0; }
int cuDeviceGetAttribute(int *value) { return *value = 1, 0; }
int cuCtxGetCurrent(void **context) { return *context = &default_stream, 0; }
int cuCtxSetCurrent() { return 0; }
int cuModuleLoadData(void **module) { return *module = &default_stream, 0; }
int cuModuleUnload() { return 0; }
int cuMemHostAlloc(void **memory, size_t bytes) { return cudaMalloc(memory, bytes); }
int cuMemFreeHost(void *memory) { return free(memory), 0; }
int cuStreamCreateWithPriority(emulated_stream **made) { return *made = new emulated_stream(), 0; }
int cuStreamDestroy_v2(emulated_stream *stream) { return delete stream, 0; }
int cuEventCreate(event **made) { return *made = new event, 0; }
int cuEventDestroy_v2(event *gone) { return delete gone, 0; }
int cuEventSynchronize(event *point) { return reach(*point), 0; }
int cuStreamBeginCapture_v2(emulated_stream *stream) { return stream->captured = new graph, 0; }
int cuGraphInstantiateWithFlags(graph **made, graph *from) { return *made = new graph(*from), 0; }
int cuGraphDestroy(graph *gone) { return delete gone, 0; }
int cuGraphExecDestroy(graph *gone) { return delete gone, 0; }
/* clang-format on */

/* It holds NaNs, and ends close to a page that faults. */
int cuMemAlloc_v2(char **memory, size_t bytes)
{
    const size_t mapped = whole_pages(bytes);
    void *pages = bytes >> 32
                      ? MAP_FAILED
                      : mmap(nullptr, mapped + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (pages == MAP_FAILED || mprotect(pages, mapped, PROT_READ | PROT_WRITE) != 0)
        return cudaErrorMemoryAllocation;
    memset(pages, 0xff, mapped);
    pkey_mprotect(pages, mapped, PROT_READ | PROT_WRITE, device_key);
    *memory = static_cast<char *>(pages) + (mapped - bytes) / ALIGNMENT * ALIGNMENT;
    allocations[uintptr_t(*memory)] = bytes;
    return 0;
}

int cuMemFree_v2(uintptr_t memory)
{
    munmap(reinterpret_cast<void *>(memory / PAGE * PAGE),
           whole_pages(allocations.at(memory)) + PAGE);
    allocations.erase(memory);
    return 0;
}

/* The library asks for the kind of memory, the GPU's number, and the address for kernels. */
int cuPointerGetAttributes(unsigned, const int *, void **answers, uintptr_t address)
{
    auto holder = allocations.upper_bound(address);

    if (holder == allocations.begin() || (--holder, address >= holder->first + holder->second))
        return cudaErrorInvalidValue;
    *static_cast<int *>(answers[0]) = DEVICE_MEMORY;
    *static_cast<int *>(answers[1]) = 0;
    *static_cast<uintptr_t *>(answers[2]) = address;
    return 0;
}

int cuLaunchKernel(work (*function)(void **), unsigned across, unsigned down, unsigned,
                   unsigned width, unsigned height, unsigned, unsigned, emulated_stream *stream,
                   void **arguments)
{
    return function ? emulate_launch({across, down}, {width, height}, stream, function(arguments))
                    : +NOT_FOUND;
}

int cuStreamSynchronize(emulated_stream *stream)
{
    while (!stream_at(stream).waiting.empty())
        run_next(stream_at(stream));
    return stream_at(stream).captured ? CAPTURING : 0;
}

int cuMemsetD8Async(void *memory, unsigned char value, size_t bytes, emulated_stream *stream)
{
    return put(stream, [=] { memset(memory, value, bytes); });
}

int cuMemcpyAsync(void *to, const void *from, size_t bytes, emulated_stream *stream)
{
    return put(stream, [=] { memcpy(to, from, bytes); });
}

int cuEventRecord(event *point, emulated_stream *stream)
{
    *point = std::make_shared<moment>(moment{stream, 0});
    return put(stream, [latest = *point] {
        timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        latest->milliseconds = 1e3 * double(now.tv_sec) + 1e-6 * double(now.tv_nsec);
    });
}

int cuStreamWaitEvent(emulated_stream *stream, event *point)
{
    return put(stream, [latest = *point] { reach(latest); });
}

int cuEventElapsedTime(float *milliseconds, event *earlier, event *later)
{
    *milliseconds = float((*later)->milliseconds - (*earlier)->milliseconds);
    return (*earlier)->milliseconds == 0 || (*later)->milliseconds == 0;
}

int cuStreamEndCapture(emulated_stream *stream, graph **captured)
{
    *captured = std::exchange(stream->captured, nullptr);
    return 0;
}

int cuGraphExecUpdate(graph *old, graph *captured)
{
    return old->size() == captured->size() ? *old = *captured, 0 : +NOT_SUPPORTED;
}

int cuGraphLaunch(graph *launched, emulated_stream *stream)
{
    for (const work &next : *launched)
        put(stream, next);
    return 0;
}
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "invalid argument";
}

cudaError_t cudaGetLastError()
{
    return std::exchange(last_error, cudaSuccess);
}

cudaError_t cudaPeekAtLastError()
{
    return last_error;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = 0;
    return cudaSuccess;
}

/* New memory holds NaNs. */
cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    if (bytes >> 32 || posix_memalign(memory, 256, bytes) != 0)
        return last_error = cudaErrorMemoryAllocation;
    memset(*memory, 0xff, bytes);
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory)
{
    cuStreamSynchronize(nullptr);
    free(memory);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream)
{
    return cudaError_t(cuMemsetD8Async(memory, static_cast<unsigned char>(value), bytes, stream));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return cuStreamSynchronize(stream) ? cudaErrorInvalidValue : cudaSuccess;
}
