package dev.penstock.boundary;

import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import java.util.Optional;

/** The data that a boundary's calls are about, which becomes part of their run's lineage. */
final class LineageSubject {
  private final String boundary;
  private final Optional<DatasetName> stated;
  private final boolean recorded;
  private final DatasetAccess read;
  private final DatasetAccess written;

  private LineageSubject(String boundary, Optional<DatasetName> stated, boolean recorded) {
    this.boundary = boundary;
    this.stated = stated;
    this.recorded = recorded;
    DatasetName dataset = stated.orElse(new DatasetName(DatasetName.OURS, boundary));
    read = new DatasetAccess(dataset, boundary, false);
    written = new DatasetAccess(dataset, boundary, true);
  }

  /** A subject that has only the boundary's name, unless an adapter finds a better one. */
  static LineageSubject unstated(String boundary) {
    return new LineageSubject(boundary, Optional.empty(), true);
  }

  LineageSubject stated(DatasetName dataset) {
    return new LineageSubject(boundary, Optional.of(dataset), true);
  }

  /**
   * A subject that lineage leaves out. It is for calls to a run's own staging, which its outputs
   * already stand for.
   */
  LineageSubject unrecorded() {
    return new LineageSubject(boundary, stated, false);
  }

  void note(RunServices run, BoundaryCall.CallKind kind) {
    if (recorded) {
      run.touched(kind == BoundaryCall.CallKind.READ ? read : written);
    }
  }

  void note(RunServices run, BoundaryCall.CallKind kind, DatasetName found) {
    if (recorded) {
      run.touched(
          new DatasetAccess(stated.orElse(found), boundary, kind != BoundaryCall.CallKind.READ));
    }
  }
}
