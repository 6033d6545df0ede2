# DailyWeather as a script, for a plain comma-separated file. Penstock sets the PIPELINE_ variables.
set -eu
cd "$PIPELINE_CALLER_DIR"
awk -F, -v date="$PIPELINE_DATE" '
  BEGIN { n = split("origin,year,month,day,hour,temp,wind_speed", columns) }
  { sub(/\r$/, "") }
  NR == 1 {
    for (i = 1; i <= NF; i++) at[$i] = i
    for (i = 1; i <= n; i++) if (!(columns[i] in at)) {
      print "Cannot find the column " columns[i] " in line 1, read as plain CSV." >"/dev/stderr"
      exit 1
    }
  }
  NR == 1 || sprintf("%04d-%02d-%02d", $at["year"], $at["month"], $at["day"]) == date {
    for (i = 1; i <= n; i++) printf "%s%s", $at[columns[i]], (i < n ? "," : "\n")
  }
' <"${PIPELINE_PARAM_INPUT:?pass --param input=FILE}" >"$PIPELINE_OUTPUT_DIR/readings.csv"
