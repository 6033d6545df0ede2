package dev.penstock.runtime.store;

import dev.penstock.runtime.PipelineException;
import java.util.List;

/** The effect ledger. A run shares its effects with the runs that retry it, but not a reprocess. */
public interface Effects {
  /** The effects of unknown outcome, oldest first; {@code limit} is from 1 to 10,000. */
  List<Effect> unknown(int limit);

  /**
   * All effects in a run's ledger, oldest first.
   *
   * @throws PipelineException if the run is unknown
   */
  List<Effect> list(String runId, int limit);

  /**
   * Records what became of an effect of unknown outcome. If it did not land, the next launch
   * carries it out. Safe to repeat.
   *
   * @throws PipelineException if there is no such effect, or its outcome is known to be otherwise
   */
  Effect settle(String runId, String name, boolean landed, String reason);
}
