package dev.penstock.runtime.store;

import dev.penstock.runtime.PipelineRuntime;
import java.util.List;
import java.util.Optional;

/** The approvals in a store. {@link PipelineRuntime#approve} and {@code reject} decide them. */
public interface Approvals {
  /**
   * The approvals that wait, newest first, except those of blocked runs that were launched again;
   * {@code limit} is from 1 to 10,000.
   */
  List<Approval> pending(int limit);

  /** As {@link #pending}, in any state. */
  List<Approval> list(int limit);

  /**
   * Finds an approval by its id, or the latest one of a run, backfill or pipeline by that one's id.
   */
  Optional<Approval> find(String id);
}
