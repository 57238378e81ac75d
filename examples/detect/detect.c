/* Polarisation detection, one stage of a pulsar pipeline. A block of complex voltages in two
 * polarisations arrives on one rank, is split by channel, turned into the four Stokes parameters,
 * and joined again. */
#include "common/check.h"
#include "common/cli.h"
#include "common/device.h"

#include <complex.h>
#include <hpfrt.h>
#include <math.h>
#include <stdlib.h>

enum { POLARISATIONS = 2, STOKES = 4 };

typedef float complex voltage;

/* A stand-in for the telescope: signed 8-bit samples, whose products are exact in a float. */
static void observe(voltage block[], size_t count)
{
    uint32_t state = 1;

    for (size_t n = 0; n < count; n++) {
        state = state * 1664525 + 1013904223;
        block[n] = (float)((int)(state >> 24) - 128) + (float)((int)(state >> 16 & 255) - 128) * I;
    }
}

/* How many results differ from the definitions, worked out serially in complex arithmetic. */
static double count_wrong(const voltage block[], const float stokes[], size_t cells)
{
    double wrong = 0;

    for (size_t n = 0; n < cells; n++) {
        const double complex p = block[n], q = block[cells + n];
        const double expected[STOKES] = {creal(conj(p) * p + conj(q) * q),
                                         creal(conj(p) * p - conj(q) * q), 2 * creal(conj(p) * q),
                                         2 * cimag(conj(p) * q)};
        for (size_t k = 0; k < STOKES; k++)
            wrong += stokes[k * cells + n] != expected[k];
    }
    return wrong;
}

int main(int argc, char **argv)
{
    const unsigned shown = POPT_ARGFLAG_SHOW_DEFAULT;
    const char *distribution = "(*, BLOCK)";
    int channels = 512, samples = 1024, blocks = 20;
    hpf_array_options place = {.memory = HPF_HOST};
    struct poptOption options[] = {
        {"channels", 0, POPT_ARG_INT | shown, &channels, 0, "frequency channels", "N"},
        {"samples", 0, POPT_ARG_INT | shown, &samples, 0, "samples in a channel", "N"},
        {"blocks", 0, POPT_ARG_INT | shown, &blocks, 0, "blocks to process", "N"},
        {"distribute", 0, POPT_ARG_STRING | shown, &distribution, 0,
         "mapping of (sample, channel), such as (*, CYCLIC)", "TEXT"},
        DEVICE_OPTION(&place.memory),
        POPT_TABLEEND};
    hpf_context *context = NULL;
    hpf_map *map = NULL;
    hpf_array *in[POLARISATIONS], *out[STOKES];

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Form the Stokes parameters of two polarisations.", options);
    cli_require(channels >= 1, "--channels %d: not positive", channels);
    cli_require(samples >= 1, "--samples %d: not positive", samples);
    cli_require(blocks >= 1, "--blocks %d: not positive", blocks);
    hpf_loop detection = {.kernel = KERNEL_FOR(place.memory, detect)};
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    hpf_map_create(context, 2, (hpf_bounds[]){{1, samples}, {1, channels}}, distribution, &map);
    for (int k = 0; k < STOKES; k++) {
        hpf_array_create(map, HPF_FLOAT, &place, &out[k]);
        detection.use[k] = (hpf_use)HPF_WRITES(out[k]);
    }
    for (int k = 0; k < POLARISATIONS; k++) {
        hpf_array_create(map, HPF_FLOAT_COMPLEX, &place, &in[k]);
        detection.use[STOKES + k] = (hpf_use)HPF_READS(in[k]);
    }

    /* Only rank 0 has a block; the others' buffers are empty. */
    const size_t cells = hpf_context_rank(context) == 0 ? (size_t)samples * (size_t)channels : 0;
    voltage *block = NULL;
    float *stokes = NULL;
    hpf_shared_alloc(context, POLARISATIONS * cells * sizeof *block, (void **)&block);
    hpf_shared_alloc(context, STOKES * cells * sizeof *stokes, (void **)&stokes);
    observe(block, POLARISATIONS * cells);

    const double begun = cli_seconds();
    for (int b = 0; b < blocks; b++) {
        for (size_t k = 0; k < POLARISATIONS; k++)
            hpf_split(in[k], NULL, block + k * cells, 0, NULL);
        hpf_loop_run(&detection);
        for (size_t k = 0; k < STOKES; k++)
            hpf_join(stokes + k * cells, 0, out[k], NULL, NULL);
    }
    cli_result("samples_per_second", "%.4g", (double)cells * blocks / (cli_seconds() - begun));

    double wrong = count_wrong(block, stokes, cells);
    float peak = 0;
    hpf_broadcast(context, &wrong, sizeof wrong, 0);
    hpf_reduce(1, &(hpf_reduction){.result = &peak, .array = out[0], .op = HPF_MAX});
    cli_result("peak_intensity", "%.0f", peak);
    check_at_most("wrong_values", wrong, 0);
    const int status = check_summary();
    hpf_finalize(&context);
    MPI_Finalize();
    return status;
}
