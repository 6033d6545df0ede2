package dev.penstock.examples.weather;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real readings from three airports in 2013, if {@code penstock.shared} says where they are. */
@ParameterizedClass
@ValueSource(strings = {"daily.yaml", "daily-shell.yaml"})
class NewYorkIT {
  private static final String SHARED = System.getProperty("penstock.shared", "");

  @Parameter String definition;
  @TempDir Path home;

  @BeforeEach
  void needsTheData() {
    assumeTrue(!SHARED.isEmpty(), "penstock.shared is not set");
  }

  @Test
  void anOrdinaryDayIsPublished() throws Exception {
    Launch launch = launch("2013-01-02", 0);
    assertThat(launch.states()).isEqualTo("SUCCEEDED PUBLISHED PASSED");
    assertThat(launch.at("/outputs/0/recordCount")).isEqualTo("72");
    assertThat(launch.lines("readings.csv")).hasSize(73);
  }

  @ParameterizedTest
  @CsvSource({
    "2013-02-12, wind_speed_maximum, 1",
    "2013-11-03, primary_key, 3",
    "2013-12-31, row_count, 0"
  })
  void aBadDayIsBlocked(String day, String check, int observed) throws Exception {
    Launch launch = launch(day, 3);
    assertThat(launch.states()).isEqualTo("SUCCEEDED BLOCKED FAILED");
    assertThat(launch.findings()).isEqualTo(Map.of(check, observed));
    assertThat(home.resolve("assets/" + launch.at("/outputs/0/asset") + "/current/date=" + day))
        .doesNotExist();
  }

  @Test
  void aMissingTemperatureDegradesItsDay() throws Exception {
    Launch launch = launch("2013-08-22", 0);
    assertThat(launch.states()).isEqualTo("SUCCEEDED PUBLISHED DEGRADED");
    assertThat(launch.findings().values()).containsExactly(1);
  }

  private Launch launch(String day, int status) throws Exception {
    return Launch.daily(home, status, definition, Path.of(SHARED, "data", "weather.csv"), day);
  }
}
