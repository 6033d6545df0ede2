package dev.penstock.testkit.internal.stream;

import dev.penstock.testkit.internal.sandbox.WorkerDeath;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * Holds all of a worker's calls to the store and its sink, from the moment that one of its threads
 * reaches a chosen stage. The worker can then be woken or killed. Thread-safe.
 */
final class WorkerFreezer {
  private final ReadWriteLock calls = new ReentrantReadWriteLock();
  private final Semaphore thaw = new Semaphore(0);
  private volatile @Nullable CrashStage armed;
  private volatile int stepsToPass;
  private volatile Runnable onFreeze = () -> {};
  private volatile boolean frozen;
  private volatile boolean dead;

  synchronized void arm(CrashStage stage, int steps, Runnable then) {
    onFreeze = then;
    stepsToPass = steps;
    armed = stage;
  }

  synchronized void stepEnded() {
    stepsToPass = Math.max(0, stepsToPass - 1);
  }

  boolean isArmedAt(CrashStage stage) {
    return armed == stage && stepsToPass == 0;
  }

  boolean isFrozen() {
    return frozen;
  }

  boolean isDead() {
    return dead;
  }

  /**
   * Freezes the worker if this is the chosen stage, once its other calls to the store have ended.
   */
  void reach(CrashStage stage) {
    if (isArmedAt(stage)) {
      armed = null;
      Lock all = calls.writeLock();
      all.lock();
      try {
        onFreeze.run();
        frozen = true;
        thaw.acquireUninterruptibly();
        frozen = false;
      } finally {
        all.unlock();
      }
    }
    pass();
  }

  /** Waits while the worker is frozen, and throws {@link WorkerDeath} once it is dead. */
  void pass() {
    calls.readLock().lock();
    try {
      if (dead) {
        throw new WorkerDeath();
      }
    } finally {
      calls.readLock().unlock();
    }
  }

  /** Makes a call during which the worker does not freeze, since SQLite would stay locked. */
  <T extends @Nullable Object> T uninterrupted(Callable<T> call) throws Exception {
    calls.readLock().lock();
    try {
      pass();
      return call.call();
    } finally {
      calls.readLock().unlock();
    }
  }

  void wake() {
    thaw.release();
  }

  /** Lets the worker's threads unwind, with none of their calls going through. */
  void kill() {
    dead = true;
    thaw.release();
  }
}
