#define SIMULATED 1
#include "simulated/cost.h"

#include "kernel/copy.h"
#include "simulated/hollow.h"

/* SimGrid's. The hosts of cluster.xml do one flop in a nanosecond. */
void smpi_execute_flops(double flops);

/* A core of a Zen 5 did 47 million cell-steps a second with version 1.0.0,
 * each of three sweeps. Slower sweeps would flatter the efficiency. */
static const double NANOSECONDS_PER_CELL = 7, NANOSECONDS_PER_BYTE = 0.1;

/* Every rank has its own copy of the program's variables. */
static int64_t blocks_run;

bool cost_of_sweep(int64_t cells)
{
    smpi_execute_flops(NANOSECONDS_PER_CELL * (double)cells);
    return !hollow_is_on();
}

bool cost_of_copy(int64_t bytes)
{
    smpi_execute_flops(NANOSECONDS_PER_BYTE * (double)bytes);
    return !hollow_is_on();
}

int64_t cost_blocks_run(void)
{
    return blocks_run;
}

/* The linker sends the library's packing and unpacking here, and the compiler every basic block. */
void real_copy(const hpfi_copy *copy, void *to, const void *from) __asm__("__real_hpfi_copy_run");
void charged_copy(const hpfi_copy *copy, void *to,
                  const void *from) __asm__("__wrap_hpfi_copy_run");
void count_block(void) __asm__("__sanitizer_cov_trace_pc");

void charged_copy(const hpfi_copy *copy, void *to, const void *from)
{
    if (cost_of_copy(hpfi_copy_bytes(copy)))
        real_copy(copy, to, from);
}

void count_block(void)
{
    blocks_run++;
}
