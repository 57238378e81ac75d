/* The program's source in the page, with the figures of rows named FILE:LINE in its margin. */
#ifndef HPFI_REPORT_SOURCE_H
#define HPFI_REPORT_SOURCE_H

#include "report/summary.h"

#include <stdio.h>

/* Files that cannot be read, or that have changed since the program was built, are left out. */
void hpfi_put_sources(FILE *out, const hpfi_summary *summary);

#endif
