package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import java.util.Optional;

/** What a run was opened with and what it read. None of it changes after the run's first claim. */
public record RunProvenance(
    String namespace,
    PipelineSpec definition,
    List<AssetLayout> layouts,
    List<InputSource> sources) {
  /**
   * A pinned input.
   *
   * @param dataset the name under which its latest pinned partition was written
   * @param rows of all the pinned partitions, if each was counted
   */
  public record InputSource(
      String asset, DatasetName dataset, Optional<Long> rows, List<SchemaField> fields) {}
}
