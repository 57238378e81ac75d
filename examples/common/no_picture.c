/* In place of picture.c, in a build without libpng. */
#include "common/picture.h"

#include <errno.h>
#include <stdio.h>

int picture_write(const char *path, int64_t width, int64_t height, const double values[])
{
    (void)path, (void)width, (void)height, (void)values;
    fputs("This program was built without libpng (Debian: libpng-dev).\n", stderr);
    return ENOTSUP;
}
