package dev.penstock.testkit;

import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import java.util.List;
import java.util.Map;

/**
 * A place to publish to, for one test of the {@link SinkContract}. A row is written {@code
 * day,id,note}: a date, a whole number and some text. You implement it, so it gains only default
 * methods.
 */
public interface SinkFixture extends AutoCloseable {
  /**
   * An unpartitioned output with no mode, to which the cases add what they need. The first call for
   * an asset makes whatever must exist for it.
   */
  Output output(String asset);

  /** Whether one run can publish several outputs there, atomically. */
  default boolean takesSeveralOutputs() {
    return true;
  }

  /** The variables that a worker needs to reach the place. */
  Map<String, String> variables();

  /** Stages rows, as a job would. */
  void stage(Run run, String asset, List<String> rows) throws Exception;

  /** What a reader that knows nothing of Penstock sees, in any order. */
  List<String> read(String asset);

  /** How many attempts have output there that no run has published. */
  int unpublished(String asset, ControlPlane store);

  @Override
  void close();
}
