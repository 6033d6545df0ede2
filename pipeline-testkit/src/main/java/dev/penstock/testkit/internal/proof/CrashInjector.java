package dev.penstock.testkit.internal.proof;

import dev.penstock.testkit.internal.sandbox.BoundaryTry;
import dev.penstock.testkit.internal.sandbox.LaunchInterceptor;
import dev.penstock.testkit.internal.sandbox.PublishStep;
import dev.penstock.testkit.internal.sandbox.WorkerDeath;
import org.jspecify.annotations.Nullable;

/** Kills the worker at one point. */
sealed interface CrashInjector extends LaunchInterceptor {
  /** Where a launch has to get to for it. */
  String place();

  /** Just before a try, or once it has been made. */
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

  /** Once the job has returned. */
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
