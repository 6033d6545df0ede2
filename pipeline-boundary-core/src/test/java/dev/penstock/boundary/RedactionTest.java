package dev.penstock.boundary;

import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.BAD_DATA;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.definition.Classification.CONFIDENTIAL;
import static dev.penstock.runtime.definition.Classification.INTERNAL;
import static dev.penstock.runtime.definition.Classification.PUBLIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.io.FileNotFoundException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactionTest {
  private final SQLException duplicate =
      new SQLException("Duplicate entry 'CANARY' for key 'orders.code'", "23000", 1062);

  @Test
  void aDriversTextGivesWayToItsCodesAndNames() {
    assertThat(describe(duplicate, PUBLIC))
        .isEqualTo(
            "java.sql.SQLException: SQLSTATE 23000 (a constraint is violated), vendor code 1062, constraint orders.code");
  }

  @Test
  void aWrapperKeepsItsMessageUnlessThatEmbedsTheDrivers() {
    assertThat(describe(new IllegalStateException("Loading", duplicate), PUBLIC))
        .startsWith(
            "java.lang.IllegalStateException: Loading, caused by java.sql.SQLException: SQLSTATE");
    assertThat(describe(new RuntimeException(new ExecutionException(duplicate)), PUBLIC))
        .startsWith("java.lang.RuntimeException, caused by java.sql.SQLException: SQLSTATE")
        .doesNotContain("CANARY");
    assertThat(
            describe(
                new JobFailure(BAD_DATA, "Cannot load: " + duplicate.getMessage(), duplicate),
                PUBLIC))
        .startsWith("Cannot load: java.sql.SQLException: SQLSTATE")
        .doesNotContain("CANARY");
  }

  @Test
  void aWrapperDoesNotRepeatItsCause() {
    assertThat(describe(new ExecutionException(new Exception("No")), PUBLIC))
        .isEqualTo("java.util.concurrent.ExecutionException, caused by java.lang.Exception: No");
  }

  @Test
  void aUrlThatWasNotFoundIsSaidToBeSoWithoutItsQuery() {
    assertThat(describe(new FileNotFoundException("http://rates/day?who=CANARY"), PUBLIC))
        .isEqualTo("http://rates/day?*** was not found");
  }

  @Test
  void jdbisBoundValuesAreLeftOut() {
    Throwable thrown =
        catchThrowable(
            () ->
                Jdbi.create("jdbc:sqlite::memory:")
                    .useHandle(h -> h.execute("SELECT ?, ?", "CANARY")));

    assertThat(thrown).hasMessageContaining("CANARY");
    assertThat(describe(thrown, PUBLIC)).isEqualTo(thrown.getClass().getName());
  }

  @Test
  void sparksTextGivesWayToItsCondition() {
    assertThat(
            describe(LibrarySignals.spark("CAST_INVALID_INPUT", "The value CANARY", null), PUBLIC))
        .isEqualTo("org.apache.spark.SparkException: CAST_INVALID_INPUT, SQLSTATE 22018");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      For input string: "CANARY" | For input string: "***"
      can't use 'O'CANARY' here | can't use '***' here
      cut off at "CANARY | cut off at "***"
      no answer from https://api/x?q=CANARY today | no answer from https://api/x?*** today
      """)
  void quotedTextAndQueriesAreMasked(String message, String masked) {
    assertThat(describe(new Exception(message), INTERNAL))
        .isEqualTo("java.lang.Exception: " + masked);
  }

  @Test
  void aPublicPipelineKeepsQuotesButNoSecret() {
    assertThat(describe(new Exception("'JFK' with hunter22"), PUBLIC))
        .isEqualTo("java.lang.Exception: 'JFK' with ***");
  }

  @Test
  void aSensitivePipelineKeepsTypesOnly() {
    assertThat(describe(new IllegalStateException("CANARY", duplicate), CONFIDENTIAL))
        .isEqualTo("java.lang.IllegalStateException, caused by java.sql.SQLException");
    assertThat(describe(new NoSuchFileException("CANARY"), CONFIDENTIAL))
        .isEqualTo("java.nio.file.NoSuchFileException");
  }

  @Test
  void aChainThatLoopsIsWalkedOnceAndUnknownWins() {
    SQLException first = new SQLException("a", "23505");
    SQLException next = new SQLException("b", "40003", first);
    first.setNextException(next);

    assertThat(CauseChain.of(first)).containsExactly(first, next);
    assertThat(FailureAnalysis.classify(first, Phase.EXECUTE, false)).contains(OUTCOME_UNKNOWN);
    assertThat(FailureAnalysis.classify(new JobFailure(AUTH, "No.", first), Phase.EXECUTE, false))
        .contains(AUTH);
  }

  private static String describe(Throwable thrown, Classification classification) {
    return FailureAnalysis.describe(
        thrown, new SecretRedactor(List.of("hunter22")), classification);
  }
}
