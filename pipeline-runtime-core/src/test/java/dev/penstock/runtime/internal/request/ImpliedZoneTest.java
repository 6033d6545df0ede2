package dev.penstock.runtime.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TimeZone;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Isolated("It changes the JVM's zone.")
class ImpliedZoneTest {

  private static final String START = "2026-07-03T00:00:00+08:00";
  private static final String END = "2026-07-04T00:00:00+08:00";

  private final Map<String, String> variables = new HashMap<>();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "2026-07-03T00:00:00+08:00, 2026-07-04T00:00:00+08:00, America/Los_Angeles",
    "2026-07-03 22:00-05:00, 2026-07-03 23:00-05:00, Pacific/Kiritimati",
    "2026-07-03T00:00+02:00, 2026-12-01T00:00+01:00, UTC",
    "2026-07-03, 2026-07-04T00:00+14:00, Pacific/Pago_Pago",
    "2026-07-03T23:00Z, 2026-07-04T00:00Z, Asia/Singapore"
  })
  void anOffsetDecidesTheDateFromEverySourceAndInAnyJvmZone(String start, String end, String jvm)
      throws IOException {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(jvm));
    try {
      assertThird(RunContext.fromJson(json(start, end, "")));
      assertThird(load("--pipeline.context", file(json(start, end, ""))));
      assertThird(load("--pipeline.from", start, "--pipeline.to", end));
      variables.put("DAGSTER_PIPES_CONTEXT", dagster(start, end));
      assertThird(load());
      variables.clear();
      variables.putAll(Map.of("PIPELINE_INTERVAL_START", start, "PIPELINE_INTERVAL_END", end));
      assertThird(load());
      assertThird(load("--pipeline.context", file("{}")));
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void aFiringCoversTheDayBeforeItInItsOwnOffset() {
    assertThird(load("--pipeline.scheduled-at", "2026-07-04T02:00+08:00"));
  }

  @Test
  void onlyTheOffsetOfTheIntervalThatIsUsedCounts() throws IOException {
    String western = file(json("2026-01-01T00:00-08:00", "2026-01-02T00:00-08:00", ""));
    assertThird(
        load("--pipeline.context", western, "--pipeline.from", START, "--pipeline.to", END));

    variables.put("PIPELINE_INTERVAL_START", "2026-01-01T00:00-08:00");
    assertThird(load("--pipeline.context", file(json(START, END, ""))));
    assertThat(load("--pipeline.date", "2026-07-03").interval().start())
        .hasToString("2026-07-03T00:00:00Z");
  }

  @Test
  void aZoneThatIsNamedComesFirst() throws IOException {
    String named = file(json(START, END, ", \"timezone\": \"UTC\""));
    assertThat(load("--pipeline.context", named).date()).hasToString("2026-07-02");

    String unnamed = file(json(START, END, ""));
    assertThat(load("--pipeline.context", unnamed, "--pipeline.timezone", "UTC").date())
        .hasToString("2026-07-02");
    variables.put("PIPELINE_TIMEZONE", "UTC");
    assertThat(load("--pipeline.context", unnamed).date()).hasToString("2026-07-02");
  }

  private static void assertThird(RunContext context) {
    assertThat(context.date()).hasToString("2026-07-03");
    assertThat(RunContext.fromJson(context.toJson()).date()).hasToString("2026-07-03");
  }

  private static String json(String start, String end, String more) {
    return "{\"dataIntervalStart\": \"%s\", \"dataIntervalEnd\": \"%s\"%s}"
        .formatted(start, end, more);
  }

  private static String dagster(String start, String end) throws IOException {
    String json =
        "{\"data\": {\"run_id\": \"r\", \"partition_time_window\": {\"start\": \"%s\", \"end\": \"%s\"}}}";
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      out.write(json.formatted(start, end).getBytes(UTF_8));
    }
    return Base64.getEncoder().encodeToString(packed.toByteArray());
  }

  private String file(String json) throws IOException {
    return Files.writeString(folder.resolve("context.json"), json).toString();
  }

  private RunContext load(String... args) {
    return ContextLoader.load(JobArguments.parse(args, variables));
  }
}
