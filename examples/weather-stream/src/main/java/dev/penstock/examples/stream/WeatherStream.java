package dev.penstock.examples.stream;

import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.Streaming;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Turns each reading of a station into an observation in degrees Celsius. */
public final class WeatherStream {
  /** What a station sends, as JSON. */
  public record Reading(
      String station, Instant time, @Nullable Double fahrenheit, @Nullable Double wind) {}

  public static final StreamJob JOB =
      stream ->
          stream.each(
              "weather.readings",
              Reading.class,
              (reading, out) -> out.write("weather.observations", convert(reading)));

  private WeatherStream() {}

  public static void main(String[] args) {
    Streaming.main(args, JOB);
  }

  private static Observation convert(Reading reading) {
    Double fahrenheit = reading.fahrenheit();
    Double celsius = fahrenheit == null ? null : (fahrenheit - 32) * 5 / 9;
    return new Observation(reading.station(), reading.time(), celsius, reading.wind());
  }
}
