package dev.penstock.examples.weather;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A year of real readings goes through relaunches and a restore. The evening's readings arrive a
 * day late, so a day is wrong if an older run's version replaces a newer one's.
 */
class RestoredYearTest {
  private static final String SHARED = System.getProperty("penstock.shared", "");
  private static final String ASSET = "weather.hourly";
  private static final int FIRST_LATE_HOUR = 20;

  private final Definition definition =
      Definition.builder("weather-daily", "weather-team")
          .output(Output.of(ASSET).partitionKey("date").lastPartitions(2))
          .build();
  private final Map<LocalDate, List<Readings.Reading>> source = new HashMap<>();

  @TempDir Path home;

  @Test
  @Tag("long")
  void everyPublishedDayEqualsTheFile() throws IOException {
    assumeTrue(!SHARED.isEmpty(), "penstock.shared is not set");
    Path file = Path.of(SHARED, "data", "weather.csv");
    Readings.forEach(
        file, each -> source.computeIfAbsent(each.date(), day -> new ArrayList<>()).add(each));
    Path backup = home.resolve("backup.jsonl");

    try (ControlPlane store = open("lost.db")) {
      store.policies().apply("backfill: {max_days: 400}", "Load the history");
      backfill(store, "2013-01-02", "2013-10-31");
      reprocess(store, "2013-09-14", "2013-02-12", "2013-07-04", "2013-07-03", "2013-03-10");
      store.maintenance().exportTo(backup);
      backfill(store, "2013-11-01", "2013-11-10");
      reprocess(store, "2013-05-05");
    }

    try (ControlPlane store = open("restored.db")) {
      store.maintenance().importFrom(backup);
      RunResult early = runtime(store).execute(day("2013-11-20").build(), this::copyWhatHasArrived);
      assertThat(early.exitCode()).isEqualTo(ExitCode.FAILED);
      assertThat(early.summary()).contains("CONFLICT", "pipeline assets adopt");

      // They are 31 October to 10 November, and the 4 May that was reprocessed.
      assertThat(runtime(store).adopt(AdoptionRequest.of(ASSET, "Restored")).versions())
          .hasSize(12);
      reprocess(store, "2013-11-03", "2013-10-31", "2013-05-04");
      backfill(store, "2013-11-11", "2014-01-01");
      reprocess(store, "2013-12-24", "2013-11-10");
    }

    Map<LocalDate, List<String>> expected = readPlainly(file);
    Path current = home.resolve("assets").resolve(ASSET).resolve("current");
    assertThat(expected).hasSize(364);
    assertThat(current.toFile().list()).hasSize(366);
    for (LocalDate day : LocalDate.of(2013, 1, 1).datesUntil(LocalDate.of(2014, 1, 2)).toList()) {
      assertThat(Files.readAllLines(current.resolve("date=" + day).resolve("readings.csv")))
          .as("the readings of %s", day)
          .isEqualTo(expected.getOrDefault(day, List.of()));
    }
  }

  private void copyWhatHasArrived(Run run) throws IOException {
    RunOutput output = run.output(ASSET);
    for (Partition partition : output.partitions()) {
      boolean whole = partition.date().isBefore(run.context().date());
      Files.write(
          output.directory(partition).resolve("readings.csv"),
          source.getOrDefault(partition.date(), List.of()).stream()
              .filter(each -> whole || each.number("hour").orElseThrow() < FIRST_LATE_HOUR)
              .map(each -> String.join(",", each.fields()))
              .toList());
    }
  }

  private static Map<LocalDate, List<String>> readPlainly(Path file) throws IOException {
    try (Stream<String> lines = Files.lines(file)) {
      return lines
          .skip(1)
          .map(line -> line.split(","))
          .collect(
              groupingBy(
                  row ->
                      LocalDate.of(
                          Integer.parseInt(row[1]),
                          Integer.parseInt(row[2]),
                          Integer.parseInt(row[3])),
                  mapping(
                      row ->
                          String.join(",", row[0], row[1], row[2], row[3], row[4], row[5], row[9]),
                      toList())));
    }
  }

  private void backfill(ControlPlane store, String from, String to) {
    BackfillRequest request =
        BackfillRequest.builder(definition, LocalDate.parse(from), LocalDate.parse(to)).build();
    Backfill done =
        runtime(store).backfill(store.backfills().open(request).id(), this::copyWhatHasArrived);
    assertThat(done.count(Backfill.Standing.PUBLISHED)).isEqualTo(done.total());
  }

  private void reprocess(ControlPlane store, String... days) {
    for (String day : days) {
      RunResult result =
          runtime(store).execute(day(day).reprocess("In doubt").build(), this::copyWhatHasArrived);
      assertThat(result.exitCode()).as(result.summary()).isEqualTo(ExitCode.OK);
      assertThat(result.wasExecuted()).isTrue();
    }
  }

  private RunRequest.Builder day(String day) {
    return RunRequest.builder(definition).date(LocalDate.parse(day));
  }

  private ControlPlane open(String name) {
    return JdbcControlPlane.builder("jdbc:sqlite:" + home.resolve(name)).open();
  }

  private PipelineRuntime runtime(ControlPlane store) {
    return PipelineRuntime.builder(store).home(home).variables(Map.of()).build();
  }
}
