package dev.penstock.quality;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("long")
class SparkAgreementTest {
  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("penstock.agreement.sparkRounds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void sparkGivesTheSameOutcomesAndFigures(int seed) throws Exception {
    new RandomCase(seed).assertAgreement(List.of(SparkCarrier.values()), folder);
  }
}
