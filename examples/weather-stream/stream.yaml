pipeline: weather-stream
owner: weather-team
runtime: kafka
entrypoint: dev.penstock.examples.stream.WeatherStream
classpath: [target/weather-stream.jar, target/lib/*]
stream: {step: 200ms, lateness: 1h}
inputs:
  - asset: weather.readings
    topic: readings
    connection: main
    event_time: time
outputs:
  - asset: weather.observations
    topic: observations
    connection: main
    key: station
    event_time: time
    contract: observations.odcs.yaml
dead_letters: {max_rejected: 100}
