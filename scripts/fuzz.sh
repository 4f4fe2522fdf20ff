#!/usr/bin/env bash
# Started by `./run fuzz PARSER [SECONDS]`. What it finds and learns stays in build/fuzz/PARSER.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

parser=${1:-}
folder="build/fuzz/$parser"
seeds=tests/fuzz/seeds/$parser
case "$parser" in
python | yolo | rle) ;;
pipeline) seeds=resources/presets ;;
npy) seeds=tests/data/awkward/files ;;
*) echo "usage: ./run fuzz python|pipeline|npy|yolo|rle [SECONDS]" >&2 && exit 2 ;;
esac
mkdir -p "$folder/corpus"
# Exceptions leave ASan's fake stack full, and searching it would take most of the time.
export ASAN_OPTIONS=detect_stack_use_after_return=0
AUGLENS_FUZZ=$parser exec build/sanitize/bin/fuzz_parsers "$folder/corpus" "$seeds" \
    -artifact_prefix="$folder/" -max_total_time="${2:-600}" -max_len=2000 -timeout=60 \
    -rss_limit_mb=3000 -print_final_stats=1
