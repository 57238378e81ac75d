#include "solve/field.h"

#include "support/random_map.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const hpf_buffer_options as_complex = {.type = HPF_DOUBLE_COMPLEX};
static char latest[512];

shape shape_of(int ndims, const hpf_index extent[], hpf_index lo)
{
    shape s = {.ndims = ndims, .elements = 1};

    for (int d = 0; d < ndims; d++) {
        s.bounds[d] = (hpf_bounds){lo, lo + extent[d] - 1};
        s.extent[d] = extent[d];
        s.stride[d] = s.elements;
        s.elements *= extent[d];
    }
    return s;
}

shape random_shape(generator *random, int ndims, hpf_index most)
{
    const hpf_index longest = draw(random, 0, ndims - 1);
    hpf_index extent[HPF_MAX_DIMS];

    for (int d = 0; d < ndims; d++)
        extent[d] = draw(random, 1, d == longest ? most : ndims > 3 ? 5 : 12);
    return shape_of(ndims, extent, draw(random, -2, 1));
}

int cases(int on_one_rank)
{
    const char *given = getenv("TEST_EFFORT");

    return on_one_rank / (job.size > 2 ? 2 * job.size : job.size) *
           (given ? (int)strtol(given, NULL, 10) : 1);
}

static hpf_array *create(hpf_map *map, hpf_type type, hpf_array_options options)
{
    const char *memory = getenv("TEST_MEMORY");
    hpf_array *array = NULL;

    options.memory = memory && strcmp(memory, "device") == 0 ? HPF_DEVICE : HPF_HOST;
    ASSERT_OK(hpf_array_create(map, type, &options, &array));
    hpf_map_destroy(&map);
    return array;
}

hpf_array *field_on(const shape *s, hpf_type type, const char *distribution)
{
    hpf_map *map = NULL;

    ASSERT_OK(hpf_map_create(job.context, s->ndims, s->bounds, distribution, &map));
    return create(map, type, (hpf_array_options){0});
}

hpf_array *random_field(generator *random, const shape *s, hpf_type type)
{
    static random_map model;
    const map_wishes wishes = {.ndims = s->ndims,
                               .bounds = s->bounds,
                               .takes_shadow = draw(random, 0, 3) > 0,
                               .not_aligned = draw(random, 0, 2) > 0};
    hpf_array_options options = {.order = (hpf_order)draw(random, 0, 1),
                                 .dense = draw(random, 0, 1)};
    hpf_map *map = NULL;

    if (draw(random, 0, 1)) {
        random_map_draw(random, job.size, &wishes, &model);
        ASSERT_OK(random_map_create(job.context, &model, &map));
        snprintf(latest, sizeof latest, "%.400s, order %d", random_map_describe(&model),
                 options.order);
    } else {
        const int64_t divided = draw(random, 0, 1) ? 1 << draw(random, 0, s->ndims - 1)
                                                   : draw(random, 1, (1 << s->ndims) - 1);
        hpf_distribution blocks = {0};
        for (int d = 0; d < s->ndims; d++)
            blocks.dim[d].format = divided >> d & 1 ? HPF_BLOCK : HPF_COLLAPSED;
        ASSERT_OK(hpf_map_create_struct(job.context, s->ndims, s->bounds, &blocks, &map));
        snprintf(latest, sizeof latest, "blocks along %#x, order %d", (int)divided, options.order);
    }
    for (int d = 0; wishes.takes_shadow && d < s->ndims; d++)
        options.shadow[d] = (hpf_width){draw(random, 0, 1), draw(random, 0, 2)};
    return create(map, type, options);
}

const char *latest_field(void)
{
    return latest;
}

double uniform(generator *random)
{
    return (double)draw(random, -(1 << 20), 1 << 20) / (1 << 20);
}

double complex *random_values(generator *random, const shape *s, hpf_type type)
{
    double complex *values = calloc((size_t)s->elements, sizeof *values);

    for (hpf_index i = 0; i < s->elements; i++) {
        values[i] = uniform(random);
        values[i] += is_complex(type) ? I * uniform(random) : 0;
    }
    return values;
}

double complex *values_of(const hpf_array *array)
{
    double complex *values =
        calloc((size_t)hpf_map_inquire(hpf_array_map(array)).elements, sizeof *values);

    ASSERT_OK(hpf_join(values, HPF_EVERY_RANK, array, NULL, &as_complex));
    return values;
}

void set_values(hpf_array *array, const double complex values[])
{
    ASSERT_OK(hpf_split(array, NULL, values, HPF_EVERY_RANK, &as_complex));
}

double relative_error(const hpf_array *array, const double complex expected[], double least)
{
    const hpf_index elements = hpf_map_inquire(hpf_array_map(array)).elements;
    double complex *found = values_of(array);
    double error = 0;

    for (hpf_index i = 0; i < elements; i++) {
        const double complex off = found[i] - expected[i];
        const double difference = fabs(creal(off)) + fabs(cimag(off));
        error = difference > error || isnan(difference) ? difference : error;
        least = fmax(least, fabs(creal(expected[i])) + fabs(cimag(expected[i])));
    }
    free(found);
    return error / least;
}

bool is_complex(hpf_type type)
{
    return type == HPF_FLOAT_COMPLEX || type == HPF_DOUBLE_COMPLEX;
}

double tolerance(hpf_type type, double roundings)
{
    return roundings * (type == HPF_FLOAT || type == HPF_FLOAT_COMPLEX ? FLT_EPSILON : DBL_EPSILON);
}
