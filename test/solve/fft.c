/* Each transform against serial FFTW, on random maps. */
#include "solve/fft/stages.h"
#include "solve/field.h"

#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const fftw_r2r_kind fftw_kinds[] = {
    [HPF_COSINE_1] = FFTW_REDFT00, [HPF_COSINE_2] = FFTW_REDFT10, [HPF_COSINE_3] = FFTW_REDFT01,
    [HPF_COSINE_4] = FFTW_REDFT11, [HPF_SINE_1] = FFTW_RODFT00,   [HPF_SINE_2] = FFTW_RODFT10,
    [HPF_SINE_3] = FFTW_RODFT01,   [HPF_SINE_4] = FFTW_RODFT11,   [HPF_HARTLEY] = FFTW_DHT};

/* All modes, also those that a real field's spectrum leaves out. */
static void serial_transform(const shape *s, const hpf_fft_kind kind[], double complex values[])
{
    for (int d = 0; d < s->ndims; d++) {
        const hpf_index step = s->stride[d], span = step * s->extent[d];
        fftw_plan plan = NULL;
        if (kind[d] == HPF_NO_TRANSFORM)
            continue;
        if (kind[d] == HPF_FOURIER)
            plan = fftw_plan_guru64_dft(
                1, &(fftw_iodim64){s->extent[d], step, step}, 2,
                (fftw_iodim64[]){{step, 1, 1}, {s->elements / span, span, span}}, values, values,
                FFTW_FORWARD, FFTW_ESTIMATE);
        else
            plan = fftw_plan_guru64_r2r(
                1, &(fftw_iodim64){s->extent[d], 2 * step, 2 * step}, 2,
                (fftw_iodim64[]){{2 * step, 1, 1}, {s->elements / span, 2 * span, 2 * span}},
                (double *)values, (double *)values, &fftw_kinds[kind[d]], FFTW_ESTIMATE);
        fftw_execute(plan);
        fftw_destroy_plan(plan);
    }
}

static shape spectrum_shape(const shape *s, const hpf_array *field, const hpf_fft_kind kind[])
{
    const bool reversed = hpf_array_options_of(field).order == HPF_LAST_FASTEST;
    hpf_index extent[HPF_MAX_DIMS];
    bool halves = !is_complex(hpf_array_type(field));

    for (int i = 0; i < s->ndims; i++) {
        const int d = reversed ? s->ndims - 1 - i : i;
        extent[d] = halves && kind[d] == HPF_FOURIER ? s->extent[d] / 2 + 1 : s->extent[d];
        halves &= kind[d] != HPF_FOURIER;
    }
    return shape_of(s->ndims, extent, s->bounds[0].lo);
}

static double complex *expected_modes(const shape *s, const shape *kept, const hpf_fft_kind kind[],
                                      const double complex values[])
{
    double complex *modes = malloc((size_t)s->elements * sizeof *modes);

    memcpy(modes, values, (size_t)s->elements * sizeof *modes);
    serial_transform(s, kind, modes);
    for (hpf_index i = 0; kept->elements < s->elements && i < kept->elements; i++) {
        hpf_index from = 0;
        for (int d = 0; d < s->ndims; d++)
            from += index_along(kept, d, i) * s->stride[d];
        modes[i] = modes[from];
    }
    return modes;
}

/* A filter must do what multiplying the spectrum first does. Its factors are even in the
 * wavenumber, as a real field needs. */
static void check_filter(hpf_fft *fft, const shape *kept, hpf_array *field, hpf_array *spectrum,
                         double complex modes[], unsigned dims)
{
    static double factors[HPF_MAX_DIMS][256];
    hpf_fft_filter filter = {.scale = 0.5};

    for (int d = 0; d < kept->ndims; d++) {
        ASSERT_OK(hpf_fft_wavenumbers(fft, d, 1, factors[d]));
        for (hpf_index k = 0; k < kept->extent[d]; k++)
            factors[d][k] = dims >> d & 1 ? 1 / (1 + d + fabs(factors[d][k])) : 1;
        filter.factor[d] = dims >> d & 1 ? factors[d] : NULL;
    }
    set_values(spectrum, modes);
    ASSERT_OK(hpf_fft_backward(fft, field, spectrum, &filter));
    double complex *filtered = values_of(field);
    for (hpf_index i = 0; i < kept->elements; i++) {
        double by = filter.scale;
        for (int d = 0; d < kept->ndims; d++)
            by *= factors[d][index_along(kept, d, i)];
        modes[i] *= by;
    }
    set_values(spectrum, modes);
    ASSERT_OK(hpf_fft_backward(fft, field, spectrum, NULL));
    const double error = relative_error(field, filtered, 1);
    ASSERT_ALL(error < tolerance(hpf_array_type(field), 50), "filter: %g on %s", error,
               latest_field());
    free(filtered);
}

typedef enum { OWN_SPECTRUM, ANY_SPECTRUM, ANY_ARRAYS, ONE_ARRAY } arrangement;

static void check_transform(generator *random, const shape *s, hpf_array *like,
                            const hpf_fft_options *options, arrangement how)
{
    const hpf_type type = hpf_array_type(like);
    const shape kept = spectrum_shape(s, like, options->kind);
    double complex *values = random_values(random, s, type);
    double complex *modes = expected_modes(s, &kept, options->kind, values);
    hpf_array *own = NULL, *other[2] = {NULL};
    hpf_fft *fft = NULL;

    ASSERT_OK(hpf_fft_create(like, options, &fft));
    ASSERT_OK(hpf_fft_create_spectrum(fft, "spectrum", &own));
    ASSERT_ALL(hpf_map_inquire(hpf_array_map(own)).elements == kept.elements,
               "the spectrum's size");
    hpf_array *field = how == ANY_ARRAYS ? other[0] = random_field(random, s, type) : like;
    hpf_array *spectrum = how == ONE_ARRAY && hpf_array_type(own) == type ? field : own;
    if (how == ANY_SPECTRUM || how == ANY_ARRAYS)
        spectrum = other[1] = random_field(random, &kept, hpf_array_type(own));

    set_values(field, values);
    ASSERT_OK(hpf_fft_forward(fft, spectrum, field));
    const double there = relative_error(spectrum, modes, 1);
    const bool field_stays =
        options->overwrite || field == spectrum || relative_error(field, values, 1) == 0;
    double complex *before = values_of(spectrum);
    if (field != spectrum)
        ASSERT_OK(hpf_fill(field, NULL, &(double complex){0}));
    ASSERT_OK(hpf_fft_backward(fft, field, spectrum, NULL));
    for (hpf_index i = 0; i < s->elements; i++)
        values[i] *= hpf_fft_gain(fft);
    const double back = relative_error(field, values, 1);
    const bool spectrum_stays = field == spectrum || relative_error(spectrum, before, 1) == 0;
    ASSERT_ALL(there < tolerance(type, 50) && back < tolerance(type, 50) && field_stays &&
                   spectrum_stays,
               "errors %g and %g, kept %d and %d; type %d, kinds %d %d %d, arrangement %d, on %s",
               there, back, field_stays, spectrum_stays, type, options->kind[0], options->kind[1],
               options->kind[2], how, latest_field());
    check_filter(fft, &kept, field, spectrum, modes, (unsigned)draw(random, 0, 15));

    ASSERT_OK(hpf_fft_destroy(&fft));
    for (int i = 0; i < 4; i++)
        ASSERT_OK(hpf_array_destroy((hpf_array **[]){&own, &other[0], &other[1], &like}[i]));
    free(values);
    free(modes);
    free(before);
}

START_TEST(every_kind_is_fftws)
{
    generator random = {1};

    for (hpf_fft_kind kind = HPF_FOURIER; kind <= HPF_HARTLEY; kind++)
        for (int dim = 0; dim < 2; dim++) {
            const shape s = shape_of(2, (hpf_index[]){18 + kind % 2, 21 - kind % 2}, 0);
            hpf_fft_options options = {.kind = {HPF_SINE_2, HPF_SINE_2}, .estimate = true};
            options.kind[dim] = kind;
            check_transform(&random, &s, field_on(&s, HPF_DOUBLE, "(*, BLOCK)"), &options,
                            OWN_SPECTRUM);
        }
}

START_TEST(random_transforms_are_fftws)
{
    const hpf_index usual = hpfs_chunk_bytes;
    generator random = {(uint64_t)job.size};

    for (int number = 0; number < cases(120); number++) {
        const shape s = random_shape(&random, (int)draw(&random, 1, 4), 40);
        hpf_fft_options options = {
            .transposed = draw(&random, 0, 1), .overwrite = draw(&random, 0, 1), .estimate = true};
        for (int d = 0; d < s.ndims; d++) {
            options.kind[d] =
                (hpf_fft_kind)draw(&random, 0, draw(&random, 0, 1) ? HPF_HARTLEY : number % 2);
            if (options.kind[d] == HPF_COSINE_1 && s.extent[d] == 1)
                options.kind[d] = HPF_SINE_1;
        }
        hpf_array *like =
            random_field(&random, &s, (hpf_type)draw(&random, HPF_FLOAT, HPF_DOUBLE_COMPLEX));
        hpfs_chunk_bytes = number % 3 ? usual : 200;
        check_transform(&random, &s, like, &options, (arrangement)draw(&random, 0, ONE_ARRAY));
    }
    hpfs_chunk_bytes = usual;
}

/* Large enough for threads and slices, with exchanges in chunks of which some are short. */
START_TEST(large_transforms_go_in_chunks)
{
    const hpf_index usual = hpfs_chunk_bytes;
    const shape s = shape_of(3, (hpf_index[]){64, 23, 18}, 1);
    generator random = {2};

    hpfs_chunk_bytes = 24 << 10;
    for (int number = 0; number < 4; number++)
        check_transform(
            &random, &s,
            field_on(&s, number % 2 ? HPF_DOUBLE : HPF_DOUBLE_COMPLEX, "(*, BLOCK, BLOCK)"),
            &(hpf_fft_options){.transposed = number < 2, .estimate = true}, OWN_SPECTRUM);
    hpfs_chunk_bytes = usual;
}

/* The field is a view, and its parent's other elements must stay. */
START_TEST(a_section_is_transformed_alone)
{
    const shape whole = shape_of(3, (hpf_index[]){20, 10, 8}, -2),
                inner = shape_of(3, (hpf_index[]){16, 6, 4}, 0);
    generator random = {5};

    for (int number = 0; number < 3; number++) {
        const hpf_type type = number == 1 ? HPF_DOUBLE_COMPLEX : HPF_DOUBLE;
        const hpf_range section[] = {
            number == 2 ? (hpf_range){15, 0, -1} : (hpf_range){0, 15, 1}, {0, 5, 1}, {0, 3, 1}};
        hpf_array *parent = field_on(&whole, type, "(*, *, BLOCK)"), *view = NULL;
        double complex *values = random_values(&random, &whole, type);
        set_values(parent, values);
        ASSERT_OK(hpf_array_section(
            parent, section, &(hpf_section_options){.lower = (hpf_index[]){0, 0, 0}}, &view));
        double complex *inside = values_of(view);
        check_transform(&random, &inner, view, &(hpf_fft_options){.estimate = true}, OWN_SPECTRUM);
        ASSERT_OK(hpf_split(parent, section, inside, HPF_EVERY_RANK,
                            &(hpf_buffer_options){.type = HPF_DOUBLE_COMPLEX}));
        ASSERT_ALL(relative_error(parent, values, 1) == 0, "case %d stores outside the section",
                   number);
        free(values);
        free(inside);
    }
}

START_TEST(wavenumbers_are_the_modes_frequencies)
{
    const shape s = shape_of(4, (hpf_index[]){6, 4, 3, 3}, 0);
    const hpf_fft_options options = {.kind = {HPF_FOURIER, HPF_FOURIER, HPF_SINE_2, HPF_COSINE_1}};
    const double in_pi[4][4] = {
        {0, 1. / 3, 2. / 3, 1}, {0, 0.5, 1, -0.5}, {1. / 3, 2. / 3, 1}, {0, 0.5, 1}};
    hpf_fft *fft = NULL;

    ASSERT_OK(hpf_fft_create(field_on(&s, HPF_FLOAT, "(*, *, *, BLOCK)"), &options, &fft));
    ASSERT_ALL(hpf_fft_gain(fft) == 6 * 4 * 6 * 4 && hpf_fft_modes(fft, 4) == 0, "the gain");
    for (int d = 0; d < 4; d++) {
        double found[4] = {0}, error = 0;
        ASSERT_ALL(hpf_fft_modes(fft, d) == (d < 2 ? 4 : 3), "the modes of dimension %d", d);
        ASSERT_OK(hpf_fft_wavenumbers(fft, d, 0.25, found));
        for (int k = 0; k < 4; k++)
            error += fabs(found[k] - 4 * M_PI * in_pi[d][k]);
        ASSERT_ALL(error < 1e-13, "dimension %d is off by %g", d, error);
    }
}

TEST_SUITE("fft", every_kind_is_fftws, random_transforms_are_fftws, large_transforms_go_in_chunks,
           a_section_is_transformed_alone, wavenumbers_are_the_modes_frequencies)
