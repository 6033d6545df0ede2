# Takes one day's orders from the feed.
set -eu
awk -F, -v day="$PIPELINE_DATE" 'NR == 1 || $1 == day' feed.csv >"$PIPELINE_OUTPUT_DIR/orders.csv"
