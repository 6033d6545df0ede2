package dev.penstock.boundary;

import static dev.penstock.boundary.Script.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.boundary.Signals.Signal;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class SignalsTest {
  @TempDir Path folder;
  @AutoClose final PostgresSignals postgres = new PostgresSignals();
  private final Signals table = new Signals();

  @BeforeEach
  void fillTable() {
    postgres.addTo(table);
    DriverSignals.addTo(table, folder);
    JdkSignals.addTo(table, folder);
    LibrarySignals.addTo(table);
  }

  @TestFactory
  Stream<DynamicTest> everySignalGetsItsClass() {
    return table.all.stream()
        .flatMap(signal -> signal.phases().stream().map(phase -> test(signal, phase)));
  }

  @Test
  @EnabledIfSystemProperty(named = "penstock.shared", matches = ".+")
  void everyKnownFailureHasACaseOfItsOwn() throws IOException {
    Path file = Path.of(System.getProperty("penstock.shared"), "cases", "failures.tsv");
    List<List<String>> rows =
        Files.readAllLines(file).stream().skip(1).map(line -> List.of(line.split("\t"))).toList();
    List<Signal> unused = new ArrayList<>(table.all);
    List<List<String>> lacking = new ArrayList<>();
    for (List<String> row : rows) {
      unused.stream()
          .filter(signal -> covers(signal, row))
          .findFirst()
          .ifPresentOrElse(unused::remove, () -> lacking.add(row));
    }

    assertThat(rows).isNotEmpty();
    assertThat(lacking).isEmpty();
  }

  private static boolean covers(Signal signal, List<String> row) {
    String phase = row.get(2).toUpperCase(Locale.ROOT);
    return signal.source().equals(row.get(0))
        && row.get(1).contains(signal.clue())
        && signal
            .phases()
            .containsAll(phase.equals("ANY") ? Signals.ANY : List.of(Phase.valueOf(phase)))
        && signal.expected().name().equals(row.get(3));
  }

  private static DynamicTest test(Signal signal, Phase phase) {
    String name = "%s: %s, at %s".formatted(signal.source(), signal.clue(), phase);
    return DynamicTest.dynamicTest(
        name,
        () -> {
          Boundary boundary = Boundary.builder("other").maxTries(1).build();
          try {
            BoundaryFailure failure = failureOf(() -> signal.how().run(boundary, phase));
            assertThat(failure.failureClass())
                .as("%s: %s", name, failure.getMessage())
                .isEqualTo(signal.expected());
            if (signal.clue().matches("\\d\\d[0-9A-Z]{3}")) {
              assertThat(failure).hasMessageContaining("SQLSTATE " + signal.clue());
            }
          } finally {
            Thread.interrupted();
          }
        });
  }
}
