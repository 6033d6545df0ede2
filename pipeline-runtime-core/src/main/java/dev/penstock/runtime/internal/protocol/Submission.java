package dev.penstock.runtime.internal.protocol;

import static dev.penstock.internal.shaded.jackson.annotation.JsonInclude.Include.NON_ABSENT;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.Check;
import dev.penstock.runtime.internal.model.Field;
import dev.penstock.runtime.internal.model.FileTotals;
import dev.penstock.runtime.internal.model.References;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.TextReading;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.text.Plain;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What an attempt hands to the gate. */
public record Submission(
    List<Version> versions, List<Results> results, Map<String, String> state, Tally tally) {
  private static final int MAX_LOCATION = 2_000;

  /**
   * One slot's new version.
   *
   * @param fenced false if the job wrote it in place and only reports it
   * @param fingerprint see {@link Sink.Sealed}
   * @param marker what the sink showed for the slot before this command was sent
   */
  public record Version(
      Slot slot,
      String version,
      boolean fenced,
      String storageRef,
      FileTotals files,
      Optional<Long> recordCount,
      String fingerprint,
      Optional<Sink.Marker> marker) {
    public Version {
      String cannot = "Cannot report " + slot + ": ";
      References.requireNoneIn(cannot, storageRef);
      if (!fenced && (storageRef.length() > MAX_LOCATION || !Plain.isStorable(storageRef))) {
        throw PipelineException.invalid(
            cannot + "its location must be text of at most " + MAX_LOCATION + " characters.");
      }
    }
  }

  /** Check results, which count only for the version that they name. */
  public record Results(
      Slot slot,
      String version,
      List<Check> checks,
      List<Field> fields,
      @JsonInclude(NON_ABSENT) Optional<TextReading> reading) {
    public Results {
      checks.forEach(Check::requireStorable);
    }
  }
}
