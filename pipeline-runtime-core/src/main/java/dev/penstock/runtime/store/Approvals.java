package dev.penstock.runtime.store;

import dev.penstock.runtime.PipelineRuntime;
import java.util.List;
import java.util.Optional;

/** The approvals in a store. {@link PipelineRuntime#approve} and its twin decide them. */
public interface Approvals {
  /**
   * Those that wait, newest first, except of blocked runs that were launched again; {@code limit}
   * is from 1 to 10,000.
   */
  List<Approval> pending(int limit);

  /** As {@link #pending}, in any state. */
  List<Approval> list(int limit);

  /** By its own id; or the latest of a run, a backfill or a pipeline, by that one's. */
  Optional<Approval> find(String id);
}
