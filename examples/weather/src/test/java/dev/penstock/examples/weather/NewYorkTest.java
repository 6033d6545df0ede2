package dev.penstock.examples.weather;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import dev.penstock.testkit.TestRun;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real readings from three airports in 2013, if {@code penstock.shared} says where they are. */
@PipelineTest
@ParameterizedClass
@ValueSource(strings = {"weather.hourly", "weather.hourly_shell"})
class NewYorkTest {
  private static final String SHARED = System.getProperty("penstock.shared", "");

  @Parameter String asset;
  private TestJob job;

  @BeforeEach
  void setUp(PipelineKit kit) {
    assumeTrue(!SHARED.isEmpty(), "penstock.shared is not set");
    job =
        asset.endsWith("shell")
            ? kit.command("daily-shell.yaml")
            : kit.job("daily.yaml", DailyWeather::run);
    job = job.parameter("input", Path.of(SHARED, "data", "weather.csv"));
  }

  @Test
  void anOrdinaryDayIsPublished() {
    TestRun run = job.on("2013-01-02").run();

    assertThat(run).isPublished().hasQuality(QualityStatus.PASSED).output(asset).hasRowCount(72);
    assertThat(run.result().run().outputs().get(0).recordCount()).contains(72L);
  }

  @ParameterizedTest
  @CsvSource({
    "2013-02-12, wind_speed_maximum, 1",
    "2013-11-03, primary_key, 3",
    "2013-12-31, row_count, 0"
  })
  void aBadDayIsBlocked(String day, String check, int observed, PipelineKit kit) {
    assertThat(job.on(day).run())
        .isBlocked()
        .hasExitCode(ExitCode.BLOCKED)
        .hasQuality(QualityStatus.FAILED)
        .hasFailedChecks(check)
        .hasObserved(check, observed);
    assertThat(kit.store().assets().currentVersions(asset, 1)).isEmpty();
  }

  @Test
  void aMissingTemperatureDegradesItsDay() {
    assertThat(job.on("2013-08-22").run())
        .isPublished()
        .hasQuality(QualityStatus.DEGRADED)
        .hasFailedChecks("temp_null_values")
        .hasObserved("temp_null_values", 1);
  }
}
