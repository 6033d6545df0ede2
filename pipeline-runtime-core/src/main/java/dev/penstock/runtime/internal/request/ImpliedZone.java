package dev.penstock.runtime.internal.request;

import dev.penstock.runtime.internal.orchestrator.DagsterContext;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The zone of a context for which nothing names one: the offset that its interval is written in.
 * The sources rank as they do in {@link RequestPrecedence}.
 */
final class ImpliedZone {

  private ImpliedZone() {}

  /** From the flags, else our variables, else Dagster. It is UTC where the times have no offset. */
  static ZoneId of(JobArguments arguments) {
    return ofFlags(arguments)
        .or(() -> among(arguments::variable, "INTERVAL_START", "INTERVAL_END", "DATE"))
        .or(() -> DagsterContext.from(arguments.environment()).flatMap(DagsterContext::offset))
        .orElse(ZoneOffset.UTC);
  }

  /**
   * Whether the times of a context file have no say, since a zone is named or flags outrank them.
   */
  static boolean isSettled(JobArguments arguments) {
    return arguments.setting("timezone").isPresent() || ofFlags(arguments).isPresent();
  }

  private static Optional<ZoneId> ofFlags(JobArguments arguments) {
    return among(arguments::flag, "from", "to", "scheduled-at", "date");
  }

  /** Empty if the source gives no time at all. */
  private static Optional<ZoneId> among(
      Function<String, Optional<String>> source, String... names) {
    List<String> times = Stream.of(names).map(source).flatMap(Optional::stream).toList();
    return times.isEmpty()
        ? Optional.empty()
        : Optional.of(TimeParser.offset(times.stream()).orElse(ZoneOffset.UTC));
  }
}
