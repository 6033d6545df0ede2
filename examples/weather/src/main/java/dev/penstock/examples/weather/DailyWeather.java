package dev.penstock.examples.weather;

import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.Run;
import java.io.IOException;
import java.nio.file.Path;

/** Publishes one day of an hourly weather file. */
public final class DailyWeather {
  private DailyWeather() {}

  public static void main(String[] args) {
    Pipeline.main(args, DailyWeather::run);
  }

  static void run(Run run) throws IOException {
    Path input = Path.of(run.context().parameter("input"));
    Path output = run.output("weather.hourly").directory().resolve("readings.csv");
    Readings.copyDay(input, run.context().date(), output);
  }
}
