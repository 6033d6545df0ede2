package dev.penstock.testkit.internal.harness;

import dev.penstock.testkit.internal.sandbox.PolledWait;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;

/** Races calls and waits for conditions, so that no test sleeps for a guessed time. */
public final class TestThreads {
  private TestThreads() {}

  public static void await(String what, BooleanSupplier condition) {
    PolledWait.until(what, condition);
  }

  /** Runs the calls at the same moment, each on a thread of its own. */
  public static <T> List<T> together(int count, IntFunction<T> call) throws Exception {
    CyclicBarrier start = new CyclicBarrier(count);
    List<Callable<T>> calls = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int index = i;
      calls.add(
          () -> {
            start.await();
            return call.apply(index);
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> result : threads.invokeAll(calls)) {
        results.add(result.get());
      }
      return results;
    } finally {
      threads.shutdownNow();
    }
  }
}
