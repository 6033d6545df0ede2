package dev.penstock.spark.stream;

import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.store.ControlPlane;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Freezes a job at one stage. From then on none of its calls reaches the store, and the thread that
 * sprang the trap runs no further line, until the job is woken.
 */
final class StoreTrap {
  /** The start is the step with which a launch takes the checkpoint over. */
  enum Stage {
    FENCED("settle", true, false),
    START_DECIDED("decide", true, false),
    START_CONFIRMED("confirm", true, false),
    STAGED("decide", false, true),
    DECIDED("decide", true, true),
    COMMITTED("confirm", false, true),
    CONFIRMED("confirm", true, true),
    /** Of a step that has letters and no rows, and so is void unless it is confirmed. */
    LETTERS_SENT("confirm", false, false);

    private final String call;
    private final boolean after;
    private final boolean withRows;

    Stage(String call, boolean after, boolean withRows) {
      this.call = call;
      this.after = after;
      this.withRows = withRows;
    }
  }

  final CompletableFuture<Void> sprung = new CompletableFuture<>();
  private final CompletableFuture<Void> woken = new CompletableFuture<>();
  private final @Nullable Stage stage;
  private final Consumer<StepSubmission> submitted;
  private volatile boolean stepHasRows;
  private volatile boolean stepHasLetters;

  StoreTrap(Stage stage) {
    this(stage, step -> {});
  }

  /** With no stage, it only shows each step that the job submits. */
  StoreTrap(@Nullable Stage stage, Consumer<StepSubmission> submitted) {
    this.stage = stage;
    this.submitted = submitted;
  }

  void wake() {
    woken.complete(null);
  }

  ControlPlane around(ControlPlane store) {
    return (ControlPlane) wrap(store, RuntimeStore.class);
  }

  private Object wrap(Object target, Class<?> type) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, args) -> call(target, method, args));
  }

  private Object call(Object target, Method method, Object[] args) throws Throwable {
    if (args != null && args[args.length - 1] instanceof StepSubmission step) {
      submitted.accept(step);
      stepHasLetters = step.letters() > 0;
      stepHasRows = step.outputs().values().stream().anyMatch(output -> output.rows() > 0);
    }
    pass(method, false);
    Object result;
    try {
      result = method.invoke(target, args);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    pass(method, true);
    return result instanceof StreamStore || result instanceof AttemptStore
        ? wrap(result, method.getReturnType())
        : result;
  }

  private void pass(Method method, boolean after) {
    if (stage != null
        && method.getDeclaringClass() == StreamStore.class
        && method.getName().equals(stage.call)
        && after == stage.after
        && stepHasRows == stage.withRows
        && (stage != Stage.LETTERS_SENT || stepHasLetters)) {
      sprung.complete(null);
    }
    if (sprung.isDone()) {
      woken.join();
    }
  }
}
