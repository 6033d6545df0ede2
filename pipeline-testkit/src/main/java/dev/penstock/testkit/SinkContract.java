package dev.penstock.testkit;

import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.internal.sink.SinkAdoptionCases;
import dev.penstock.testkit.internal.sink.SinkFencingCases;
import dev.penstock.testkit.internal.sink.SinkIncrementCases;
import dev.penstock.testkit.internal.sink.SinkPublishCases;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;

/**
 * What a sink must do, as JUnit tests. Extend it to test a sink that you have written, or to try
 * Penstock's sinks on a file system, database or catalog of your own. The cases for a mode that the
 * sink does not take are skipped. Later versions may add cases.
 */
public abstract class SinkContract {
  protected SinkContract() {}

  /**
   * Makes a new, empty store, which by default is a SQLite file.
   *
   * @param folder empty, and deleted after the test
   */
  protected StoreFixture newStore(Path folder) {
    return new SqliteFixture(folder);
  }

  /**
   * Makes a new, empty place to publish to.
   *
   * @param folder deleted after the test
   */
  protected abstract SinkFixture newSink(Path folder);

  @Nested
  class Publishing extends SinkPublishCases {
    Publishing() {
      super(SinkContract.this::newStore, SinkContract.this::newSink);
    }
  }

  @Nested
  class Fencing extends SinkFencingCases {
    Fencing() {
      super(SinkContract.this::newStore, SinkContract.this::newSink);
    }
  }

  @Nested
  class Increments extends SinkIncrementCases {
    Increments() {
      super(SinkContract.this::newStore, SinkContract.this::newSink);
    }
  }

  @Nested
  class Adopting extends SinkAdoptionCases {
    Adopting() {
      super(SinkContract.this::newStore, SinkContract.this::newSink);
    }
  }
}
