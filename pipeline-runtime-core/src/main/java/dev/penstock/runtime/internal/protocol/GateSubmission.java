package dev.penstock.runtime.internal.protocol;

import static dev.penstock.internal.shaded.jackson.annotation.JsonInclude.Include.NON_ABSENT;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What an attempt hands to the gate. */
public record GateSubmission(
    List<SubmittedVersion> versions,
    List<SubmittedResults> results,
    Map<String, String> state,
    AttemptProgress tally) {
  private static final int MAX_LOCATION = 2_000;

  /**
   * One slot's new version.
   *
   * @param fenced false if the job wrote it in place and only reports it
   * @param fingerprint see {@link Sink.Sealed}
   * @param marker what the sink showed for the slot before this command was sent
   */
  public record SubmittedVersion(
      AssetSlot slot,
      String version,
      boolean fenced,
      String storageRef,
      FileTotals files,
      Optional<Long> recordCount,
      String fingerprint,
      Optional<Sink.Marker> marker) {
    public SubmittedVersion {
      String cannot = "Cannot report " + slot + ": ";
      EnvReferences.requireNoneIn(cannot, storageRef);
      if (!fenced && (storageRef.length() > MAX_LOCATION || !SafeText.isStorable(storageRef))) {
        throw PipelineException.invalid(
            cannot + "its location must be text of at most " + MAX_LOCATION + " characters.");
      }
    }
  }

  /** Check results, which count only for the version that they name. */
  public record SubmittedResults(
      AssetSlot slot,
      String version,
      List<StoredCheckResult> checks,
      List<SchemaField> fields,
      @JsonInclude(NON_ABSENT) Optional<TextFileFormat> reading) {
    public SubmittedResults {
      checks.forEach(StoredCheckResult::requireStorable);
    }
  }
}
