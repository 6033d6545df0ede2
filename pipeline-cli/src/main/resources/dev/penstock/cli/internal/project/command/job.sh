# Writes one day's rows into a staging folder. Penstock publishes it if it meets the contract.
set -eu

# Put your own work here.
cat >"${{outputVariable}}/rows.csv" <<ROWS
day,item,quantity
$PIPELINE_DATE,apples,3
$PIPELINE_DATE,pears,5
ROWS
