package dev.penstock.testkit;

import dev.penstock.testkit.internal.store.AdoptCases;
import dev.penstock.testkit.internal.store.SinkCases;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;

/**
 * What a sink must do, as JUnit tests. Extend it to try Penstock's sinks on a file system, database
 * or catalog of your own. Later versions may add cases.
 */
public abstract class SinkContract {
  protected SinkContract() {}

  /**
   * Makes a new, empty store.
   *
   * @param folder empty, and deleted after the test
   */
  protected abstract StoreFixture newStore(Path folder);

  /**
   * Makes a new, empty place to publish to.
   *
   * @param folder deleted after the test
   */
  protected abstract SinkFixture newSink(Path folder);

  @Nested
  class Publishing extends SinkCases {
    Publishing() {
      super(SinkContract.this::newStore, SinkContract.this::newSink);
    }
  }

  @Nested
  class Adopting extends AdoptCases {
    Adopting() {
      super(SinkContract.this::newStore, SinkContract.this::newSink);
    }
  }
}
