package dev.penstock.testkit.internal.harness;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import java.util.concurrent.CompletableFuture;

/** A launch whose job waits, ignoring interrupts, until the test lets it continue. */
public final class PausedLaunch implements AutoCloseable {
  private final CompletableFuture<Run> waiting = new CompletableFuture<>();
  private final CompletableFuture<Job> rest = new CompletableFuture<>();
  private final CompletableFuture<RunResult> result;

  public PausedLaunch(PipelineRuntime runtime, RunRequest request, Job first) {
    Job job =
        run -> {
          first.run(run);
          waiting.complete(run);
          rest.join().run(run);
        };
    result =
        CompletableFuture.supplyAsync(
            () -> runtime.execute(request, job), work -> new Thread(work, "paused-job").start());
    CompletableFuture.anyOf(waiting, result).join();
    if (!waiting.isDone()) {
      throw new AssertionError("The job did not get to its pause: " + result.join().summary());
    }
  }

  public Run run() {
    return waiting.join();
  }

  public String runId() {
    return run().context().runId();
  }

  public RunResult finish() {
    return finishWith(run -> {});
  }

  public RunResult finishWith(Job last) {
    rest.complete(last);
    return result.join();
  }

  @Override
  public void close() {
    if (!rest.isDone()) {
      finish();
    }
  }
}
