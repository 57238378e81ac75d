/* A field at the centres of cells in space is cell data. Any other is point data at its own
 * coordinates. The values and coordinates stay in the NetCDF file, which XDMF reads as raw bytes.
 */
#include "io/series/meshes.h"

#include "io/xdmf.h"

#include <inttypes.h>
#include <string.h>

/* By direction. */
typedef struct {
    const hpfi_series_axis *axis[HPFI_DIRECTIONS]; /* NULL where the mesh is flat */
    hpfi_staggering place[HPFI_DIRECTIONS];
    hpf_index first[HPFI_DIRECTIONS], points[HPFI_DIRECTIONS];
    bool on_cells, exists;
} mesh;

typedef struct {
    FILE *out;
    const hpfi_series_view *series;
    int64_t record;
} page;

static mesh mesh_of_points(const hpfi_contents *contents, const hpfi_field *field)
{
    mesh made = {.points = {1, 1, 1}, .exists = true};

    for (int d = 0; d < field->ndims; d++) {
        const size_t direction = hpfi_direction(contents, field->dim[d].axis);
        if (direction >= HPFI_DIRECTIONS)
            return (mesh){0};
        made.axis[direction] = hpfi_axis_at(contents, field->dim[d].axis);
        made.place[direction] = field->dim[d].place;
        made.points[direction] = hpfi_dimension_length(contents, field->dim[d]);
    }
    return made;
}

/* Values at the centres of cells are shown on those cells. ParaView's reader cannot put cell data
 * on a flat mesh. */
static mesh with_cells(mesh given)
{
    mesh made = given;

    for (int d = 0; d < HPFI_DIRECTIONS; d++) {
        if (!given.axis[d] || given.place[d] != HPFI_CENTRES ||
            !given.axis[d]->name[HPFI_ALL_FACES])
            return given;
        made.place[d] = HPFI_ALL_FACES;
        made.points[d]++;
    }
    made.on_cells = true;
    return made;
}

static bool same_points(const mesh *a, const mesh *b)
{
    bool same = a->exists == b->exists;

    for (int d = 0; d < HPFI_DIRECTIONS; d++)
        same &= a->axis[d] == b->axis[d] && a->place[d] == b->place[d] &&
                a->first[d] == b->first[d] && a->points[d] == b->points[d];
    return same;
}

/* Staggered components meet in the cells for which each has both faces. */
static mesh points_of_vector(const hpfi_contents *contents, const hpfi_field_vector *vector)
{
    const mesh first = mesh_of_points(contents, hpfi_field_at(contents, vector->field[0]));
    mesh made = first;
    bool alike = true;

    for (int d = 0; d < HPFI_DIRECTIONS; d++) {
        made.place[d] = HPFI_CENTRES;
        made.points[d] = made.axis[d] ? made.axis[d]->count : 1;
    }
    for (int c = 0; c < vector->count; c++) {
        const mesh own = mesh_of_points(contents, hpfi_field_at(contents, vector->field[c]));
        alike &= same_points(&own, &first);
        for (int d = 0; d < HPFI_DIRECTIONS; d++) {
            if (own.place[d] == HPFI_CENTRES)
                continue;
            const hpf_index face = hpfi_first_face(own.place[d]);
            const hpf_index end =
                hpfi_min(made.first[d] + made.points[d], face + own.points[d] - 1);
            made.first[d] = hpfi_max(made.first[d], face);
            made.points[d] = end - made.first[d];
            made.exists &= made.points[d] > 0;
        }
    }
    return alike ? first : made;
}

/* The fields, and then the vectors. */
static mesh mesh_of_item(const hpfi_contents *contents, size_t item)
{
    const hpfi_field_vector *vectors = contents->vectors.items;
    const size_t fields = contents->fields.count;

    return with_cells(item < fields ? mesh_of_points(contents, hpfi_field_at(contents, item))
                                    : points_of_vector(contents, &vectors[item - fields]));
}

bool hpfi_series_has_meshes(const hpfi_contents *contents)
{
    for (size_t f = 0; f < contents->fields.count; f++)
        if (mesh_of_item(contents, f).exists)
            return true;
    return false;
}

static void print_triple(FILE *out, const hpf_index values[HPFI_DIRECTIONS])
{
    fprintf(out, "%" PRId64 " %" PRId64 " %" PRId64, values[2], values[1], values[0]);
}

/* Go on from the item's dimensions. */
static void print_bytes(const page *to, const char *variable, int64_t offset)
{
    const hpfi_netcdf_header *header = to->series->header;
    const hpfi_netcdf_variable *found = hpfi_netcdf_find(header, variable);
    const bool is_real = found->type == HPFI_NC_FLOAT || found->type == HPFI_NC_DOUBLE;

    fputs("\" Format=\"Binary\" Endian=\"Big\" ", to->out);
    hpfi_xdmf_print_type(to->out, is_real, hpfi_netcdf_size(found->type));
    fprintf(to->out, " Seek=\"%" PRId64 "\">./",
            found->start + offset + (found->in_records ? to->record * header->record_bytes : 0));
    hpfi_xdmf_print_text(to->out, to->series->name);
    fputs("</DataItem>", to->out);
}

static void print_values(const page *to, const hpfi_field *field)
{
    fputs("<DataItem Dimensions=\"", to->out);
    print_triple(to->out, mesh_of_points(to->series->contents, field).points);
    print_bytes(to, field->name, 0);
}

/* The values of a component at the vector's points, or on the faces below or above those. */
static void print_part(const page *to, const hpfi_field *field, const mesh *at, int above)
{
    const mesh own = mesh_of_points(to->series->contents, field);
    hpf_index first[HPFI_DIRECTIONS];

    if (same_points(&own, at)) {
        print_values(to, field);
        return;
    }
    for (int d = 0; d < HPFI_DIRECTIONS; d++)
        first[d] = at->first[d] +
                   (own.place[d] == HPFI_CENTRES ? 0 : above - hpfi_first_face(own.place[d]));
    fputs("<DataItem ItemType=\"HyperSlab\" Dimensions=\"", to->out);
    print_triple(to->out, at->points);
    fputs("\"><DataItem Format=\"XML\" NumberType=\"Int\" Precision=\"8\" Dimensions=\"3 3\">",
          to->out);
    print_triple(to->out, first);
    fputs(" 1 1 1 ", to->out);
    print_triple(to->out, at->points);
    fputs("</DataItem>", to->out);
    print_values(to, field);
    fputs("</DataItem>", to->out);
}

static void print_vector(const page *to, const hpfi_field_vector *vector)
{
    const hpfi_contents *contents = to->series->contents;
    const mesh at = points_of_vector(contents, vector);
    int parts[HPFI_DIRECTIONS] = {0}, used = 0;

    fputs("<DataItem ItemType=\"Function\" Function=\"JOIN(", to->out);
    for (int c = 0; c < vector->count; used += parts[c++]) {
        const mesh own = mesh_of_points(contents, hpfi_field_at(contents, vector->field[c]));
        parts[c] = memcmp(own.place, at.place, sizeof at.place) == 0 ? 1 : 2;
        fputs(c ? ", " : "", to->out);
        if (parts[c] == 1)
            fprintf(to->out, "$%d", used);
        else
            fprintf(to->out, "(0.5*($%d+$%d))", used, used + 1);
    }
    fputs(vector->count == 2 ? ", (0*$0))\" Dimensions=\"" : ")\" Dimensions=\"", to->out);
    print_triple(to->out, at.points);
    fputs(" 3\">", to->out);
    for (int c = 0; c < vector->count; c++)
        for (int above = 0; above < parts[c]; above++)
            print_part(to, hpfi_field_at(contents, vector->field[c]), &at, above);
    fputs("</DataItem>", to->out);
}

static void print_item(const page *to, size_t item, bool on_cells)
{
    const hpfi_contents *contents = to->series->contents;
    const bool is_field = item < contents->fields.count;
    const hpfi_field_vector *vector =
        is_field
            ? NULL
            : (const hpfi_field_vector *)contents->vectors.items + (item - contents->fields.count);

    fprintf(to->out, "<Attribute Name=\"%s\" AttributeType=\"%s\" Center=\"%s\">",
            vector ? vector->name : hpfi_field_at(contents, item)->name,
            vector ? "Vector" : "Scalar", on_cells ? "Cell" : "Node");
    if (vector)
        print_vector(to, vector);
    else
        print_values(to, hpfi_field_at(contents, item));
    fputs("</Attribute>\n", to->out);
}

/* A mesh is called after the first item on it. */
static void print_mesh(const page *to, const mesh *shown, const char *name)
{
    fprintf(to->out, "<Grid Name=\"%s\">", name);
    fputs("<Topology TopologyType=\"3DRectMesh\" Dimensions=\"", to->out);
    print_triple(to->out, shown->points);
    fputs("\"/>\n<Geometry GeometryType=\"VXVYVZ\">", to->out);
    for (int d = 0; d < HPFI_DIRECTIONS; d++) {
        fprintf(to->out, "<DataItem Dimensions=\"%" PRId64, shown->points[d]);
        if (shown->axis[d])
            print_bytes(to, shown->axis[d]->name[shown->place[d]], 8 * shown->first[d]);
        else
            fputs("\" Format=\"XML\" NumberType=\"Float\" Precision=\"8\">0</DataItem>", to->out);
    }
    fputs("</Geometry>\n", to->out);
}

static bool is_first_on_its_mesh(const hpfi_contents *contents, size_t item, const mesh *own)
{
    for (size_t other = 0; own->exists && other < item; other++) {
        const mesh theirs = mesh_of_item(contents, other);
        if (same_points(own, &theirs))
            return false;
    }
    return own->exists;
}

void hpfi_series_print_record(FILE *out, const hpfi_series_view *series, int64_t record,
                              double time)
{
    const hpfi_contents *contents = series->contents;
    const hpfi_field_vector *vectors = contents->vectors.items;
    const size_t fields = contents->fields.count, items = fields + contents->vectors.count;
    const page to = {out, series, record};
    int meshes = 0;

    for (size_t item = 0; item < items && meshes < 2; item++) {
        const mesh own = mesh_of_item(contents, item);
        meshes += is_first_on_its_mesh(contents, item, &own);
    }
    if (meshes > 1)
        fprintf(out,
                "<Grid Name=\"meshes\" GridType=\"Collection\" CollectionType=\"Spatial\">"
                "<Time Value=\"%.17g\"/>\n",
                time);
    for (size_t item = 0; item < items; item++) {
        const mesh own = mesh_of_item(contents, item);
        if (!is_first_on_its_mesh(contents, item, &own))
            continue;
        print_mesh(&to, &own,
                   item < fields ? hpfi_field_at(contents, item)->name
                                 : vectors[item - fields].name);
        if (meshes == 1)
            fprintf(out, "<Time Value=\"%.17g\"/>\n", time);
        for (size_t other = item; other < items; other++) {
            const mesh theirs = mesh_of_item(contents, other);
            if (same_points(&own, &theirs))
                print_item(&to, other, theirs.on_cells);
        }
        fputs("</Grid>\n", out);
    }
    if (meshes > 1)
        fputs("</Grid>\n", out);
}
