package dev.penstock.testkit.internal.proof;

import dev.penstock.testkit.internal.sandbox.BoundaryTry;
import dev.penstock.testkit.internal.sandbox.LaunchInterceptor;
import dev.penstock.testkit.internal.sandbox.PublishStep;
import dev.penstock.testkit.internal.sandbox.WorkerDeath;
import org.jspecify.annotations.Nullable;

/** Kills the worker at one point. */
sealed interface CrashInjector extends LaunchInterceptor {
  /** Names the point that a launch must reach for the crash to happen. */
  String place();

  /** Kills the worker just before or just after a boundary call. */
  record AtCall(BoundaryTry call, boolean afterwards) implements CrashInjector {
    @Override
    public void before(BoundaryTry current) {
      if (!afterwards && current.number() == call.number()) {
        throw new WorkerDeath();
      }
    }

    @Override
    public void after(BoundaryTry current, @Nullable Object result) {
      failed(current);
    }

    @Override
    public void failed(BoundaryTry current) {
      if (afterwards && current.number() == call.number()) {
        throw new WorkerDeath();
      }
    }

    @Override
    public String place() {
      return call.toString();
    }

    @Override
    public String toString() {
      return "with a crash " + (afterwards ? "after" : "before") + " " + call;
    }
  }

  /** Kills the worker at a step of publishing, after the job has returned. */
  record AtStep(PublishStep step) implements CrashInjector {
    @Override
    public void at(PublishStep current) {
      if (current == step) {
        throw new WorkerDeath();
      }
    }

    @Override
    public String place() {
      return "its publication";
    }

    @Override
    public String toString() {
      return "with a crash " + step.phrase();
    }
  }
}
