pipeline: weather-daily
owner: weather-team
entrypoint: dev.penstock.examples.weather.DailyWeather
classpath: [target/weather.jar, target/lib/*]
outputs:
  - asset: weather.hourly
    partition_key: date
    null_values: [NA]
    contract: hourly.odcs.yaml
schedule:
  timezone: America/New_York
