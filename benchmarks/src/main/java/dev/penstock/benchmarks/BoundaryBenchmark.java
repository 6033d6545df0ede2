package dev.penstock.benchmarks;

import dev.penstock.boundary.Boundary;
import dev.penstock.runtime.internal.model.context.LogContext;
import io.github.resilience4j.retry.Retry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The cost of a call that succeeds at once. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(2)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@State(Scope.Thread)
public class BoundaryBenchmark {
  private long counter;
  private final Callable<Boolean> work = () -> ++counter > 0;
  private final Callable<Boolean> retried = Retry.decorateCallable(Retry.ofDefaults("bare"), work);
  private final Boundary boundary = Boundary.of("plain");

  /** A boundary in a live run, with a registry that records. */
  @State(Scope.Thread)
  @SuppressWarnings("NullAway.Init") // JMH calls the setup.
  public static class InRun {
    private OpenRun open;
    private Boundary boundary;

    @Setup
    public void start() throws IOException {
      open = new OpenRun(new SimpleMeterRegistry());
      boundary = Boundary.of("bound").in(open.run());
    }

    @TearDown
    public void end() throws IOException {
      open.close();
    }
  }

  /** The same on a thread whose MDC has the run's ids already, as the job's own thread has. */
  @State(Scope.Thread)
  public static class OnJobThread {
    @Setup
    public void putIds(InRun in) {
      LogContext.put(in.open.run().context());
    }
  }

  @Benchmark
  public Boolean direct() throws Exception {
    return work.call();
  }

  @Benchmark
  public Boolean resilience4j() throws Exception {
    return retried.call();
  }

  @Benchmark
  public Boolean outsideARun() {
    return boundary.write(work);
  }

  @Benchmark
  public Boolean inARunOnTheJobsThread(InRun in, OnJobThread ids) {
    return in.boundary.write(work);
  }

  @Benchmark
  public Boolean inARunOnAnotherThread(InRun in) {
    return in.boundary.write(work);
  }
}
