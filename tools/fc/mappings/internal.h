/* Between parsing directives and settling what they mean. */
#ifndef FC_MAPPINGS_INTERNAL_H
#define FC_MAPPINGS_INTERNAL_H

#include "mappings/mappings.h"

/* Any directive that names arrays or templates; it declares the latter. */
mapping parse_mapping(scope *in, token *first, list *symbols);
/* Bind its names, and refuse it if it does not fit the symbol. */
void check_mapping(scope *in, const symbol *s, mapping *m);
/* In XcalableMP, where `obstacle` is why the symbol cannot be mapped, or NULL. */
void settle_xmp(symbol *s, mapping *m, const char *obstacle);

#endif
