package dev.penstock.examples.weather;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import dev.penstock.testkit.TestRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@PipelineTest
class SampleTest {
  private static final Path SAMPLE = Path.of("sample.csv");

  private TestJob daily;
  private TestJob script;
  private TestJob weekly;

  @BeforeEach
  void setUp(PipelineKit kit) {
    daily = kit.job("daily.yaml", DailyWeather::run).parameter("input", SAMPLE).on("2026-07-01");
    script = kit.command("daily-shell.yaml").parameter("input", SAMPLE).on("2026-07-01");
    weekly = kit.job("weekly.yaml", WeeklyWeather::run).on("2026-07-07");
  }

  @Test
  void aGoodDayIsPublished() throws IOException {
    List<String> day =
        Files.readAllLines(SAMPLE).stream()
            .filter(line -> line.matches("origin,.*|.*,2026,7,1,.*"))
            .toList();

    for (TestRun run : List.of(daily.run(), script.run())) {
      assertThat(run).isPublished().hasQuality(QualityStatus.PASSED);
      Path file = Path.of(run.result().run().outputs().get(0).storageRef(), "readings.csv");
      assertThat(Files.readAllLines(file)).hasSize(49).isEqualTo(day);
    }
  }

  @Test
  void theBadDayIsBlocked(PipelineKit kit) {
    assertThat(daily.on("2026-07-04").run())
        .isBlocked()
        .hasExitCode(ExitCode.BLOCKED)
        .hasFailedChecks("primary_key", "wind_speed_maximum")
        .hasObserved("primary_key", 1)
        .hasObserved("wind_speed_maximum", 1);
    assertThat(kit.store().assets().currentVersions("weather.hourly", 1)).isEmpty();
  }

  @Test
  void theWeekLeavesTheBadDayOut() {
    Stream.of("2026-07-01", "2026-07-02", "2026-07-04").forEach(day -> daily.on(day).run());

    assertThat(weekly.run())
        .hasRead("weather.hourly", "date=2026-07-01", "date=2026-07-02")
        .output("weather.weekly")
        .hasRows(
            "origin,days,mean_temp,max_wind_speed", "HARBOUR,2,73.6,16.2", "RIDGE,2,66.6,16.9");
  }

  @Test
  void theWeeksLineageNamesTheDays() {
    daily.run();

    assertThat(weekly.run())
        .lineage()
        .hasEnding("COMPLETE")
        .hasInputs("weather.hourly")
        .hasOutputs("weather.weekly");
  }

  @Test
  void aMissingReadingIsLeftOutOfTheMean(PipelineKit kit) {
    String header = "origin,year,month,day,hour,temp,wind_speed\n";
    Path day = kit.file("readings.csv", header + "A,2026,7,5,0,60,1\nA,2026,7,5,1,NA,2\n");

    weekly.givenPublished("weather.hourly", "date=2026-07-05", day);

    assertThat(weekly.run()).output("weather.weekly").hasRows("origin,mean_temp", "A,60.0");
  }

  @Test
  void theScriptRefusesAFileThatIsNotPlainCsv(PipelineKit kit) throws IOException {
    Path input = kit.file("semicolons.csv", Files.readString(SAMPLE).replace(',', ';'));

    assertThat(script.parameter("input", input).run())
        .hasExitCode(ExitCode.FAILED)
        .hasPrinted("Cannot find the column origin");
  }

  @Test
  void eachJobCanBeRerunAtAnyTime() {
    script.proveSafeToRerun();
    daily.proveSafeToRerun();
    daily.proveIgnoresClock();
    daily.run();
    weekly.proveSafeToRerun();
    weekly.proveIgnoresClock();
  }

  @Test
  void eachJobSurvivesCrashes() {
    script.proveSurvivesCrashes();
    daily.proveSurvivesCrashes();
    daily.run();
    weekly.proveSurvivesCrashes();
  }

  @Test
  void aColumnThatIsLeftOutGoesNowhere(PipelineKit kit) {
    String header = "origin,year,month,day,hour,temp,wind_speed,observer\n";
    Path input = kit.file("readings.csv", header + "A,2026,7,1,0,60,1,Ada Canary\n");

    daily.parameter("input", input).proveNoLeak("Ada Canary");
    script.parameter("input", input).proveNoLeak("Ada Canary");
    weekly.givenPublished("weather.hourly", "date=2026-07-01", input).proveNoLeak("Ada Canary");
  }
}
