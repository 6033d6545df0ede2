package dev.penstock.boundary.internal.classify;

import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.BAD_DATA;
import static dev.penstock.runtime.FailureClass.CANCELLED;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.CONFLICT;
import static dev.penstock.runtime.FailureClass.RESOURCE_EXHAUSTED;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.failure.BuiltInClassifier;
import dev.penstock.runtime.internal.failure.ForeignExceptions;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Classifies Spark's exceptions by their error condition, then their SQLSTATE. A wrapper is left to
 * its cause.
 */
public final class SparkClassifier implements BuiltInClassifier {
  @Override
  public Optional<FailureClass> classify(Throwable thrown, Circumstances circumstances) {
    if (!ForeignExceptions.is(thrown, "org.apache.spark.SparkThrowable")) {
      return Optional.empty();
    }
    String condition =
        ForeignExceptions.sparkCondition(thrown).orElse("").replaceFirst("\\..*", "");
    return Optional.ofNullable(ofCondition(condition, circumstances))
        .or(() -> ForeignExceptions.text(thrown, "getSqlState").map(SparkClassifier::ofState));
  }

  private static @Nullable FailureClass ofCondition(String condition, Circumstances circumstances) {
    return switch (condition) {
      case "NOT_NULL_ASSERT_VIOLATION" -> BAD_DATA;
      case "SPARK_JOB_CANCELLED" -> circumstances.unlessCommitting(CANCELLED);
      case "CONCURRENT_STREAM_LOG_UPDATE", "CONCURRENT_QUERY" -> CONFLICT;
      default -> null;
    };
  }

  private static @Nullable FailureClass ofState(String state) {
    if (state.equals("42501")) {
      return AUTH;
    }
    return switch (state.length() == 5 ? state.substring(0, 2) : "") {
      case "21", "22", "23" -> BAD_DATA;
      case "0A", "42" -> CONFIG_OR_BUG;
      case "53", "54" -> RESOURCE_EXHAUSTED;
      default -> null;
    };
  }
}
