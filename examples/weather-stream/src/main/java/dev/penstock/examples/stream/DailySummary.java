package dev.penstock.examples.stream;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingDouble;

import dev.penstock.kafka.Topics;
import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Sums up one day's temperatures for each station. It starts once the stream has passed that day.
 */
public final class DailySummary {
  private DailySummary() {}

  public static void main(String[] args) {
    Pipeline.main(args, DailySummary::run);
  }

  public static void run(Run run) throws IOException {
    Map<String, DoubleSummaryStatistics> stations;
    try (Stream<Observation> day = Topics.read(run, "weather.observations", Observation.class)) {
      stations =
          day.filter(it -> it.celsius() != null)
              .collect(
                  groupingBy(
                      Observation::station, TreeMap::new, summarizingDouble(Observation::celsius)));
    }
    List<String> lines = new ArrayList<>(List.of("station,readings,min,mean,max"));
    stations.forEach(
        (station, celsius) ->
            lines.add(
                String.format(
                    Locale.ROOT,
                    "\"%s\",%d,%.2f,%.2f,%.2f",
                    station.replace("\"", "\"\""),
                    celsius.getCount(),
                    celsius.getMin(),
                    celsius.getAverage(),
                    celsius.getMax())));
    Files.write(run.output("weather.summary").directory().resolve("summary.csv"), lines);
  }
}
