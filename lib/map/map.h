/* A map: immutable, counted, and the same on every rank. Ranks are plain numbers here. */
#ifndef HPFI_MAP_MAP_H
#define HPFI_MAP_MAP_H

#include "map/alignment.h"
#include "map/dim.h"

/* What an axis of the template's grid means to a map. */
typedef struct {
    int size, stride; /* the stride is in positions of the template's ranks */
    int dim;          /* whose parts lie along it, or -1 */
    bool mirrored;    /* part p is at coordinate size - 1 - p */
    /* With no dimension: the coordinates that hold a copy. */
    hpfi_rank_list holders;
} hpfi_axis;

typedef struct hpfi_map {
    int ndims;
    hpfi_dim dim[HPF_MAX_DIMS];
    int copies;    /* ranks that hold each element */
    int ranks;     /* in the whole job */
    uint64_t hash; /* equal for equal maps, and now and then for others */
    size_t bytes;  /* of memory that a reference keeps alive */

    /* How it was made, which equality ignores. Maps aligned with one template share `root`. */
    hpfi_template *root;
    hpfi_alignment alignment; /* with `root`; the identity unless `aligned` */
    bool aligned;
    uint64_t fingerprint; /* of all that, for comparing between ranks */
    /* Of the closed forms that runs and stretches follow. Equal maps may differ in it. */
    uint64_t form;
    /* One per distributed dimension of the template, or a single one of copies if it has none. */
    int axes;
    hpfi_axis axis[HPF_MAX_DIMS];
    int references;
} hpfi_map;

/* Where a rank stands in a map. */
typedef struct {
    bool holds; /* false outside the grid or away from a constant; then the rest is 0 */
    int copy;   /* 0 is the primary */
    int part[HPF_MAX_DIMS];
} hpfi_place;

/* The arguments of hpf_map_create() and hpf_map_align(), unchecked until here. */
hpf_status hpfi_map_create(int ranks, int ndims, const hpf_bounds bounds[],
                           const char *distribution, hpfi_map **map);
hpf_status hpfi_map_align(const hpfi_map *target, int ndims, const hpf_bounds bounds[],
                          const char *alignment, hpfi_map **map);

hpf_status hpfi_map_create_struct(int ranks, int ndims, const hpf_bounds bounds[],
                                  const hpf_distribution *distribution, hpfi_map **map);
hpf_status hpfi_map_align_struct(const hpfi_map *target, int ndims, const hpf_bounds bounds[],
                                 const hpf_alignment *alignment, hpfi_map **map);
/* `boxes` holds `ndims` bounds for each rank in turn; `ndims` is checked already. */
hpf_status hpfi_map_from_boxes(int ranks, int ndims, const hpf_bounds boxes[], hpfi_map **map);

/* The map of the template itself. */
hpf_status hpfi_map_of_template(const hpfi_template *root, hpfi_map **map);
/* Checked bounds, under an alignment that fits them and `root`. To redistribute a map, pass its
 * own bounds and alignment with a new template of its old one's bounds. */
hpf_status hpfi_map_on_template(const hpfi_template *root, int ndims, const hpf_bounds bounds[],
                                const hpfi_alignment *alignment, hpfi_map **map);

hpfi_map *hpfi_map_retain(const hpfi_map *map);
/* Accepts NULL, leaves NULL. */
void hpfi_map_release(hpfi_map **map);

/* Equal maps give the same answer to every question in this header and dim.h, but takes_shadow. */
bool hpfi_map_equal(const hpfi_map *a, const hpfi_map *b);

hpfi_place hpfi_map_place(const hpfi_map *map, int rank);
int hpfi_map_rank(const hpfi_map *map, const hpfi_place *place);

/* The map's distributed table, or NULL. It has at most one. */
const hpfi_directory *hpfi_map_directory(const hpfi_map *map);
/* Refuse a map whose table is distributed over several ranks. `what` is the step that needs to
 * know the owner of every index, such as "a shift". All ranks get the same answer. */
hpf_status hpfi_map_check_whole_table(const hpfi_map *map, const char *what);

void hpfi_map_bounds(const hpfi_map *map, hpf_bounds bounds[]);
/* False if the rank is outside the grid. Otherwise, one coordinate per axis. */
bool hpfi_map_coordinates(const hpfi_map *map, int rank, int coordinates[]);
/* Step through the places of a map, starting from {.holds = true}; false after the last. */
bool hpfi_map_next_place(const hpfi_map *map, hpfi_place *place);

/* The text that makes the map: its distribution, or its alignment with `root`. Free it. */
hpf_status hpfi_map_text(const hpfi_map *map, char **text);

/* Refuse an index outside dimension `d`, naming it and `owner`. */
hpf_status hpfi_map_check_index(const hpfi_map *map, int d, hpf_index index, const char *owner);
/* One dimension of hpfi_map_section(). After a failure the span still has the range's length. */
hpf_status hpfi_map_range(const hpfi_map *map, int d, hpf_range range, const char *owner,
                          hpfi_span *span);

/* Turn a caller's section (NULL: all) into one span per dimension, keeping the steps' signs. An
 * empty section is legal whatever its bounds; any other must lie inside the map, or the message
 * names the index and `owner`, such as "'rho'". */
hpf_status hpfi_map_section(const hpfi_map *map, const hpf_range section[], const char *owner,
                            hpfi_span spans[]);

#endif
