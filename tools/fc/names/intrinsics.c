/* The table of intrinsics, and the types and ranks of their results. */
#include "names/intrinsics.h"

#include "names/symbols.h"

static const intrinsic intrinsics[] = {
    {"acos acosh alog alog10 amax1 amin1 amod asin asinh atan atan2 atanh bessel_j0 bessel_j1 "
     "bessel_y0 bessel_y1 ccos cexp clog conjg cos cosh csin csqrt dabs dacos dasin datan datan2 "
     "dconjg dcos dcosh ddim derf derfc dexp dim dint dlog dlog10 dmax1 dmin1 dmod dnint dsign "
     "dsin "
     "dsinh dsqrt dtan dtanh erf erfc erfc_scaled exp gamma hypot iabs iand idim ieor ior isign "
     "log "
     "log10 log_gamma max max0 min min0 mod modulo sign sin sinh sqrt tan tanh and or xor",
     ELEMENTAL, 's', ""},
    {"adjustl adjustr fraction ibclr ibits ibset ishft ishftc lshift merge nearest not rrspacing "
     "rshift scale set_exponent shifta shiftl shiftr spacing %val %ref",
     ELEMENTAL, '1', ""},
    {"aint anint", ELEMENTAL, '1', "a kind"},
    {"abs aimag cabs cdabs dimag imag", ELEMENTAL, 'a', ""},
    {"int nint floor ceiling ichar iachar len_trim", ELEMENTAL, 'i', "a kind"},
    {"exponent idint idnint ifix index leadz max1 min1 popcnt poppar scan trailz verify", ELEMENTAL,
     'i', ""},
    {"real", ELEMENTAL, 'r', "a kind"},
    {"amax0 amin0 float sngl", ELEMENTAL, 'r', ""},
    {"dble dfloat dprod dreal", ELEMENTAL, 'd', ""},
    {"cmplx", ELEMENTAL, 'c', "x y kind"},
    {"dcmplx", ELEMENTAL, 'z', ""},
    {"logical", ELEMENTAL, 'l', "l kind"},
    {"btest isnan is_iostat_end is_iostat_eor lge lgt lle llt", ELEMENTAL, 'l', ""},
    {"achar char", ELEMENTAL, 'h', ""},
    {"size lbound ubound", INQUIRY, 'i', "array dim kind"},
    {"shape", INQUIRY, 'i', "source kind"},
    {"bit_size digits kind len maxexponent minexponent precision radix range rank storage_size",
     INQUIRY, 'i', "x"},
    {"epsilon huge tiny", INQUIRY, '1', "x"},
    {"allocated present is_contiguous", INQUIRY, 'l', "array"},
    {"sum product maxval minval iall iany iparity", REDUCTION, '1', "array dim mask"},
    {"norm2", REDUCTION, '1', "x dim"},
    {"all any parity", REDUCTION, '1', "mask dim"},
    {"count", REDUCTION, 'i', "mask dim kind"},
    {"maxloc minloc", TRANSFORMATION, 'i', "array dim mask kind back"},
    {"findloc", TRANSFORMATION, 'i', "array value dim mask kind back"},
    {"dot_product", TRANSFORMATION, 's', "vector_a vector_b"},
    {"matmul", TRANSFORMATION, 's', "matrix_a matrix_b"},
    {"cshift", TRANSFORMATION, '1', "array shift dim"},
    {"eoshift", TRANSFORMATION, '1', "array shift boundary dim"},
    {"transpose", TRANSFORMATION, '1', "matrix"},
    {"spread", TRANSFORMATION, '1', "source dim ncopies"},
    {"reshape", TRANSFORMATION, '1', "source shape pad order"},
    {"pack", TRANSFORMATION, '1', "array mask vector"},
    {"unpack", TRANSFORMATION, '1', "vector mask field"},
    {"selected_real_kind", TRANSFORMATION, 'i', "p r"},
    {"selected_int_kind command_argument_count iargc", TRANSFORMATION, 'i', "r"},
    {"trim repeat new_line", TRANSFORMATION, 'h', ""},
    {"associated", TRANSFORMATION, 'l', ""},
    {"transfer loc sizeof", TRANSFORMATION, '?', ""},
    {"sum_prefix product_prefix maxval_prefix minval_prefix iall_prefix iany_prefix iparity_prefix "
     "sum_suffix product_suffix maxval_suffix minval_suffix iall_suffix iany_suffix iparity_suffix",
     LIBRARY, '1', "array dim mask segment exclusive"},
    {"all_prefix any_prefix parity_prefix all_suffix any_suffix parity_suffix", LIBRARY, '1',
     "mask dim segment exclusive"},
    {"count_prefix count_suffix", LIBRARY, 'i', "mask dim segment exclusive"},
    {"copy_prefix copy_suffix", LIBRARY, '1', "array dim segment"},
    {"sum_scatter product_scatter maxval_scatter minval_scatter iall_scatter iany_scatter "
     "iparity_scatter copy_scatter all_scatter any_scatter parity_scatter count_scatter",
     LIBRARY, '2', "array base"},
    {"sort_up sort_down", LIBRARY, '1', "array dim"},
    {"grade_up grade_down", LIBRARY, 'i', "array dim"},
    {"number_of_processors active_num_procs processors_shape active_procs_shape my_processor ilen",
     LIBRARY, 'i', "dim"},
    {"global_size global_lbound global_ubound", LIBRARY, 'i', "array dim"},
    {"etime dtime second secnds", VARYING, 'r', ""},
    {"time mclock getpid", VARYING, 'i', ""}};

const intrinsic *find_intrinsic(const char *name)
{
    name += strncmp(name, "hpff_", 5) == 0 ? 5 : 0;
    for (size_t i = 0; i < sizeof intrinsics / sizeof *intrinsics; i++)
        if (is_among(name, intrinsics[i].names))
            return &intrinsics[i];
    return NULL;
}

bool is_shared_subroutine(const char *name)
{
    return is_among(name,
                    "cpu_time date_and_time dtime etime execute_command_line exit fdate flush "
                    "get_environment_variable getcwd getenv hostnm idate itime random_init "
                    "random_number random_seed rename second system system_clock unlink");
}

/* Among the intrinsic's keywords, or -1. */
static int position_of(const char *keywords, const char *keyword)
{
    for (int place = 0; *keywords; place++) {
        const size_t length = strcspn(keywords, " ");
        if (strncmp(keywords, keyword, length) == 0 && keyword[length] == '\0')
            return place;
        keywords += length + (keywords[length] == ' ');
    }
    return -1;
}

expression *argument_of(const expression *call, const char *keyword)
{
    const int dim = position_of(call->intrinsic->keywords, "dim");
    const expression *in_place_of_dim = dim > 0 ? operand(call, dim) : NULL;
    int place = position_of(call->intrinsic->keywords, keyword);

    FOR_EACH(expression, e, call->operands)
        if (same(e->keyword, keyword))
            return e;
    /* A mask may come straight after the array. */
    if (in_place_of_dim && in_place_of_dim->type.class == LOGICAL && place >= dim)
        place = place == dim ? -1 : place - 1;
    expression *found = place < 0 ? NULL : operand(call, place);
    return found && !found->keyword ? found : NULL;
}

static data_type type_of_call(const expression *call)
{
    const expression *kind = argument_of(call, "kind");
    data_type type = call->operands.count > 0 ? operand(call, 0)->type : (data_type){0};
    int64_t value = 0;

    switch (call->intrinsic->type) {
    case 's':
        FOR_EACH(const expression, e, call->operands)
            type = wider_type(type, e->type);
        break;
    case '1':
        break;
    case '2':
        type = argument_of(call, "base") ? argument_of(call, "base")->type : (data_type){0};
        break;
    case 'a':
        type.class = type.class == COMPLEX ? REAL : type.class;
        break;
    case 'r':
        type = (data_type){REAL,
                           type.class == COMPLEX ? type.kind
                           : type.class          ? settings.real_kind
                                                 : 0,
                           NULL};
        break;
    default:
        type = type_of_letter(call->intrinsic->type);
    }
    if (kind)
        type.kind = evaluate(kind, &value) && value <= 16 ? (int)value : 0;
    return type;
}

static int rank_of_reshape(const expression *shape)
{
    int64_t lo = 0, hi = 0;
    int count = 0;

    if (shape && shape->intrinsic && same(shape->text, "shape") && operand(shape, 0))
        return operand(shape, 0)->rank;
    if (shape && shape->kind == NAME && shape->rank == 1 &&
        evaluate_bound(shape->symbol, 0, 0, &lo) && evaluate_bound(shape->symbol, 0, 1, &hi) &&
        hi - lo < MOST_RANK && hi >= lo)
        return (int)(hi - lo + 1);
    if (!shape || shape->kind != CONSTRUCTOR)
        return UNKNOWN_RANK;
    FOR_EACH(const expression, e, shape->operands)
        count += e->rank == 0 ? 1 : MOST_RANK + 1;
    return count > 0 && count <= MOST_RANK ? count : UNKNOWN_RANK;
}

static int rank_of_call(const expression *call)
{
    const char *name = call->text;
    const int first = call->operands.count > 0 ? operand(call, 0)->rank : 0;
    const int second = call->operands.count > 1 ? operand(call, 1)->rank : 0;
    const bool has_dim = argument_of(call, "dim") != NULL;

    if (call->intrinsic->kind == ELEMENTAL || same(name, "ilen"))
        return common_rank(&call->operands);
    if (is_among(
            name,
            "lbound ubound shape processors_shape active_procs_shape global_lbound global_ubound"))
        return !has_dim;
    if (same(name, "reshape"))
        return rank_of_reshape(argument_of(call, "shape"));
    if (call->intrinsic->kind == INQUIRY || (call->intrinsic->kind == REDUCTION && !has_dim))
        return 0;
    if (first == UNKNOWN_RANK || second == UNKNOWN_RANK || same(name, "transfer") ||
        (call->operands.count > 0 && operand(call, 0)->keyword &&
         position_of(call->intrinsic->keywords, operand(call, 0)->keyword) != 0))
        return UNKNOWN_RANK;
    if (call->intrinsic->kind == REDUCTION || is_among(name, "maxloc minloc findloc"))
        return has_dim ? first - 1 : 1;
    if (is_among(name, "grade_up grade_down"))
        return has_dim ? first : 2;
    if (is_among(name, "cshift eoshift transpose sort_up sort_down") || strstr(name, "fix"))
        return first;
    if (same(name, "unpack") || strstr(name, "_scatter"))
        return second;
    return same(name, "spread")   ? first + 1
           : same(name, "matmul") ? first + second - 2
                                  : same(name, "pack");
}

void infer_intrinsic(expression *call)
{
    call->type = type_of_call(call);
    call->rank = rank_of_call(call);
    if (call->rank < 0 || call->rank > MOST_RANK)
        call->rank = UNKNOWN_RANK;
}
