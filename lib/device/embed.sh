#!/bin/sh
# embed.sh CUBLAS ITS_FOLDER SORT_MODULE ITS_FOLDER FATBIN...: print the C that image.h declares.
set -eu

echo '#include "device/image.h"'
printf 'const hpfi_device_library hpfi_%s = {"%s", "%s"};\n' cublas_library "$1" "$2" \
    sort_module "$3" "$4"
shift 4
list=
for file; do
    name=$(basename "$file" .fatbin)
    echo "static _Alignas(16) const uint64_t code_of_${name}[] = {"
    od -An -v -tx8 "$file" | sed 's/[0-9a-f][0-9a-f]*/0x&,/g'
    echo '};'
    list="$list{\"$name\", code_of_$name}, "
done
echo "const hpfi_device_image hpfi_device_images[HPFI_MOST_IMAGES + 1] = {$list{0}};"
