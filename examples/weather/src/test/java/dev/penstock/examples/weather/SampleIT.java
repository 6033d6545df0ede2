package dev.penstock.examples.weather;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SampleIT {
  private static final Path SAMPLE = Path.of("sample.csv");

  @TempDir Path home;

  @ParameterizedTest
  @ValueSource(strings = {"daily.yaml", "daily-shell.yaml"})
  void aGoodDayIsPublished(String definition) throws Exception {
    Launch launch = Launch.daily(home, 0, definition, SAMPLE, "2026-07-01");
    assertThat(launch.states()).isEqualTo("SUCCEEDED PUBLISHED PASSED");
    assertThat(launch.lines("readings.csv"))
        .hasSize(49)
        .isEqualTo(
            Files.readAllLines(SAMPLE).stream()
                .filter(line -> line.startsWith("origin,") || line.contains(",2026,7,1,"))
                .toList());
  }

  @Test
  void theBadDayIsBlockedAndLeftOutOfTheWeek() throws Exception {
    Launch.daily(home, 0, "daily.yaml", SAMPLE, "2026-07-01");
    Launch.daily(home, 0, "daily.yaml", SAMPLE, "2026-07-02");
    Launch bad = Launch.daily(home, 3, "daily.yaml", SAMPLE, "2026-07-04");
    assertThat(bad.states()).isEqualTo("SUCCEEDED BLOCKED FAILED");
    assertThat(bad.findings()).isEqualTo(Map.of("primary_key", 1, "wind_speed_maximum", 1));
    assertThat(home.resolve("assets/weather.hourly/current/date=2026-07-04")).doesNotExist();

    Launch week = Launch.of(home, 0, "weekly.yaml", "--date", "2026-07-07");
    assertThat(week.run().required("inputAssets").findValuesAsText("partition"))
        .containsExactly("date=2026-07-01", "date=2026-07-02");
    assertThat(week.lines("summary.csv"))
        .containsExactly(
            "origin,days,mean_temp,max_wind_speed", "HARBOUR,2,73.6,16.2", "RIDGE,2,66.6,16.9");
  }

  @Test
  void theScriptRefusesAFileThatIsNotPlainCsv() throws Exception {
    Path input = home.resolve("semicolons.csv");
    Files.writeString(input, Files.readString(SAMPLE).replace(',', ';'));
    Launch.daily(home, 1, "daily-shell.yaml", input, "2026-07-01");
    assertThat(home.resolve("err")).content().contains("Cannot find the column origin");
  }
}
