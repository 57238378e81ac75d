/* Writing the fields as a series. */
#include "impact3d/series.h"

hpf_series *series_start(const struct flow *flow, const char *path, bool restarted)
{
    static const char *const axes[AXES] = {"x", "y", "z"};
    const struct setup *setup = &flow->setup;
    double first_centre[AXES];
    hpf_series *series;

    if (restarted)
        hpf_series_append(flow->context, path, flow->time, &series);
    else
        hpf_series_create(flow->context, path, &series);
    hpf_series_text(series, NULL, "problem", problem_names[setup->problem]);
    cell_centre(setup, (const int64_t[AXES]){0}, first_centre);
    for (int a = 0; a < AXES; a++) {
        const hpf_axis_options cells = {.origin = first_centre[a] - setup->h / 2,
                                        .spacing = setup->h};
        hpf_series_axis(series, axes[a], setup->extent[a], &cells);
    }
    for (int f = 0; f < FIELDS; f++)
        hpf_series_field(series, hpf_array_options_of(flow->field[f]).name, "x, y, z", NULL);
    hpf_series_vector(series, "momentum", "momentum_x, momentum_y, momentum_z");
    return series;
}

void series_record(hpf_series *series, const struct flow *flow)
{
    hpf_series_scalar(series, "step", (double)flow->steps);
    hpf_series_write(series, flow->time, FIELDS, flow->field);
}
