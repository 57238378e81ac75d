/* The numbers that hpfrt-fc writes into its calls for XcalableMP. */
#ifndef HPFF_XMP_CODES_H
#define HPFF_XMP_CODES_H

/* A subscript after ON is four numbers: these flags, two bounds and a step. */
enum {
    HPFF_FROM_FIRST = 1, /* the bound is left out */
    HPFF_TO_LAST = 2,
    HPFF_OWN_POSITION = 4,  /* `*` */
    HPFF_EVERY_POSITION = 8 /* also those of the nodes that own nothing */
};

/* What a node array is made of, unless that is another. The latter also stands for a set. */
enum { HPFF_ALL_NODES = -1, HPFF_EXECUTING_NODES = 0 };

/* A reduction is an hpf_op, or this. */
enum { HPFF_EQUIVALENCE = -1 };

/* The width of `shadow a(*)`. */
enum { HPFF_FULL_SHADOW = -1 };

/* The integers in which a loop keeps its iterations, counted from 1 as Fortran does. */
enum {
    HPFF_FIRST = 1,
    HPFF_LAST,
    HPFF_STEP,
    HPFF_EXPANDED, /* two bounds */
    HPFF_OWNED = HPFF_EXPANDED + 2,
    HPFF_ITERATION_WORDS = 16
};

/* A program that defines this symbol has XcalableMP's directives. */
#define HPFF_XMP_MARKER "hpff_xcalablemp"
/* And with this one, a GMOVE that may reach nodes outside its task. */
#define HPFF_ONE_SIDED_MARKER "hpff_one_sided"

#endif
