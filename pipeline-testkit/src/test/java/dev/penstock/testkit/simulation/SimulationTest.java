package dev.penstock.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Operators launch, approve, restore and rename at random, and the library keeps to the rules. */
@Tag("simulation")
class SimulationTest {
  @ParameterizedTest
  @CsvSource({"sqlite, 120", "postgres, 15"})
  void readersHaveWhatTheModelSays(String store, int usualCount) throws Exception {
    Simulation simulation = new Simulation(store, usualCount);

    assertThat(simulation.run()).isEmpty();
    assertThat(simulation.unplayed()).as("what no history played").isEmpty();
  }
}
