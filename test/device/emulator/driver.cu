/* A libcuda.so.1, and a runtime, whose GPU is the host. Work stays on its stream until something
 * waits for it, so a missing wait gives wrong values. It has the library's copies, and no IPC. */
#include "threads.h"

#include "device/kernels.cu"

#include <deque>
#include <memory>
#include <stdlib.h>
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

/* The latest record of an event. */
struct moment {
    emulated_stream *stream;
    double milliseconds; /* 0 until the stream gets there */
};
typedef std::shared_ptr<moment> event;

emulated_stream default_stream;
cudaError_t last_error;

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

    stream.waiting.pop_front();
    next();
}

void reach(const event &point)
{
    while (point->milliseconds == 0)
        run_next(stream_at(point->stream));
}

template <auto kernel, size_t arguments> work bound(void **given)
{
    return with_arguments(kernel, given, std::make_index_sequence<arguments>());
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
int cuMemAlloc_v2(void **memory, size_t bytes) { return cudaMalloc(memory, bytes); }
int cuMemHostAlloc(void **memory, size_t bytes) { return cudaMalloc(memory, bytes); }
int cuMemFree_v2(void *memory) { return free(memory), 0; }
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

int cuModuleGetFunction(work (**function)(void **), void *, const char *name)
{
    *function = strcmp(name, "hpfi_copy_many") == 0  ? bound<hpfi_copy_many, 3>
                : strcmp(name, "hpfi_copy_one") == 0 ? bound<hpfi_copy_one, 1>
                : strcmp(name, "hpfi_deliver") == 0  ? bound<hpfi_deliver, 1>
                                                     : nullptr;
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

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return cuStreamSynchronize(stream) ? cudaErrorInvalidValue : cudaSuccess;
}
