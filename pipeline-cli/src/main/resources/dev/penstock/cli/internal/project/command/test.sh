# Runs job.sh for one day, and checks its rows. It needs no store, and publishes nothing.
# Usage: sh test.sh [PIPELINE_COMMAND], which is `pipeline` by default.
set -eu
[ $# -gt 0 ] || set -- pipeline

project=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
output=$(mktemp -d)
trap 'rm -rf "$output"' EXIT

(cd "$project" && PIPELINE_DATE=2026-07-01 {{outputVariable}}="$output" sh job.sh)

diff - "$output/rows.csv" <<ROWS
day,item,quantity
2026-07-01,apples,3
2026-07-01,pears,5
ROWS
"$@" check "$project/{{contract}}" "$output"
