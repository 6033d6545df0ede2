pipeline: weather-weekly
owner: weather-team
entrypoint: dev.penstock.examples.weather.WeeklyWeather
classpath: [target/weather.jar, target/lib/*]
inputs:
  - asset: weather.hourly
    partitions: {last: 7, missing: skip}
outputs:
  - asset: weather.weekly
    partition_key: date
    contract: weekly.odcs.yaml
schedule:
  timezone: America/New_York
