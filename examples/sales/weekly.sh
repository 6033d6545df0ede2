# Adds up a week. The input is a folder with a link for each day.
set -eu
awk -F, 'FNR > 1 { total += $3 } END { print total }' \
  "$PIPELINE_INPUT_SALES_DAILY"/*/orders.csv >"$PIPELINE_OUTPUT_DIR/total.txt"
