package dev.penstock.examples.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.examples.stream.WeatherStream.Reading;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import dev.penstock.testkit.TestStream;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@PipelineTest
class WeatherStreamTest {
  private static final String READINGS = "weather.readings";
  private static final Instant NOON = Instant.parse("2026-07-04T16:00:00Z");

  @Test
  void anImpossibleWindIsSetAside(PipelineKit kit) {
    TestStream stream =
        TestStream.of(kit, "stream.yaml", WeatherStream.JOB)
            .step(
                READINGS,
                new Reading("RIDGE", NOON, 68.0, 12.5),
                new Reading("HARBOUR", NOON, 70.0, 999.9));

    assertThat(stream.run())
        .hasDeadLetters("weather.readings:1")
        .hasWatermark(NOON.minus(Duration.ofHours(1)))
        .output("weather.observations")
        .hasRows("station,celsius", "RIDGE,20.0");
  }

  @Test
  void readingsWithNoTemperatureStopTheStream(PipelineKit kit) {
    TestStream stream =
        TestStream.of(kit, "stream.yaml", WeatherStream.JOB)
            .step(READINGS, new Reading("RIDGE", NOON, 68.0, 12.5))
            .step(
                READINGS,
                new Reading("RIDGE", NOON, null, 9.0),
                new Reading("HARBOUR", NOON, null, 7.0));

    assertThat(stream.run())
        .isBlockedAt(2, "celsius_null_values")
        .output("weather.observations")
        .hasRowCount(1);
  }

  @Test
  @Tag("long")
  void crashesChangeNothing(PipelineKit kit) {
    TestStream.of(kit, "stream.yaml", WeatherStream.JOB)
        .step(READINGS, new Reading("RIDGE", NOON, 68.0, 12.5), "not JSON")
        .step(READINGS, new Reading("HARBOUR", NOON, 70.0, 7.0))
        .proveSurvivesCrashes();
  }

  @Test
  void aDayIsSummedUpForEachStation(PipelineKit kit) {
    TestJob daily = kit.job("daily.yaml", DailySummary::run).on("2026-07-04");
    daily.givenPublished(
        "weather.observations",
        "date=2026-07-04",
        kit.file(
            "observations.jsonl",
            """
        {"station": "RIDGE", "time": "2026-07-04T16:00:00Z", "celsius": 20.0}
        {"station": "RIDGE", "time": "2026-07-04T17:00:00Z", "celsius": 23.0}
        {"station": "RIDGE", "time": "2026-07-04T18:00:00Z"}
        """));

    assertThat(daily.run())
        .output("weather.summary")
        .hasRows("station,readings,min,mean,max", "RIDGE,2,20.00,21.50,23.00");
  }
}
