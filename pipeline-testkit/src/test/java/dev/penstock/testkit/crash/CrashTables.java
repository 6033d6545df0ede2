package dev.penstock.testkit.crash;

import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Output;
import dev.penstock.testkit.SinkFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A kind of table for the crash suite. A worker makes its own, by the public constructor. */
public interface CrashTables {
  /** A new, empty place for the case that has this folder. */
  SinkFixture open(Path folder);

  /** The output for a table that the case's fixture has made. */
  Output existing(Path folder, String asset);

  void insert(Run run, String asset, List<String> rows) throws IOException;

  /** Whether a worker can check a contract there; if not, the jobs emit their own results. */
  default boolean hasEngine() {
    return true;
  }

  /** Has this JVM call back before each of the sink's commits that no connection shows. */
  default void watchCommits(Runnable before) {}
}
