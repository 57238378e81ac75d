/* Writing subscripts in the home's indices. This runs for every nest, so it avoids printf. */
#include "fc/nest_text.h"

enum { LONGEST_TERM = HPF_MAX_DIMS * 150 };

/* All of a dummy argument's dimension. */
static hpf_bounds all_of(const hpffi_use *use, int d)
{
    const hpf_bounds own = use->array->bounds[use->access.dim[d]];

    return (hpf_bounds){own.lo + use->access.offset[d], own.hi + use->access.offset[d]};
}

hpf_bounds hpffi_use_reach(const hpffi_nest *nest, const hpffi_use *use, int d,
                           const hpf_range section[])
{
    const hpffi_subscript *s = &use->subscript[d];
    hpf_index ends[2] = {0, 0};

    if (s->follows == HPFF_ANY_INDEX)
        return all_of(use, d);
    if (s->follows != HPFF_INVARIANT) {
        const hpffi_loop *loop = &nest->loop[s->follows - 1];
        ends[0] = s->factor * ((section[loop->dim].lo - loop->offset) / loop->factor);
        ends[1] = s->factor * ((section[loop->dim].hi - loop->offset) / loop->factor);
    }
    return (hpf_bounds){hpffi_min(ends[0], ends[1]) + s->base + s->offsets.lo,
                        hpffi_max(ends[0], ends[1]) + s->base + s->offsets.hi};
}

static char *add_number(char *text, hpf_index number, bool with_sign)
{
    char digits[20];
    int count = 0;

    if (number < 0 || with_sign)
        *text++ = number < 0 ? '-' : '+';
    for (uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number; rest > 0 || count == 0;
         rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count > 0)
        *text++ = digits[--count];
    return text;
}

/* `factor * index + offset`, for the loop's dimension `d`. */
static char *add_linear(char *text, hpf_index factor, int d, hpf_index offset)
{
    if (factor != 1) {
        text = add_number(text, factor, false);
        *text++ = '*';
    }
    *text++ = (char)('i' + d);
    return offset == 0 ? text : add_number(text, offset, true);
}

static char *add_index(char *text, const hpffi_nest *nest, const hpffi_use *use, int d,
                       const hpf_range section[], hpf_index offset)
{
    const hpffi_subscript *s = &use->subscript[d];
    const hpffi_use *home = &nest->use[0];

    offset += s->base;
    if (s->follows == HPFF_INVARIANT) {
        /* As an offset where the home has one index too, so that a shadow can serve it. */
        const bool beside = use->access.ndims == home->access.ndims &&
                            home->subscript[d].follows == HPFF_INVARIANT &&
                            section[d].lo == section[d].hi && s->offsets.lo == s->offsets.hi;
        return beside ? add_linear(text, 1, d, offset - section[d].lo)
                      : add_number(text, offset, false);
    }
    const hpffi_loop *loop = &nest->loop[s->follows - 1];
    if (s->factor % loop->factor == 0) {
        const hpf_index factor = s->factor / loop->factor;
        return add_linear(text, factor, loop->dim, offset - factor * loop->offset);
    }
    const hpf_index sign = loop->factor < 0 ? -1 : 1;
    *text++ = '(';
    text = add_linear(text, sign * s->factor, loop->dim,
                      sign * (offset * loop->factor - s->factor * loop->offset));
    *text++ = ')';
    *text++ = '/';
    return add_number(text, sign * loop->factor, false);
}

/* Term -1 is the hull of all. */
static char *add_term(char *text, const hpffi_nest *nest, const hpffi_use *use, int term,
                      const hpf_range section[])
{
    for (int d = 0; d < use->access.ndims; d++) {
        const int own = use->access.dim[d];
        hpf_bounds offsets = use->subscript[d].offsets;
        *text++ = d == 0 ? '[' : ',';
        if (use->subscript[d].follows == HPFF_ANY_INDEX) {
            text = add_number(text, all_of(use, d).lo, false);
            *text++ = ':';
            text = add_number(text, all_of(use, d).hi, false);
            continue;
        }
        if (term >= 0 && own >= 0) {
            const hpf_index *range = use->offsets + 2 * (ptrdiff_t)(term * use->rank + own);
            offsets = (hpf_bounds){range[0], range[1]};
        }
        text = add_index(text, nest, use, d, section, offsets.lo);
        if (offsets.hi != offsets.lo) {
            *text++ = ':';
            text = add_index(text, nest, use, d, section, offsets.hi);
        }
    }
    *text++ = ']';
    return text;
}

void hpffi_use_text(const hpffi_nest *nest, const hpffi_use *use, const hpf_range section[],
                    char text[HPFFI_TEXT_SIZE])
{
    char *end = text;

    for (int term = 0; term < use->terms; term++) {
        if (end - text > HPFFI_TEXT_SIZE - LONGEST_TERM) {
            end = add_term(text, nest, use, -1, section);
            break;
        }
        if (term > 0)
            *end++ = ',';
        end = add_term(end, nest, use, term, section);
    }
    *end = '\0';
}
