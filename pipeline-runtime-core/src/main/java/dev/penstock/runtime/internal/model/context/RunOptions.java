package dev.penstock.runtime.internal.model.context;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a caller asks of a pipeline: the interval, the parameters and how to treat earlier runs.
 *
 * @param key the caller's own name for the run
 * @param reprocess why a run that is done should be done again
 * @param scheduled whether the interval comes from a firing of the schedule
 * @param runId the run to claim, if the store has already opened one
 */
public record RunOptions(
    Optional<Interval> interval,
    Map<String, String> parameters,
    Optional<String> key,
    Optional<String> reprocess,
    boolean keepBlocked,
    boolean scheduled,
    Optional<String> runId) {
  /** The parameter that names the run whose dead letters are replayed. */
  public static final String REPLAY = "pipeline.replay";

  private static final int MAX_PARAMETERS = 200;
  private static final int MAX_VALUE = 32_768;
  private static final Instant EARLIEST = Instant.parse("0000-12-30T00:00:00Z");
  private static final Instant LATEST = Instant.parse("9999-06-01T00:00:00Z");

  public RunOptions {
    parameters = Collections.unmodifiableMap(new TreeMap<>(parameters));
    checkParameters(parameters);
    interval.ifPresent(RunOptions::checkInterval);
    key.ifPresent(text -> NameRules.requireText("key", text));
    reprocess.ifPresent(text -> NameRules.requireText("reason", text));
  }

  /** Refuses a time that intervals cannot reach. */
  public static void checkYear(Instant time) {
    if (time.isBefore(EARLIEST.plus(Duration.ofDays(3_660)))
        || time.isAfter(LATEST.minus(Duration.ofDays(3_660)))) {
      throw PipelineException.invalid("Cannot use the time " + time + ": check its year.");
    }
  }

  private static void checkInterval(Interval interval) {
    for (Instant edge : List.of(interval.start(), interval.end())) {
      if (edge.isBefore(EARLIEST)
          || edge.isAfter(LATEST)
          || !edge.truncatedTo(ChronoUnit.MICROS).equals(edge)) {
        throw PipelineException.invalid(
            "Cannot use the time %s: give one in the years 1 to 9998, and no finer than a microsecond."
                .formatted(edge));
      }
    }
  }

  public static void checkParameters(Map<String, String> parameters) {
    if (parameters.size() > MAX_PARAMETERS) {
      throw PipelineException.invalid(
          "Cannot take more than " + MAX_PARAMETERS + " parameters. Pass a file's path instead.");
    }
    Map<String, String> byVariable = new HashMap<>();
    parameters.forEach(
        (name, value) -> {
          String cannot =
              "Cannot use the parameter '" + NameRules.require("parameter", name) + "': ";
          String twin = byVariable.put(NameRules.asVariable(name), name);
          if (twin != null) {
            throw PipelineException.invalid(
                cannot + "it differs from '" + twin + "' only in case or punctuation.");
          }
          if (value.length() > MAX_VALUE || !SafeText.isStorable(value)) {
            throw PipelineException.invalid(
                cannot + "its value must be text of at most " + MAX_VALUE + " characters.");
          }
          if (SecretRedactor.holdsCredential(name + "=" + value)) {
            throw PipelineException.invalid(
                cannot
                    + "it looks like a credential, and parameters are stored. Put it in a variable"
                    + " and pass '${env:NAME}'.");
          }
        });
  }
}
