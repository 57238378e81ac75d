/* The settings' defaults. */
#include "base/settings.h"

translator_settings settings = {.fixed_line_length = 72,
                                .integer_kind = 4,
                                .real_kind = 4,
                                .double_kind = 8,
                                .include_folders = (const char *const[]){NULL},
                                .module_folder = "."};
