#!/bin/bash
# Refuse each request for memory in turn: see sweep.h.
set -euo pipefail
export LC_ALL=C

# found PATTERN FILE...: also across the ends of lines.
found() {
    cat "${@:2}" | tr '\n' ' ' | grep -oP "$1" | sort -u
}

# Every public call that can fail is in a scenario, but for those that always fail without a GPU.
mapfile -t headers < <(find "${srcdir:?}/include" -name '*.h')
attempt='\b(LOCAL|COLLECTIVE|(LOCAL_)?MAKING|TWICE|UNHEARD|IRREVERSIBLE|SPOILING|ATTEMPT)\(\s*([\w.>\[\]-]+,\s*)?'
unswept=$(comm -23 <(found 'HPF_\w*API\s+hpf_status\s+\Khpf_\w+' "${headers[@]}") \
    <(found "$attempt\\Khpf_\\w+" "$srcdir"/test/faults/*.c) | xargs)
if [ "$unswept" != "hpf_device_open hpf_device_set_stream hpf_device_stream" ]; then
    echo "FAIL: no scenario has $unswept" >&2
    exit 1
fi

TEST_PROGRAM=test/faults/suites exec "$srcdir/test/run-job" 2
