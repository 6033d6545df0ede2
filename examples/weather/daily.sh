# DailyWeather as a script, for a plain comma-separated file. Penstock sets the PIPELINE_ variables.
set -eu
cd "$PIPELINE_CALLER_DIR"
awk -F, -v date="$PIPELINE_DATE" '
  NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; print; next }
  sprintf("%04d-%02d-%02d", $at["year"], $at["month"], $at["day"]) == date
' <"${PIPELINE_PARAM_INPUT:?pass --param input=FILE}" >"$PIPELINE_OUTPUT_DIR/readings.csv"
