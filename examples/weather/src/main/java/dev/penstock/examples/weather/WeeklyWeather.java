package dev.penstock.examples.weather;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Sums up, for each station, those of the last seven days that are published. */
public final class WeeklyWeather {
  private WeeklyWeather() {}

  public static void main(String[] args) {
    Pipeline.main(args, WeeklyWeather::run);
  }

  static void run(Run run) throws IOException {
    Map<String, Station> stations = new TreeMap<>();
    for (InputAsset day : run.input("weather.hourly")) {
      Readings.forEach(
          day.path().resolve("readings.csv"),
          reading ->
              stations.computeIfAbsent(reading.origin(), name -> new Station()).add(reading));
    }
    Path output = run.output("weather.weekly").directory().resolve("summary.csv");
    try (CsvWriter csv = Readings.writer(output)) {
      csv.writeRecord("origin", "days", "mean_temp", "max_wind_speed");
      stations.forEach((origin, station) -> csv.writeRecord(station.summary(origin)));
    }
  }

  private static final class Station {
    private final Set<LocalDate> days = new HashSet<>();
    private final DoubleSummaryStatistics temp = new DoubleSummaryStatistics();
    private final DoubleSummaryStatistics wind = new DoubleSummaryStatistics();

    void add(Readings.Reading reading) {
      days.add(reading.date());
      reading.number("temp").ifPresent(temp);
      reading.number("wind_speed").ifPresent(wind);
    }

    List<String> summary(String origin) {
      return List.of(
          origin,
          Integer.toString(days.size()),
          temp.getCount() == 0 ? "" : String.format(Locale.ROOT, "%.1f", temp.getAverage()),
          wind.getCount() == 0 ? "" : String.format(Locale.ROOT, "%.1f", wind.getMax()));
    }
  }
}
