package dev.penstock.testkit.gate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.quality.Data;
import dev.penstock.quality.DataContract;
import dev.penstock.quality.QualityReport;
import dev.penstock.quality.internal.draft.ContractInference;
import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.files.TextFiles;
import dev.penstock.quality.internal.sql.FileData;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A year of real weather, saved again as people would, is drafted, checked and gated alike. */
class SavedWeatherTest {
  private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}Z");

  /** Its rules count rows by their text, numbers and times, so a misread value changes a figure. */
  private static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: weather
      version: 1.0.0
      status: active
      schema:
        - name: weather
          properties:
            - {name: origin, logicalType: string, primaryKey: true, enum: [EWR, JFK, La Guàrdia]}
            - {name: time_hour, logicalType: timestamp, primaryKey: true}
            - {name: temp, logicalType: number, quality: [{metric: nullValues, mustBe: 0, severity: warning}]}
            - {name: wind_speed, logicalType: number, logicalTypeOptions: {maximum: 1048.36058}}
          quality:
            - {id: rows, metric: rowCount, mustBe: 26115}
      """;

  /** Fails in as many rows as have their time and temperature read rightly. */
  private static final String NARROW =
      CONTRACT
          .replace(
              "timestamp,", "timestamp, logicalTypeOptions: {minimum: '2013-03-04T15:00:00Z'},")
          .replace("1048.36058", "10.357");

  private record Form(String name, UnaryOperator<String> change, String charset, boolean declared) {
    Form(String name, UnaryOperator<String> change) {
      this(name, change, "UTF-8", false);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private record Outcome(String draft, List<String> checked, List<String> gated, long rows) {}

  private static String weather;
  private static Outcome clean;

  @BeforeAll
  static void readCleanFile(@TempDir Path folder) throws Exception {
    String shared = System.getProperty("penstock.shared", "");
    assumeTrue(!shared.isEmpty(), "penstock.shared does not name a folder with data/weather.csv");
    // The file is all ASCII, which would leave the encodings nothing to get wrong.
    weather = Files.readString(Path.of(shared, "data", "weather.csv")).replace("LGA", "La Guàrdia");
    clean = outcome(new Form("clean", text -> text), folder);
  }

  static Stream<Form> forms() {
    return Stream.of(
        new Form("semicolons and decimal commas", text -> text.replace(',', ';').replace('.', ',')),
        new Form("tabs", text -> text.replace(',', '\t')),
        new Form("pipes", text -> text.replace(',', '|')),
        new Form(
            "title rows",
            text -> "Weather, by the hour\nYear,2013" + ",".repeat(13) + "\n\n" + text),
        new Form(
            "empty rows",
            text ->
                text.replace("\nJFK,2013,2,", "\n\n" + ",".repeat(14) + "\nJFK,2013,2,")
                    + ",".repeat(14)
                    + "\n\n"),
        new Form(
            "spaces beside quotes",
            text ->
                text.lines()
                    .map(line -> "\"" + line.replace(",", "\" , \"") + "\" \n")
                    .collect(joining())),
        new Form("year first", times("yyyy/MM/dd H:mm")),
        new Form("month names", times("d MMM yyyy HH:mm:ss")),
        new Form("day first", times("dd/MM/yyyy HH:mm")),
        new Form("month first", times("M/d/yyyy h:mm a")),
        new Form(
            "UTF-16 with a mark", text -> "\uFEFF" + text.replace("\n", "\r\n"), "UTF-16LE", false),
        new Form("Windows-1252", text -> text, "windows-1252", true));
  }

  @Test
  void theCleanFileHasItsKnownFigures() {
    assertThat(clean.rows()).isEqualTo(26_115);
    assertThat(clean.draft().replaceAll("\\s+", " "))
        .contains("name: temp logicalType: number", "name: time_hour logicalType: timestamp");
    assertThat(clean.checked()).anyMatch(result -> result.startsWith("time_hour_minimum FAILED"));
    assertThat(clean.gated()).anyMatch(result -> result.startsWith("temp_null_values FAILED"));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void aSavedFormGivesTheCleanFilesResults(Form form, @TempDir Path folder) throws Exception {
    assertThat(outcome(form, folder)).isEqualTo(clean);
  }

  private static UnaryOperator<String> times(String pattern) {
    DateTimeFormatter format =
        DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).withZone(ZoneOffset.UTC);
    return text ->
        TIME.matcher(text).replaceAll(time -> format.format(Instant.parse(time.group())));
  }

  private static Outcome outcome(Form form, Path folder) throws Exception {
    Path file =
        Files.write(
            folder.resolve("weather.csv"), form.change().apply(weather).getBytes(form.charset()));
    Optional<String> encoding = Optional.of(form.charset()).filter(unused -> form.declared());
    String draft =
        ContractInference.draft(
            "weather",
            new FileData(
                DataFile.at(file, Optional.empty()), TextFiles.of(List.of("NA"), encoding)),
            rows -> {});
    Data data = Data.file(file).nullValues("NA");
    QualityReport report =
        DataContract.parse(NARROW).check(encoding.map(data::encoding).orElse(data));
    Output output = Output.of("weather").contractText(CONTRACT).nullValues("NA");
    Materialization version = publish(encoding.map(output::encoding).orElse(output), file);
    return new Outcome(
        draft,
        words(report.checks()),
        words(version.checks()),
        version.recordCount().orElseThrow());
  }

  private static Materialization publish(Output output, Path file) {
    try (ControlPlane store = new SqliteFixture(file.getParent()).connect()) {
      RunResult result =
          PipelineRuntime.builder(store)
              .home(file.resolveSibling("home"))
              .variables(Map.of())
              .build()
              .execute(
                  RunRequest.builder(Definition.builder("weather", "tests").output(output).build())
                      .date(LocalDate.of(2014, 1, 1))
                      .build(),
                  run ->
                      Files.copy(file, run.output("weather").directory().resolve("weather.csv")));
      assertThat(result.exitCode()).as(result.summary()).isEqualTo(ExitCode.OK);
      return result.run().outputs().get(0);
    }
  }

  private static List<String> words(List<CheckResult> results) {
    return results.stream().map(it -> it.id() + " " + it.outcome() + " " + it.message()).toList();
  }
}
