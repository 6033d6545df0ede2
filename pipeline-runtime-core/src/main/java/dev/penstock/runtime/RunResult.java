package dev.penstock.runtime;

import dev.penstock.runtime.store.RunRecord;
import java.util.Optional;

/** How one launch ended. */
public interface RunResult {
  /** What the caller does next, and what {@link Pipeline#main} exits with. */
  ExitCode exitCode();

  /** The run as the store had it when the launch ended. */
  RunRecord run();

  /** Whether this launch called the job. It does not for a run that is done, owned or waiting. */
  boolean wasExecuted();

  /** A few lines for people: what was covered, failed checks, the outputs, and what to do next. */
  String summary();

  /** What the job threw. Unlike the stored failure it is not redacted. */
  Optional<Throwable> cause();
}
