package dev.penstock.runtime.internal.publish;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one staged output out of effects. A later attempt skips an effect that has landed, and
 * starts with nothing staged, so it would publish without what the effect had staged.
 *
 * <p>Asking for the output inside an effect is refused at once. A write under a name that the job
 * fetched earlier is found by comparing what is staged before and after the effect, which is only
 * done while the job has nothing else running that could have written. Thread-safe.
 */
public final class EffectGuard {
  /** Only the first effects are compared, since that takes time and the mistake shows early. */
  private static final int EFFECTS_COMPARED = 100;

  private final String asset;
  private final Supplier<OptionalLong> glance;
  private final Instant startedAt = Instant.now();
  private final Set<Thread> olderThreads = userThreads();
  private final AtomicInteger compared = new AtomicInteger();

  @SuppressWarnings(
      "ThreadLocalUsage") // A run that is launched inside an effect is not part of it.
  private final ThreadLocal<@Nullable EffectWatch> current = new InheritableThreadLocal<>();

  private @Nullable Thread firstUser;
  private boolean shared;

  EffectGuard(String asset, Supplier<OptionalLong> glance) {
    this.asset = asset;
    this.glance = glance;
  }

  /** Covers this thread, and the threads that it starts, until the watch is closed. */
  public EffectWatch watch(String effect) {
    EffectWatch watch =
        new EffectWatch(
            effect,
            isSoleUser() && compared.getAndIncrement() < EFFECTS_COMPARED && nothingElseRuns()
                ? glance.get()
                : OptionalLong.empty());
    current.set(watch);
    return watch;
  }

  /** Notes that this thread uses the output, and throws if it is inside an effect. */
  void admit() {
    EffectWatch watch = current.get();
    if (watch != null && watch.open) {
      watch.breached = true;
      throw refusal(watch.effect);
    }
    synchronized (this) {
      if (firstUser == null) {
        firstUser = Thread.currentThread();
      }
      shared |= !firstUser.equals(Thread.currentThread());
    }
  }

  private synchronized boolean isSoleUser() {
    return !shared && Thread.currentThread().equals(firstUser);
  }

  private boolean nothingElseRuns() {
    return userThreads().stream()
            .allMatch(
                thread -> olderThreads.contains(thread) || thread.equals(Thread.currentThread()))
        && ForkJoinPool.commonPool().isQuiescent()
        && ProcessHandle.current().children().noneMatch(this::mayBeTheJobs);
  }

  // The system gives a process's start only to the second.
  private boolean mayBeTheJobs(ProcessHandle child) {
    return child.info().startInstant().orElse(startedAt).isAfter(startedAt.minusSeconds(2));
  }

  private PipelineException refusal(String effect) {
    return PipelineException.invalid(
        "Cannot stage %s inside the effect %s: a later attempt would skip the effect, and publish without its data. Stage outside the effect, or through Boundary.write, since each attempt stages afresh."
            .formatted(asset, SafeText.quote(effect)));
  }

  private static Set<Thread> userThreads() {
    Thread[] threads = new Thread[2 * Thread.activeCount()];
    Thread.enumerate(threads);
    return Arrays.stream(threads)
        .filter(Objects::nonNull)
        .filter(thread -> !thread.isDaemon())
        .collect(toSet());
  }

  /** One effect, while it is being carried out. */
  public final class EffectWatch {
    private final String effect;
    private final OptionalLong before;
    private final @Nullable EffectWatch enclosing = current.get();
    private volatile boolean open = true;
    private volatile boolean breached;

    private EffectWatch(String effect, OptionalLong before) {
      this.effect = effect;
      this.before = before;
    }

    /** Throws if the effect has used the output, even where the job caught the first refusal. */
    public void requireUntouched() {
      OptionalLong after = before.isPresent() && isSoleUser() ? glance.get() : OptionalLong.empty();
      if (breached || (after.isPresent() && !after.equals(before))) {
        throw refusal(effect);
      }
    }

    /** Ends the watch. Call it on the thread that began it. */
    public void close() {
      open = false;
      if (enclosing == null) {
        current.remove();
      } else {
        current.set(enclosing);
      }
    }
  }
}
