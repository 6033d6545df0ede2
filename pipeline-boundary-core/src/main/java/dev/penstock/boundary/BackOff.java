package dev.penstock.boundary;

import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** How often a call is tried, and how long it pauses in between. */
final class BackOff {
  private final Retry retry;
  private final Duration first;

  BackOff(String name, int maxTries, Duration first, Duration longest) {
    IntervalFunction doubling = IntervalFunction.ofExponentialBackoff(first, 2, longest);
    // Jitter comes after the cap, or callers that have reached the cap would move in step.
    IntervalFunction jittered = tries -> jitter(doubling.apply(tries));
    this.retry =
        Retry.of(
            name, RetryConfig.custom().maxAttempts(maxTries).intervalFunction(jittered).build());
    this.first = first;
  }

  Duration first() {
    return first;
  }

  /** For one call: gives the pause after each failed try, or empty when no try is left. */
  Function<Throwable, Optional<Duration>> start() {
    // Resilience4j's blocking context would sleep by itself, and would not wake when the run is
    // stopped.
    Retry.AsyncContext<Object> context = retry.asyncContext();
    return thrown -> {
      // Resilience4j unwraps these two types, and fails on one that has no cause.
      boolean wrapper =
          thrown instanceof ExecutionException || thrown instanceof CompletionException;
      long millis = context.onError(wrapper ? new Exception(thrown) : thrown);
      return millis < 0 ? Optional.empty() : Optional.of(Duration.ofMillis(millis));
    };
  }

  private static long jitter(long millis) {
    return millis - ThreadLocalRandom.current().nextLong(millis / 2 + 1);
  }
}
