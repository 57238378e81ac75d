/* Reads a subscript into a linear form of the loop's indices over one divisor. */
#include "loop/affine.h"

enum { DEEPEST_PARENTHESES = 16 };

typedef struct {
    hpfi_scanner *scanner;
    const char *start;
    int ndims, depth;
} reader;

int hpfi_affine_indices(const hpfi_affine *value, int *last)
{
    int count = 0;

    *last = -1;
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        if (value->scale[d] != 0) {
            count++;
            *last = d;
        }
    return count;
}

static bool is_constant(const hpfi_affine *value)
{
    int last;
    return hpfi_affine_indices(value, &last) == 0;
}

static hpf_status check_size(const reader *r, const hpfi_affine *value, bool fits)
{
    fits &= value->divisor <= HPFI_LARGEST_OFFSET;
    for (int d = 0; d < r->ndims; d++)
        fits &= hpfi_abs(value->scale[d]) <= HPFI_LARGEST_OFFSET;
    return fits ? HPF_SUCCESS
                : HPFI_SCAN_FAIL(r->scanner, r->start, HPF_ERR_LIMIT,
                                 "a factor or divisor is past 2^20, or a constant past 2^60");
}

static hpf_status refuse_form(const reader *r)
{
    return HPFI_SCAN_FAIL(r->scanner, r->start, HPF_ERR_ARG,
                          "a subscript must have the form (a*i + b) / c + d; name a range that "
                          "holds its values instead");
}

static void negate(hpfi_affine *value)
{
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        value->scale[d] = -value->scale[d];
    value->shift = value->divisor - 1 - value->shift;
}

static hpf_status add(const reader *r, hpfi_affine *sum, hpfi_affine more)
{
    if (more.divisor > 1) {
        const hpfi_affine other = *sum;
        *sum = more;
        more = other;
    }
    if (more.divisor > 1)
        return refuse_form(r);
    for (int d = 0; d < r->ndims; d++)
        sum->scale[d] += more.scale[d] * sum->divisor;
    const bool fits = hpfi_mul_fits(more.shift, sum->divisor, &more.shift) &&
                      hpfi_add_fits(sum->shift, more.shift, &sum->shift);
    return check_size(r, sum, fits);
}

static hpf_status multiply(const reader *r, hpfi_affine *product, hpfi_affine factor)
{
    if (is_constant(product)) {
        const hpfi_affine other = *product;
        *product = factor;
        factor = other;
    }
    if (!is_constant(&factor) || product->divisor > 1)
        return refuse_form(r);
    bool fits = hpfi_mul_fits(product->shift, factor.shift, &product->shift);
    for (int d = 0; fits && d < r->ndims; d++)
        fits = hpfi_mul_fits(product->scale[d], factor.shift, &product->scale[d]);
    return check_size(r, product, fits);
}

/* A constant keeps the divisor 1. */
static void simplify(hpfi_affine *value)
{
    if (is_constant(value))
        *value = (hpfi_affine){.shift = hpfi_floor_div(value->shift, value->divisor), .divisor = 1};
}

static hpf_status read_sum(reader *r, hpfi_affine *sum);

static hpf_status read_factor(reader *r, hpfi_affine *value)
{
    hpfi_scanner *scanner = r->scanner;
    const char *start = scanner->at;

    *value = (hpfi_affine){.divisor = 1};
    if (hpfi_scan_sign(scanner, '(')) {
        if (++r->depth > DEEPEST_PARENTHESES)
            return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_LIMIT,
                                  "parentheses are nested more than %d deep", DEEPEST_PARENTHESES);
        HPFI_PASS(read_sum(r, value));
        r->depth--;
        return hpfi_scan_expect(scanner, ')');
    }
    for (int d = 0; d < r->ndims; d++)
        if (hpfi_scan_word(scanner, (const char[]){hpfi_index_name(d), '\0'})) {
            value->scale[d] = 1;
            return HPF_SUCCESS;
        }
    if (hpfi_scan_name(scanner).length > 0)
        return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_ARG,
                              "the only names are the indices of the loop's home, i to %c",
                              hpfi_index_name(r->ndims - 1));
    return hpfi_scan_integer(scanner, "an index or a number", -HPFI_INDEX_LIMIT, HPFI_INDEX_LIMIT,
                             &value->shift);
}

static hpf_status read_product(reader *r, hpfi_affine *product)
{
    HPFI_PASS(read_factor(r, product));
    for (;;) {
        hpfi_affine factor;
        if (hpfi_scan_sign(r->scanner, '*')) {
            HPFI_PASS(read_factor(r, &factor));
            HPFI_PASS(multiply(r, product, factor));
        } else if (hpfi_scan_sign(r->scanner, '/')) {
            HPFI_PASS(
                hpfi_scan_integer(r->scanner, "a divisor", 1, HPFI_LARGEST_OFFSET, &factor.shift));
            product->divisor *= factor.shift;
            simplify(product);
            HPFI_PASS(check_size(r, product, true));
        } else {
            return HPF_SUCCESS;
        }
    }
}

static hpf_status read_sum(reader *r, hpfi_affine *sum)
{
    bool minus = !hpfi_scan_sign(r->scanner, '+') && hpfi_scan_sign(r->scanner, '-');

    *sum = (hpfi_affine){.divisor = 1};
    do {
        hpfi_affine term;
        HPFI_PASS(read_product(r, &term));
        if (minus)
            negate(&term);
        HPFI_PASS(add(r, sum, term));
        simplify(sum);
        minus = hpfi_scan_sign(r->scanner, '-');
    } while (minus || hpfi_scan_sign(r->scanner, '+'));
    return HPF_SUCCESS;
}

hpf_status hpfi_scan_affine(hpfi_scanner *scanner, int ndims, hpfi_affine *value)
{
    return read_sum(&(reader){scanner, scanner->at, ndims, 0}, value);
}
