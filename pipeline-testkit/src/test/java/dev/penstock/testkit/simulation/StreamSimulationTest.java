package dev.penstock.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Jobs of one stream die, freeze and wake while operators steer it, and each row still appears
 * once.
 */
@Tag("simulation")
class StreamSimulationTest {
  private static final int ENOUGH_FOR_ALL = 100;

  /** A stream's history is several times as long as a batch pipeline's, so fewer are played. */
  private static final int LONGER_BY = 8;

  @ParameterizedTest
  @CsvSource({"sqlite, 120", "postgres, 15"})
  void theStoreAgreesWithTheSink(String store, int usualCount) throws Exception {
    long firstSeed = Long.getLong("penstock.simulation.seed", 1);
    int count =
        Math.max(1, Integer.getInteger("penstock.simulation." + store, usualCount) / LONGER_BY);
    Map<String, Integer> played = new TreeMap<>();
    try (SimulationWorkbench bench = new SimulationWorkbench(store.equals("postgres"))) {
      for (long seed = firstSeed; seed < firstSeed + count; seed++) {
        try (StreamHistory history = new StreamHistory(seed, bench)) {
          try {
            history.play();
          } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                "Seed " + seed + " fails after: " + String.join(" ", history.events), e);
          }
          history.events.forEach(event -> played.merge(event, 1, Integer::sum));
        }
      }
    }
    System.out.println(count + " histories of a stream on " + store + ": " + played);
    if (count >= ENOUGH_FOR_ALL) {
      assertThat(played)
          .containsKeys(
              "committed",
              "fenced",
              "COMMIT_CHECKPOINT",
              "held back",
              "waived",
              "reset",
              "released",
              "restored",
              "refused",
              "reported",
              "stale");
    }
  }
}
