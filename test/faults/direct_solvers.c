/* Too little memory for the FFT, the line solves and the Poisson solver. */
#include "faults/sweep.h"
#include "hpfrt/extension.h"
#include "hpfrt_solve.h"

SCENARIO(transforms)
{
    const hpf_fft_options options = {.kind = {HPF_FOURIER, HPF_COSINE_2}, .estimate = true};
    hpf_array *field = sample(cube(2, "(*, BLOCK)"), HPF_DOUBLE, NULL), *spectrum = NULL;
    hpf_fft *fft = NULL;
    double wavenumbers[8];

    MAKING(fft, hpf_fft_create(field, &options, &fft));
    MAKING(spectrum, hpf_fft_create_spectrum(fft, "spectrum", &spectrum));
    LOCAL(hpf_fft_wavenumbers(fft, 1, 1, wavenumbers));
    IRREVERSIBLE(hpf_fft_forward(fft, spectrum, field));
    IRREVERSIBLE(hpf_fft_backward(fft, field, spectrum, NULL));
    COLLECTIVE(hpf_fft_destroy(&fft));
}

SCENARIO(line_solves)
{
    hpf_array *x = sample(cube(2, "(*, BLOCK)"), HPF_DOUBLE, NULL);
    const hpf_line_system system = {
        .dim = 1, .band = {{.by_element = x}, {.constant = 20}}, .cyclic = true};
    hpf_lines *lines = NULL;

    MAKING(lines, hpf_lines_create(x, &system, &lines));
    IRREVERSIBLE(hpf_lines_solve(lines, x, x));
    COLLECTIVE(hpf_lines_destroy(&lines));
}

SCENARIO(poisson_solves)
{
    hpf_array *u = sample(cube(2, "(BLOCK, *)"), HPF_DOUBLE, NULL);
    hpf_poisson *poisson = NULL;

    MAKING(poisson, hpf_poisson_create(u, &(hpf_poisson_options){.estimate = true}, &poisson));
    IRREVERSIBLE(hpf_poisson_solve(poisson, u, u, NULL));
    COLLECTIVE(hpf_poisson_destroy(&poisson));
}

static void release_nothing(void *object)
{
    (void)object;
}

SCENARIO(extensions)
{
    hpf_cleanup *cleanup = NULL;

    LOCAL_MAKING(cleanup, hpf_cleanup_create(job.context, release_nothing, NULL, &cleanup));
    COLLECTIVE(hpf_agree_on(job.context, "extensions", HPF_SUCCESS, &job.size, sizeof job.size));
    LOCAL(hpf_conclude(job.context, "extensions", HPF_SUCCESS));
}

TEST_SUITE("direct_solvers", transforms, line_solves, poisson_solves, extensions)
