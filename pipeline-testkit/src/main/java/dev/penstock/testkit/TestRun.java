package dev.penstock.testkit;

import dev.penstock.runtime.RunResult;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import io.micrometer.core.instrument.MeterRegistry;
import org.assertj.core.api.AssertProvider;

/** How a launch ended. AssertJ's own {@code assertThat(run)} gives a {@link RunAssert}. */
public final class TestRun implements AssertProvider<RunAssert> {
  private final ObservedLaunch launched;

  TestRun(ObservedLaunch launched) {
    this.launched = launched;
  }

  public RunResult result() {
    return launched.result();
  }

  /** The meters of this launch alone. */
  public MeterRegistry meterRegistry() {
    return launched.meters();
  }

  @Override
  public RunAssert assertThat() {
    return new RunAssert(this);
  }

  @Override
  public String toString() {
    return launched.describeEnding().strip();
  }

  ObservedLaunch launched() {
    return launched;
  }
}
