pipeline: weather-summary
owner: weather-team
entrypoint: dev.penstock.examples.stream.DailySummary
classpath: [target/weather-stream.jar, target/lib/*]
inputs:
  - asset: weather.observations
outputs:
  - asset: weather.summary
    partition_key: date
schedule:
  timezone: America/New_York
