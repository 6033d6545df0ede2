package dev.penstock.boundary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A call that throws the given exceptions in turn, and then succeeds. */
final class Script implements Callable<String> {
  private final List<Exception> failures;
  private final AtomicInteger calls = new AtomicInteger();

  Script(Exception... failures) {
    this.failures = List.of(failures);
  }

  static Script of(FailureClass... classes) {
    return new Script(
        Stream.of(classes).map(each -> new JobFailure(each, "No.")).toArray(Exception[]::new));
  }

  static BoundaryFailure failureOf(Boundary.Action call) {
    Throwable thrown = catchThrowable(call::run);
    assertThat(thrown).isInstanceOf(BoundaryFailure.class);
    return (BoundaryFailure) thrown;
  }

  int calls() {
    return calls.get();
  }

  @Override
  public String call() throws Exception {
    int call = calls.getAndIncrement();
    if (call < failures.size()) {
      throw failures.get(call);
    }
    return "done";
  }
}
