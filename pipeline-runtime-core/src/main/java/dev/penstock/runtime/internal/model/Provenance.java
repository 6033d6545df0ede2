package dev.penstock.runtime.internal.model;

import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import java.util.Optional;

/** What a run was opened with and what it read. None of it changes after the run's first claim. */
public record Provenance(
    String namespace, PipelineSpec definition, List<Layout> layouts, List<Source> sources) {
  /**
   * A pinned input.
   *
   * @param dataset the name under which its latest pinned partition was written
   * @param rows of all the pinned partitions, if each was counted
   */
  public record Source(
      String asset, DatasetName dataset, Optional<Long> rows, List<Field> fields) {}
}
