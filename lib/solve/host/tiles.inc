/* Transforming a few lines: copy them to rows, run FFTW on each, and copy them back. */

typedef REAL TYPED(pair) __attribute__((vector_size(2 * sizeof(REAL)), aligned(sizeof(REAL)), may_alias));
#define PAIR TYPED(pair)

HPFS_INLINE PAIR TYPED(load)(const char *at, ptrdiff_t imaginary)
{
    if (imaginary == sizeof(REAL))
        return *(const PAIR *)at;
    return (PAIR){*(const REAL *)at, *(const REAL *)(at + imaginary)};
}

HPFS_INLINE void TYPED(store)(char *at, ptrdiff_t imaginary, PAIR value)
{
    if (imaginary == sizeof(REAL)) {
        *(PAIR *)at = value;
    } else {
        *(REAL *)(at + imaginary) = value[1];
        *(REAL *)at = value[0];
    }
}

HPFS_INLINE PAIR TYPED(times)(PAIR x, const double by[2])
{
    return x * (REAL)by[0] + (PAIR){x[1], x[0]} * (PAIR){(REAL)-by[1], (REAL)by[1]};
}

/* The callers make the last three constants. */
HPFS_INLINE void TYPED(multiply_as)(lines to, lines from, const hpfs_product *product, hpfs_form form,
                                    int lanes, bool adjacent)
{
    const ptrdiff_t to_imaginary = adjacent ? (ptrdiff_t)sizeof(REAL) : to.imaginary;
    const ptrdiff_t from_imaginary = adjacent ? (ptrdiff_t)sizeof(REAL) : from.imaginary;
    const hpf_index count = product->count;
    const hpfs_term *terms = product->term;

    for (hpf_index j = 0; j < count; j++) {
        const hpfs_term t = form == HPFS_AS_IS ? (hpfs_term){.from = {j}} : terms[j];
        const char *first = from.data + t.from[0] * from.step;
        const char *second = from.data + t.from[1] * from.step;
        char *target = to.data + j * to.step;
        __builtin_prefetch(first + POINTS_AHEAD * from.step);
        __builtin_prefetch(target + POINTS_AHEAD * to.step);
#pragma GCC unroll 8
        for (int lane = 0; lane < lanes; lane++) {
            PAIR value = TYPED(load)(first + lane * from.apart, from_imaginary);
            if (form == HPFS_PERMUTED)
                value *= (REAL)t.by[0][0];
            if (form == HPFS_MIXED)
                value = TYPED(times)(value, t.by[0]) +
                        TYPED(times)(TYPED(load)(second + lane * from.apart, from_imaginary), t.by[1]);
            TYPED(store)(target + lane * to.apart, to_imaginary, value);
        }
    }
}

HPFS_INLINE void TYPED(multiply_in)(lines to, lines from, const hpfs_product *product, hpfs_form form,
                                    int lanes)
{
    enum { FULL = TILE_BYTES / sizeof(PAIR) };

    if (lanes < FULL)
        TYPED(multiply_as)(to, from, product, form, lanes, false);
    else if (to.imaginary == sizeof(REAL) && from.imaginary == sizeof(REAL))
        TYPED(multiply_as)(to, from, product, form, FULL, true);
    else
        TYPED(multiply_as)(to, from, product, form, FULL, false);
}

/* A full tile of adjacent lines, to the rows or from them, two points of two lines at a time. */
HPFS_INLINE void TYPED(transpose)(lines rows, lines strided, hpf_index count, bool to_rows)
{
    typedef REAL quad __attribute__((vector_size(2 * sizeof(PAIR)), aligned(sizeof(REAL)), may_alias));

    for (hpf_index j = 0; j < count; j += 2) {
        char *across = strided.data + j * strided.step, *along = rows.data + j * (ptrdiff_t)sizeof(PAIR);
        __builtin_prefetch(across + POINTS_AHEAD * strided.step);
        __builtin_prefetch(across + (POINTS_AHEAD + 1) * strided.step);
#pragma GCC unroll 4
        for (size_t at = 0; at < TILE_BYTES; at += sizeof(quad), along += 2 * rows.apart) {
            quad *const far[] = {(quad *)(across + at), (quad *)(across + strided.step + at)};
            quad *const near[] = {(quad *)along, (quad *)(along + rows.apart)};
            const quad a = *(to_rows ? far : near)[0], b = *(to_rows ? far : near)[1];
            *(to_rows ? near : far)[0] = (quad){a[0], a[1], b[0], b[1]};
            *(to_rows ? near : far)[1] = (quad){a[2], a[3], b[2], b[3]};
        }
    }
}

HPFI_CLONED static void TYPED(multiply)(const lines *to, const lines *from,
                                        const hpfs_product *product, int lanes)
{
    const bool whole = product->form == HPFS_AS_IS && product->count % 2 == 0 &&
                       lanes == TILE_BYTES / sizeof(PAIR) && to->imaginary == sizeof(REAL) &&
                       from->imaginary == sizeof(REAL);

    if (whole && to->step == sizeof(PAIR) && from->apart == sizeof(PAIR))
        TYPED(transpose)(*to, *from, product->count, true);
    else if (whole && from->step == sizeof(PAIR) && to->apart == sizeof(PAIR))
        TYPED(transpose)(*from, *to, product->count, false);
    else if (product->form == HPFS_AS_IS)
        TYPED(multiply_in)(*to, *from, product, HPFS_AS_IS, lanes);
    else if (product->form == HPFS_PERMUTED)
        TYPED(multiply_in)(*to, *from, product, HPFS_PERMUTED, lanes);
    else
        TYPED(multiply_in)(*to, *from, product, HPFS_MIXED, lanes);
}

static void TYPED(copy_reals)(const lines *to, const lines *from, const hpfs_product *product,
                              int lanes)
{
    for (hpf_index j = 0; j < product->count; j++)
        for (int lane = 0; lane < lanes; lane++)
            *(REAL *)(to->data + j * to->step + lane * to->apart) =
                *(const REAL *)(from->data + j * from->step + lane * from->apart);
}

static void *TYPED(plan)(const hpfs_pass *pass, void *out, void *in, unsigned flags)
{
    const FFTW(iodim64) line = {pass->length, 1, 1};

    if (pass->dft == HPFS_REAL_TO_COMPLEX)
        return FFTW(plan_guru64_dft_r2c)(1, &line, 0, NULL, in, out, flags);
    if (pass->dft == HPFS_COMPLEX_TO_REAL)
        return FFTW(plan_guru64_dft_c2r)(1, &line, 0, NULL, in, out, flags);
    return FFTW(plan_guru64_dft)(1, &line, 0, NULL, in, out,
                                 pass->dft == HPFS_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD, flags);
}

static void TYPED(execute)(void *plan, hpfs_dft dft, void *out, void *in)
{
    if (dft == HPFS_REAL_TO_COMPLEX)
        FFTW(execute_dft_r2c)(plan, in, out);
    else if (dft == HPFS_COMPLEX_TO_REAL)
        FFTW(execute_dft_c2r)(plan, in, out);
    else
        FFTW(execute_dft)(plan, in, out);
}

static void TYPED(destroy)(void *plan)
{
    FFTW(destroy_plan)(plan);
}

static bool TYPED(is_aligned)(void *line)
{
    return FFTW(alignment_of)(line) == 0;
}

static const precision TYPED(calls) = {TYPED(multiply), TYPED(copy_reals), TYPED(plan),
                                       TYPED(execute),  TYPED(destroy),    TYPED(is_aligned)};

#undef PAIR
#undef REAL
#undef TYPED
#undef FFTW
