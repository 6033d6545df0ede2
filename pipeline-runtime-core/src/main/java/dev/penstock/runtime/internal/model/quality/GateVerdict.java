package dev.penstock.runtime.internal.model.quality;

import static dev.penstock.internal.shaded.jackson.annotation.JsonInclude.Include.NON_ABSENT;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import dev.penstock.runtime.QualityStatus;
import java.util.List;
import java.util.Optional;

/**
 * What the gate made of one version's checks.
 *
 * @param reading empty if nothing was declared or found about text files, or the version is older
 *     than that record
 */
public record GateVerdict(
    QualityStatus status,
    List<StoredCheckResult> checks,
    Optional<String> contractDigest,
    List<SchemaField> fields,
    @JsonInclude(NON_ABSENT) Optional<TextFileFormat> reading) {
  public static final GateVerdict UNCHECKED =
      new GateVerdict(
          QualityStatus.UNCHECKED, List.of(), Optional.empty(), List.of(), Optional.empty());
}
