pipeline: weather-daily-shell
owner: weather-team
runtime: command
command: [sh, daily.sh]
outputs:
  - asset: weather.hourly_shell
    partition_key: date
    null_values: [NA]
    contract: hourly.odcs.yaml
schedule:
  timezone: America/New_York
