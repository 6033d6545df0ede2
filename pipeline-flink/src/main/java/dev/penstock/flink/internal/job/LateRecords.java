package dev.penstock.flink.internal.job;

import dev.penstock.flink.internal.sink.PrivateFields;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;

/** Tells which of Flink's operators drop a record that is behind the watermark, without a word. */
final class LateRecords {
  /** The names that Flink's SQL planner and its CEP library give such operators. */
  private static final Pattern DROPPING =
      Pattern.compile(
          "(Global|Group)?Window(Aggregate|Join|Rank|Deduplicate)\\[.*|(IntervalJoin|OverAggregate|Match|TemporalSort|TemporalJoin)\\[.*");

  private LateRecords() {}

  /**
   * How many milliseconds a record may be behind the watermark and still be taken; empty for any
   * number.
   */
  static Optional<Long> allowedBy(Transformation<?> step) {
    StreamOperatorFactory<?> factory =
        step instanceof OneInputTransformation<?, ?> one
            ? one.getOperatorFactory()
            : step instanceof TwoInputTransformation<?, ?, ?> two ? two.getOperatorFactory() : null;
    Object operator =
        factory instanceof SimpleOperatorFactory<?> simple ? simple.getOperator() : factory;
    if (operator == null) {
      return Optional.empty();
    } else if (DROPPING.matcher(step.getName()).matches()) {
      return Optional.of(0L)
          .filter(
              any ->
                  !String.valueOf(step.getDescription())
                      .toLowerCase(Locale.ROOT)
                      .matches("(?s).*(proctime|isrowtime=false).*"));
    }
    // Windows, interval joins and patterns keep late records only if they have a side output for
    // them.
    PrivateFields fields = new PrivateFields(operator);
    boolean drops =
        Stream.of("lateDataOutputTag", "leftLateDataOutputTag", "rightLateDataOutputTag")
                .anyMatch(tag -> fields.has(tag) && fields.get(tag) == null)
            && !(fields.has("windowAssigner")
                && fields.get("windowAssigner") instanceof WindowAssigner<?, ?> windows
                && !windows.isEventTime())
            && !(fields.has("isProcessingTime")
                && Boolean.TRUE.equals(fields.get("isProcessingTime")));
    return Optional.of(
            fields.has("allowedLateness") && fields.get("allowedLateness") instanceof Long millis
                ? millis
                : 0L)
        .filter(any -> drops);
  }
}
