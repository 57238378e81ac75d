#include "solve/iterative/hierarchy.h"

#include "solve/iterative/partition.h"

#include <math.h>
#include <stdlib.h>

static const char *const CALL = "hpf_multigrid_create";

/* The sweeps are Jacobi's, with weights that make a Chebyshev polynomial. Over its diagonal the
 * operator has eigenvalues up to 2, and the coarser levels take care of those below this. */
static const double LOWEST_SMOOTHED = 0.28;

static bool has_term(const hpfs_hierarchy *h, int term)
{
    return term == HPFS_MASS ? h->plain.has_mass : term != 1 || h->plain.has_middle;
}

static hpf_status make_array(const hpfs_hierarchy *h, const hpf_map *map, hpf_type type,
                             hpf_array_options options, hpf_array **array)
{
    options.memory = h->domain->memory;
    HPFS_PASS(hpf_array_create(map, type, &options, array));
    return hpf_array_promise_to_mark(*array);
}

static hpf_status make_points(const hpfs_hierarchy *h, const hpfs_maps *maps, hpf_type type,
                              const char *name, hpf_array **array)
{
    return make_array(h, maps->of[HPFS_MASS], type, (hpf_array_options){.name = name}, array);
}

/* For values that the operator is applied to. */
static hpf_status make_operand(const hpfs_hierarchy *h, const hpfs_level *level, hpf_type type,
                               const char *name, hpf_array **array)
{
    const hpf_index middle = h->plain.has_middle;
    const hpf_array_options options = {.name = name, .shadow = {{1, 1}, {middle, middle}, {1, 1}}};

    HPFS_PASS(make_array(h, level->maps.of[HPFS_MASS], type, options, array));
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        if (h->domain->points[d].periodic && level->info.extent[d] > 1)
            HPFS_PASS(hpf_array_set_boundary(*array, d, HPF_BOTH_SIDES,
                                             &(hpf_boundary){.kind = HPF_PERIODIC}));
    return HPF_SUCCESS;
}

static hpf_status make_operator(const hpfs_hierarchy *h, const hpfs_maps *maps, hpf_type type,
                                hpfs_operator *a)
{
    for (int t = 0; t < HPFS_OPERATOR_USES; t++) {
        hpf_array_options options = {.name = t == HPFS_MASS ? "multigrid shift" : "multigrid beta"};
        options.shadow[t].lo = t != HPFS_MASS;
        if (has_term(h, t))
            HPFS_PASS(make_array(h, maps->of[t], type, options, &a->term[t]));
    }
    return HPF_SUCCESS;
}

static hpf_status make_maps(const hpfs_hierarchy *h, const hpfs_partition *partition,
                            hpfs_maps *maps)
{
    for (int t = 0; t < HPFS_OPERATOR_USES; t++)
        HPFS_PASS(hpfs_partition_map(partition, h->domain->context, t == HPFS_MASS ? -1 : t,
                                     &maps->of[t]));
    return HPF_SUCCESS;
}

/* The rows of a table, from -1 to one past the last point. */
static hpf_index rows_for(const hpfs_points points[])
{
    hpf_index most = 0;

    for (int d = 0; d < HPF_GRID_DIMS; d++)
        most = points[d].count > most ? points[d].count : most;
    return most + 2;
}

/* Every rank has all of a table. */
static hpf_status make_table(const hpfs_hierarchy *h, hpf_type type, hpf_index rows,
                             hpf_index columns, const void *entries, hpf_array **table)
{
    hpf_map *map = NULL;

    HPFS_PASS(hpf_map_create(h->domain->context, 2,
                             (hpf_bounds[]){{-1, rows - 2}, {0, columns - 1}}, "(*, *)", &map));
    const hpf_status status =
        make_array(h, map, type, (hpf_array_options){.name = "multigrid table"}, table);
    hpf_map_destroy(&map);
    HPFS_PASS(status);
    return hpf_split(*table, NULL, entries, HPF_EVERY_RANK, NULL);
}

double hpfs_mean_width(const hpfs_domain *domain, int dim)
{
    const hpfs_points *points = &domain->points[dim];
    double length = 0;

    for (hpf_index i = 0; i < points->count; i++)
        length += points->width[i];
    return length / (double)points->count;
}

static hpf_status make_geometry(hpfs_hierarchy *h)
{
    const hpf_index rows = rows_for(h->domain->points), columns = 2 * (hpf_index)HPF_GRID_DIMS;
    hpf_status status = HPF_SUCCESS;
    double *table = hpfs_allocate(rows * columns, sizeof *table, &status);

    for (int d = 0; table && d < HPF_GRID_DIMS; d++) {
        const hpfs_points *points = &h->domain->points[d];
        const double mean = hpfs_mean_width(h->domain, d);
        for (hpf_index i = -1; i <= points->count; i++)
            table[(HPFS_WIDTH + d) * rows + i + 1] = points->width[i] / mean;
        for (hpf_index i = -1; i < points->count; i++)
            table[(HPFS_INVERSE_GAP + d) * rows + i + 1] = 1 / (points->gap[i] * mean);
    }
    status = hpfs_agree(h->domain->context, CALL, status);
    if (status == HPF_SUCCESS)
        status = make_table(h, HPF_DOUBLE, rows, columns, table, &h->geometry);
    free(table);
    return status;
}

hpf_loop hpfs_operator_loop(const hpfs_operator *a, hpf_kernel kernel,
                            const hpfs_stencil_argument *argument, hpf_use first, hpf_array *second,
                            hpf_array *operand, const char *name)
{
    static const char *const faces[] = {"(-1:0, 0, 0)", "(0, -1:0, 0)", "(0, 0, -1:0)", NULL};
    const char *star = argument->has_middle ? "star(1)" : "(-1:1, 0, 0), (0, 0, -1:1)";
    hpf_loop loop = {.kernel = kernel,
                     .argument = (void *)argument,
                     .home = hpf_array_map(second),
                     .use[HPFS_OPERATOR_USES] = first,
                     HPF_READS(second),
                     HPF_READS_AT(operand, operand ? star : NULL),
                     .name = name};

    for (int t = 0; t < HPFS_OPERATOR_USES; t++)
        loop.use[t] = a->term[t] ? (hpf_use)HPF_READS_AT(a->term[t], faces[t])
                                 : (hpf_use)HPF_READS(a->term[0]);
    return loop;
}

/* A sweep stores to the array that the one before did not, and the last to `u`. */
static hpf_loop sweep_loop(const hpfs_hierarchy *h, const hpfs_level *level, int sweep,
                           bool from_zero)
{
    _Static_assert(HPFS_SWEEPS % 2 == 0, "the first sweep on the way up reads u");
    const hpfs_multigrid_kernels *kernels = h->domain->kernels;
    hpf_array *next = sweep % 2 ? level->u : level->spare;
    hpf_array *last = sweep % 2 ? level->spare : level->u;

    return hpfs_operator_loop(&level->a, from_zero ? kernels->relax_from_zero : kernels->relax,
                              &h->sweep[sweep], (hpf_use)HPF_WRITES(next), level->f,
                              from_zero ? NULL : last, "multigrid sweep");
}

static hpf_status make_sequences(const hpfs_hierarchy *h, hpfs_level *level)
{
    hpf_loop loops[HPFS_SWEEPS + 1];

    for (int sweep = 0; sweep < HPFS_SWEEPS; sweep++)
        loops[sweep] = sweep_loop(h, level, sweep, false);
    HPFS_PASS(hpf_sequence_create(HPFS_SWEEPS, loops, &(hpf_sequence_options){.steps_per_pass = 1},
                                  &level->up));
    loops[0] = sweep_loop(h, level, 0, true);
    loops[HPFS_SWEEPS] = hpfs_operator_loop(&level->a, h->domain->kernels->residual, &h->plain,
                                            (hpf_use)HPF_WRITES(level->spare), level->f, level->u,
                                            "multigrid residual");
    return hpf_sequence_create(HPFS_SWEEPS + 1, loops, &(hpf_sequence_options){.steps_per_pass = 1},
                               &level->down);
}

static hpf_status make_level(const hpfs_hierarchy *h, const hpfs_partition *partition,
                             hpfs_level *level)
{
    level->info.ranks = hpfs_partition_ranks(partition);
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        level->info.extent[d] = partition->extent[d];
    HPFS_PASS(make_maps(h, partition, &level->maps));
    HPFS_PASS(make_operator(h, &level->maps, HPF_FLOAT, &level->a));
    HPFS_PASS(make_points(h, &level->maps, HPF_FLOAT, "multigrid source", &level->f));
    HPFS_PASS(make_operand(h, level, HPF_FLOAT, "multigrid correction", &level->u));
    return make_operand(h, level, HPF_FLOAT, "multigrid spare", &level->spare);
}

/* The state of a build on its way down. */
typedef struct {
    hpfs_points points[HPF_GRID_DIMS];
    hpfs_partition partition;
    double limit;
    hpf_index *links;
    double *ratios;
} descent;

/* Make a level that has more than one point, and go on to the next. */
static hpf_status descend(const hpfs_hierarchy *h, descent *at, hpfs_level *level)
{
    const hpf_index rows = rows_for(at->points);
    hpf_index *last_child = at->links + HPFS_LAST_CHILD * rows + 1;
    hpf_index *parent = at->links + HPFS_PARENT * rows + 1;

    at->limit = hpfs_merging_limit(at->points, h->weakness, at->limit);
    if (!isfinite(at->limit) || at->limit <= 0)
        return HPFS_FAIL(HPF_ERR_NUMERIC, "the spacings and coefficients differ too widely");
    hpfs_partition_gather(&at->partition, h->domain->least_points);
    for (int d = 0; d < HPF_GRID_DIMS; d++) {
        hpfs_points_merge(&at->points[d], at->limit / h->weakness[d], last_child + d * rows,
                          parent + d * rows, at->ratios + d * rows + 1);
        hpfs_partition_align(&at->partition, d, last_child + d * rows, parent + d * rows);
    }
    HPFS_PASS(make_level(h, &at->partition, level));
    HPFS_PASS(make_sequences(h, level));
    HPFS_PASS(
        make_table(h, HPF_INT64, rows, 2 * (hpf_index)HPF_GRID_DIMS, at->links, &level->links));
    HPFS_PASS(make_table(h, HPF_DOUBLE, rows, HPF_GRID_DIMS, at->ratios, &level->ratios));
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        hpfs_partition_coarsen(&at->partition, d, parent + d * rows);
    return make_maps(h, &at->partition, &level->parents);
}

static hpf_status make_levels(hpfs_hierarchy *h, descent *at, hpf_status status)
{
    int levels = 0;

    for (hpfs_level **next = &h->finest;; next = &(*next)->coarser) {
        *next = hpfs_allocate(1, sizeof **next, &status);
        HPFS_PASS(hpfs_agree(h->domain->context, CALL, status));
        levels++;
        if (rows_for(at->points) == 3) {
            HPFS_PASS(make_level(h, &at->partition, *next));
            break;
        }
        HPFS_PASS(descend(h, at, *next));
    }
    for (hpfs_level *level = h->finest; level; level = level->coarser) {
        level->info.levels = levels;
        if (level->coarser &&
            !hpf_map_equal(level->parents.of[HPFS_MASS], level->coarser->maps.of[HPFS_MASS]))
            HPFS_PASS(make_points(h, &level->parents, HPF_FLOAT, "multigrid transfer",
                                  &level->of_parents));
    }
    return HPF_SUCCESS;
}

hpf_status hpfs_hierarchy_build(hpfs_hierarchy *h, const hpfs_domain *domain,
                                const double weakness[HPF_GRID_DIMS], bool has_mass)
{
    const hpf_index rows = rows_for(domain->points);
    descent at = {0};

    *h = (hpfs_hierarchy){.domain = domain, .plain = {domain->ndims == 3, has_mass, 1}};
    for (int sweep = 0; sweep < HPFS_SWEEPS; sweep++) {
        const double root = cos(M_PI * (sweep + 0.5) / HPFS_SWEEPS);
        h->sweep[sweep] = h->plain;
        h->sweep[sweep].weight = 2 / (2 + LOWEST_SMOOTHED - (2 - LOWEST_SMOOTHED) * root);
    }
    hpf_status status = hpfs_partition_of_map(domain->map, &at.partition);
    for (int d = 0; d < HPF_GRID_DIMS; d++) {
        h->weakness[d] = weakness[d];
        at.points[d] = hpfs_points_copy(&domain->points[d], &status);
    }
    at.links = hpfs_allocate(rows * 2 * HPF_GRID_DIMS, sizeof *at.links, &status);
    at.ratios = hpfs_allocate(rows * HPF_GRID_DIMS, sizeof *at.ratios, &status);
    status = make_levels(h, &at, status);
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        hpfs_points_free(&at.points[d]);
    hpfs_partition_free(&at.partition);
    free(at.links);
    free(at.ratios);
    HPFS_PASS(status);

    const hpfs_maps *maps = &h->finest->maps;
    HPFS_PASS(make_geometry(h));
    HPFS_PASS(make_operator(h, maps, HPF_DOUBLE, &h->a));
    HPFS_PASS(make_operand(h, h->finest, HPF_DOUBLE, "multigrid solution", &h->x));
    HPFS_PASS(make_points(h, maps, HPF_DOUBLE, "multigrid right-hand side", &h->b));
    return make_points(h, maps, HPF_FLOAT, "multigrid direction", &h->p);
}

static void free_operator(hpfs_operator *a)
{
    for (int t = 0; t < HPFS_OPERATOR_USES; t++)
        hpf_array_destroy(&a->term[t]);
}

void hpfs_hierarchy_free(hpfs_hierarchy *h)
{
    for (hpfs_level *level = h->finest, *next = NULL; level; level = next) {
        next = level->coarser;
        hpf_sequence_destroy(&level->down);
        hpf_sequence_destroy(&level->up);
        free_operator(&level->a);
        hpf_array_destroy(&level->f);
        hpf_array_destroy(&level->u);
        hpf_array_destroy(&level->spare);
        hpf_array_destroy(&level->links);
        hpf_array_destroy(&level->ratios);
        hpf_array_destroy(&level->of_parents);
        for (int t = 0; t < HPFS_OPERATOR_USES; t++) {
            hpf_map_destroy(&level->maps.of[t]);
            hpf_map_destroy(&level->parents.of[t]);
        }
        free(level);
    }
    free_operator(&h->a);
    hpf_array_destroy(&h->x);
    hpf_array_destroy(&h->b);
    hpf_array_destroy(&h->p);
    hpf_array_destroy(&h->geometry);
    *h = (hpfs_hierarchy){0};
}

/* Sum over the children where they are, in `nearby` unless that is NULL, and pass the sums on. */
static hpf_status sum_children(const hpfs_hierarchy *h, const hpfs_level *level, hpf_array *coarse,
                               hpf_array *nearby, hpf_array *fine, int term)
{
    const hpfs_multigrid_kernels *kernels = h->domain->kernels;

    HPFS_PASS(hpf_loop_run(
        &(hpf_loop){.kernel = term == HPFS_MASS ? kernels->add_children : kernels->coarsen_faces,
                    .argument = &term,
                    .use = {HPF_WRITES(nearby ? nearby : coarse), HPF_READS_AT(fine, "*"),
                            HPF_READS_AT(level->links, "*"), HPF_READS_AT(level->ratios, "*")},
                    .name = "multigrid restriction"}));
    return nearby ? hpf_assign(coarse, NULL, nearby, NULL) : HPF_SUCCESS;
}

hpf_status hpfs_hierarchy_coarsen(const hpfs_hierarchy *h)
{
    hpf_status status = HPF_SUCCESS;

    for (const hpfs_level *level = h->finest; level->coarser && status == HPF_SUCCESS;
         level = level->coarser) {
        hpfs_operator nearby = {0};
        if (level->of_parents)
            status = make_operator(h, &level->parents, HPF_FLOAT, &nearby);
        for (int t = 0; t < HPFS_OPERATOR_USES && status == HPF_SUCCESS; t++)
            if (has_term(h, t))
                status = sum_children(h, level, level->coarser->a.term[t], nearby.term[t],
                                      level->a.term[t], t);
        free_operator(&nearby);
    }
    return status;
}

static hpf_status go_down(const hpfs_hierarchy *h, const hpfs_level *level)
{
    HPFS_PASS(hpf_sequence_run(level->down, 1));
    return sum_children(h, level, level->coarser->f, level->of_parents, level->spare, HPFS_MASS);
}

static hpf_status come_up(const hpfs_hierarchy *h, const hpfs_level *level)
{
    hpf_array *coarse = level->of_parents ? level->of_parents : level->coarser->u;

    if (level->of_parents)
        HPFS_PASS(hpf_assign(coarse, NULL, level->coarser->u, NULL));
    HPFS_PASS(hpf_loop_run(&(hpf_loop){
        .kernel = h->domain->kernels->add_parent,
        .use = {HPF_UPDATES(level->u), HPF_READS_AT(coarse, "*"), HPF_READS_AT(level->links, "*")},
        .name = "multigrid prolongation"}));
    return hpf_sequence_run(level->up, 1);
}

static hpf_status solve_one_point(const hpfs_hierarchy *h, const hpfs_level *level)
{
    const hpf_loop loop =
        hpfs_operator_loop(&level->a, h->domain->kernels->relax_from_zero, &h->plain,
                           (hpf_use)HPF_WRITES(level->u), level->f, NULL, "multigrid sweep");
    return hpf_loop_run(&loop);
}

hpf_status hpfs_cycle(const hpfs_hierarchy *h, const hpfs_level *level)
{
    if (!level->coarser)
        return solve_one_point(h, level);
    HPFS_PASS(go_down(h, level));
    HPFS_PASS(hpfs_cycle(h, level->coarser));
    return come_up(h, level);
}
