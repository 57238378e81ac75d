/* records FILE EDGE FIRST LAST [FROM]: write the records FIRST to LAST of a series with every kind
 * of axis and field, at a quarter of those times. With FROM, append from that record on. Each
 * process prints its number, and rank 0 each record whose call has returned. series.py reads it. */
#include <hpfrt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { NY = 5, NZ = 4, SPECIES = 2 };

/* `weight` is by the array's dimension: 1 for x, 100 for y, 1000 for z. */
static const struct field {
    const char *name, *dimensions, *distribution;
    hpf_order order;
    int ndims, weight[4], more[4];
} fields[] = {
    {"density", "x, y, z", "(*, *, BLOCK)", HPF_FIRST_FASTEST, 3, {1, 100, 1000}, {0}},
    {"c_order", "x y z", "(BLOCK, *, *)", HPF_LAST_FASTEST, 3, {1, 100, 1000}, {0}},
    {"reversed", "z,y,x", "(BLOCK, *, *)", HPF_LAST_FASTEST, 3, {1000, 100, 1}, {0}},
    {"columns", "z, x, y", "(*, CYCLIC, BLOCK)", HPF_FIRST_FASTEST, 3, {1000, 1, 100}, {0}},
    {"u", "x_face, y, z", "(BLOCK, *, *)", HPF_FIRST_FASTEST, 3, {1, 100, 1000}, {1}},
    {"v", "x, y_face, z", "(*, *, BLOCK)", HPF_FIRST_FASTEST, 3, {1, 100, 1000}, {0, 1}},
    {"w", "x, y, z_face", "(*, *, BLOCK)", HPF_FIRST_FASTEST, 3, {1, 100, 1000}, {0, 0, 1}},
    {"upper", "x_upper, y, z", "(*, BLOCK, *)", HPF_FIRST_FASTEST, 3, {1, 100, 1000}, {0}},
    {"nodes",
     "x_face y_face z_face",
     "(*, *, BLOCK)",
     HPF_FIRST_FASTEST,
     3,
     {1, 100, 1000},
     {1, 1, 1}},
    {"wall", "x, z", "(BLOCK, *)", HPF_FIRST_FASTEST, 2, {1, 1000}, {0}},
    {"mix", "x, y, z, species", "(*, *, BLOCK, *)", HPF_FIRST_FASTEST, 4, {1, 100, 1000, 7}, {0}}};
enum { FIELDS = sizeof fields / sizeof *fields, ARRAYS = FIELDS + 2 };

static void describe(hpf_series *series, hpf_index edge)
{
    hpf_series_axis(series, "z", NZ, &(hpf_axis_options){.faces = (double[]){0, 1, 3, 7, 15}});
    hpf_series_axis(series, "x", edge,
                    &(hpf_axis_options){.origin = -1, .spacing = 0.5, .units = "m"});
    hpf_series_axis(series, "y", NY, NULL);
    hpf_series_axis(series, "species", SPECIES, &(hpf_axis_options){.points = (double[]){16, 44}});
    for (int f = 0; f < FIELDS; f++)
        hpf_series_field(
            series, fields[f].name, fields[f].dimensions,
            &(hpf_field_options){.units = f ? NULL : "kg/m³", .type = f == 1 ? HPF_FLOAT : 0});
    hpf_series_field(series, "flags", "y", &(hpf_field_options){.from = &(hpf_range){1, NY, 1}});
    /* 64-bit integers take NetCDF's other layout. */
    if (edge % 2)
        hpf_series_field(series, "wide", "y", &(hpf_field_options){.from = &(hpf_range){1, NY, 1}});
    hpf_series_vector(series, "velocity", "u, v, w");
    hpf_series_vector(series, "centred", "density, c_order, columns");
    hpf_series_vector(series, "planar", "upper, v");
    hpf_series_text(series, NULL, "title", "<every> & 'kind'");
    hpf_series_text(series, "time", "units", "s");
}

static hpf_array *make_array(hpf_context *context, const struct field *field, hpf_index edge)
{
    hpf_bounds bounds[4];
    hpf_array *array;
    hpf_map *map;

    for (int d = 0; d < field->ndims; d++) {
        const int weight = field->weight[d];
        const hpf_index cells = weight == 1     ? edge
                                : weight == 100 ? NY
                                : weight == 7   ? SPECIES
                                                : NZ;
        bounds[d] = (hpf_bounds){1, cells + field->more[d]};
    }
    hpf_map_create(context, field->ndims, bounds, field->distribution, &map);
    hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.order = field->order}, &array);
    return array;
}

static void fill(hpf_array *array, const struct field *field, hpf_index record)
{
    const hpf_map_info map = hpf_map_inquire(hpf_array_map(array));
    hpf_index count = 1, index[4];

    for (int d = 0; d < field->ndims; d++)
        count *= map.bounds[d].hi;
    for (hpf_index n = 0; n < count; n++) {
        hpf_index rest = n, value = 10000 * record;
        for (int d = 0; d < field->ndims; rest /= map.bounds[d++].hi) {
            index[d] = 1 + rest % map.bounds[d].hi;
            value += (index[d] - 1) * field->weight[d];
        }
        double *cell = hpf_array_at(array, index);
        if (cell)
            *cell = (double)value;
    }
}

int main(int argc, char **argv)
{
    const hpf_index edge = strtol(argv[2], NULL, 10), last = strtol(argv[4], NULL, 10);
    hpf_array *arrays[ARRAYS];
    hpf_context *context;
    hpf_series *series;
    hpf_map *line;

    MPI_Init(&argc, &argv);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    for (int f = 0; f < FIELDS; f++)
        arrays[f] = make_array(context, &fields[f], edge);
    hpf_map_create(context, 1, &(hpf_bounds){0, NY + 1}, "(BLOCK)", &line);
    hpf_array_create(line, HPF_LOGICAL, NULL, &arrays[FIELDS]);
    hpf_array_create(line, HPF_INT64, NULL, &arrays[FIELDS + 1]);
    hpf_fill(arrays[FIELDS + 1], NULL, &(int64_t){INT64_MAX - 1});
    printf("process %ld\n", (long)getpid());
    fflush(stdout);
    if (argc > 5)
        hpf_series_append(context, argv[1], strtod(argv[5], NULL) / 4, &series);
    else
        hpf_series_create(context, argv[1], &series);
    describe(series, edge);
    for (hpf_index record = strtol(argv[3], NULL, 10); record <= last; record++) {
        for (int f = 0; f < FIELDS; f++)
            fill(arrays[f], &fields[f], record);
        hpf_fill(arrays[FIELDS], NULL, &(int32_t){record % 2 != 0});
        hpf_series_scalar(series, "step", (double)record);
        hpf_series_write(series, (double)record / 4, ARRAYS - (edge % 2 == 0), arrays);
        if (hpf_context_rank(context) == 0)
            printf("record %ld\n", (long)record);
        fflush(stdout);
    }
    hpf_finalize(&context);
    return MPI_Finalize();
}
