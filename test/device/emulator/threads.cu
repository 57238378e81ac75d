/* A launch on the host. A block's threads are coroutines, each of which runs until it must wait.
 * CUDA promises no order, so blocks and threads go from the last to the first, and a block is done
 * before the next begins. */
#undef _FORTIFY_SOURCE
#include "threads.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace
{

enum { WARP = 32, STACK_BYTES = 64 << 10 };

struct barrier {
    int members, arrived, count, last_count;
    unsigned passes;
};

/* After their start they switch by longjmp, which needs no system call. */
struct coroutine {
    jmp_buf place;
    bool started, running;
} coroutines[MOST_THREADS];

jmp_buf scheduler;
barrier of_block, of_warp[MOST_THREADS / WARP];
/* Two sets, since a thread may come to the next exchange before all have left this one. */
uint32_t exchanged[2][MOST_THREADS];
const std::function<void()> *body;
int current;
long progress;

void yield()
{
    if (!_setjmp(coroutines[current].place))
        _longjmp(scheduler, 1);
}

void pass_if_complete(barrier &b)
{
    progress++;
    if (b.arrived == b.members)
        b = {b.members, 0, 0, b.count, b.passes + 1};
}

void wait_at(barrier &b, int count)
{
    const unsigned passes = b.passes;

    b.arrived++;
    b.count += count;
    pass_if_complete(b);
    while (b.passes == passes)
        yield();
}

void serve()
{
    for (;; yield()) {
        (*body)();
        coroutines[current].running = false;
        for (barrier *b : {&of_block, &of_warp[current / WARP]}) {
            b->members--;
            pass_if_complete(*b);
        }
    }
}

void resume()
{
    static char stacks[MOST_THREADS][STACK_BYTES];
    static ucontext_t first;

    if (_setjmp(scheduler))
        return;
    if (coroutines[current].started)
        _longjmp(coroutines[current].place, 1);
    coroutines[current].started = true;
    getcontext(&first);
    first.uc_stack.ss_sp = stacks[current];
    first.uc_stack.ss_size = STACK_BYTES;
    makecontext(&first, serve, 0);
    setcontext(&first);
}

void run_block(int threads)
{
    of_block = {threads, 0, 0, 0, 0};
    for (int t = 0; t < threads; t++) {
        coroutines[t].running = true;
        of_warp[t / WARP] = {t % WARP + 1, 0, 0, 0, 0};
    }
    while (of_block.members > 0) {
        const long before = progress;
        for (current = threads; current-- > 0;) {
            threadIdx = dim3(current % blockDim.x, current / blockDim.x, 0);
            if (coroutines[current].running)
                resume();
        }
        if (progress == before) {
            fputs("emulator: the threads of a block wait at different barriers\n", stderr);
            abort();
        }
    }
}

} // namespace

int __syncthreads_count(int holds)
{
    wait_at(of_block, holds != 0);
    return of_block.last_count;
}

const uint32_t *exchange_in_warp(uint32_t value)
{
    uint32_t *values = exchanged[of_warp[current / WARP].passes % 2];

    values[current] = value;
    wait_at(of_warp[current / WARP], 0);
    return values + current / WARP * WARP;
}

void run_grid(dim3 grid, dim3 block, const std::function<void()> &thread)
{
    body = &thread;
    gridDim = grid;
    blockDim = block;
    for (unsigned y = grid.y; y-- > 0;)
        for (unsigned x = grid.x; x-- > 0;) {
            blockIdx = dim3(x, y, 0);
            run_block(int(block.x * block.y));
        }
}
