#!/usr/bin/env bash
# Without a GPU, --device ends each program with the reason.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

export CUDA_VISIBLE_DEVICES=''
reason='asks for device memory, but .*\(CUDA driver\|--with-cuda\)'

refused "$reason" 2 examples/himeno/himeno --device --size XS
refused "$reason" 1 examples/detect/detect --device
refused "$reason" 1 examples/impact3d/impact3d --device --size 8
refused "$reason" 1 examples/cloverleaf/cloverleaf --device \
    --input "$srcdir/examples/cloverleaf/decks/problem1.in"
refused '--device: a GPU runs untiled' 1 examples/himeno/himeno --device --tiled
