package dev.penstock.testkit;

import dev.penstock.runtime.RunResult;
import dev.penstock.testkit.internal.stream.ObservedStream;
import org.assertj.core.api.AssertProvider;

/**
 * What a stream made of its steps. AssertJ's own {@code assertThat(run)} gives a {@link
 * StreamAssert}.
 */
public final class TestStreamRun implements AssertProvider<StreamAssert> {
  private final ObservedStream observed;

  TestStreamRun(ObservedStream observed) {
    this.observed = observed;
  }

  public RunResult result() {
    return observed.launch().result();
  }

  @Override
  public StreamAssert assertThat() {
    return new StreamAssert(this, observed);
  }

  @Override
  public String toString() {
    return observed.launch().describeEnding().strip();
  }
}
