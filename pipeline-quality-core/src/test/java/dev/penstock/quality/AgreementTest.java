package dev.penstock.quality;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AgreementTest {
  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("penstock.agreement.rounds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyEngineGivesTheSameOutcomesAndFigures(int seed) throws Exception {
    new RandomCase(seed)
        .assertAgreement(EnumSet.complementOf(EnumSet.of(EngineCarrier.RECORDS)), folder);
  }
}
