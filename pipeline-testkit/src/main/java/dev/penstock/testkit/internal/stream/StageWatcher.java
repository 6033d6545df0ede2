package dev.penstock.testkit.internal.stream;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.testkit.internal.sandbox.WorkerDeath;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a job's store, producers and database connections, and tells from their calls which stage
 * the job has reached. Steps that read no record have no stages.
 */
final class StageWatcher {
  private static final Pattern WRITE =
      Pattern.compile("(INSERT INTO|MERGE INTO|DELETE FROM) (?!\\S*pipeline_)");

  /** One call to a wrapped object. */
  private interface WatchedCall {
    @Nullable Object make() throws Exception;
  }

  private interface CallWatcher {
    @Nullable Object around(Method method, Object[] arguments, WatchedCall call) throws Exception;
  }

  private final WorkerFreezer freezer;
  private volatile boolean fencing;
  private volatile boolean decided;
  private volatile boolean idle;
  private volatile boolean written;
  private volatile StreamPosition position = StreamPosition.NONE;

  StageWatcher(WorkerFreezer freezer) {
    this.freezer = freezer;
  }

  /** The confirmed position, as the store last gave it to this job. */
  StreamPosition position() {
    return position;
  }

  RuntimeStore store(RuntimeStore real) {
    return wrap(
        RuntimeStore.class,
        real,
        (method, arguments, call) -> {
          Class<?> part = method.getReturnType();
          Object result = call.make();
          return result != null
                  && part.isInterface()
                  && part.getPackageName().equals(RuntimeStore.class.getPackageName())
              ? wrap(part, result, this::onStore)
              : result;
        });
  }

  <T> T producer(Class<T> type, T real) {
    return wrap(
        type,
        real,
        (method, arguments, call) -> {
          if (isAbandoned(method)) {
            return null;
          }
          freezer.pass();
          switch (method.getName()) {
            case "initTransactions" -> {
              call.make();
              freezer.reach(CrashStage.DURING_FENCE);
              return null;
            }
            case "commitTransaction" -> {
              return commit(call, ((Producer<?, ?>) real)::flush);
            }
            case "send" -> {
              afterFirstWrite(((Producer<?, ?>) real)::flush);
              written = true;
            }
            default -> {}
          }
          return call.make();
        });
  }

  /** Hands each real connection to the consumer, and a watched one to the job. */
  DataSource database(DataSource real, Consumer<Connection> opened) {
    return wrap(
        DataSource.class,
        real,
        (method, arguments, call) -> {
          freezer.pass();
          Object result = call.make();
          if (result instanceof Connection connection) {
            opened.accept(connection);
            return connection(connection);
          }
          return result;
        });
  }

  private Connection connection(Connection real) {
    return wrap(
        Connection.class,
        real,
        (method, arguments, call) -> {
          if (isAbandoned(method)) {
            return null;
          }
          freezer.pass();
          if (method.getName().equals("commit")) {
            if (fencing) {
              freezer.reach(CrashStage.DURING_FENCE);
            }
            return commit(call, () -> {});
          }
          if (method.getName().endsWith("Statement")) {
            afterFirstWrite(() -> {});
            if (arguments.length > 0
                && arguments[0] instanceof String sql
                && WRITE.matcher(sql).find()) {
              written = true;
            }
          }
          return call.make();
        });
  }

  private @Nullable Object onStore(Method method, Object[] arguments, WatchedCall call)
      throws Exception {
    try {
      return watchStore(method, arguments, call);
    } catch (WorkerDeath e) {
      // These answers let the runtime's background threads end quietly.
      if (method.getReturnType() == AttemptStore.LeaseRenewal.class) {
        return AttemptStore.LeaseRenewal.LOST;
      }
      if (method.getName().equals("report") || method.getDeclaringClass() == EventOutbox.class) {
        throw new StoreUnavailable("The testkit has killed this worker.");
      }
      throw e;
    }
  }

  private @Nullable Object watchStore(Method method, Object[] arguments, WatchedCall call)
      throws Exception {
    String name = method.getDeclaringClass() == StreamStore.class ? method.getName() : "";
    switch (name) {
      case "settle" -> freezer.reach(CrashStage.AFTER_FENCE);
      case "decide" -> {
        idle = ((StepSubmission) arguments[1]).read() == 0;
        reachInStep(CrashStage.BEFORE_DECISION);
      }
      case "confirm" -> reachInStep(CrashStage.BEFORE_CONFIRMATION);
      default -> {}
    }
    Object result = freezer.uninterrupted(call::make);
    switch (name) {
      case "state" -> {
        fencing = true;
        endStep();
        freezer.reach(CrashStage.BEFORE_FENCE);
      }
      case "settle" -> {
        fencing = false;
        note(result);
      }
      case "decide" -> {
        decided = true;
        reachInStep(CrashStage.AFTER_DECISION);
      }
      case "confirm" -> {
        reachInStep(CrashStage.AFTER_CONFIRMATION);
        if (!idle) {
          freezer.stepEnded();
        }
        note(result);
        endStep();
      }
      default -> {}
    }
    return result;
  }

  /** The first write is delivered before the job stops, so that the sink has something to undo. */
  private void afterFirstWrite(Runnable deliver) {
    if (decided && !idle && written && freezer.isArmedAt(CrashStage.BETWEEN_WRITES)) {
      deliver.run();
      freezer.reach(CrashStage.BETWEEN_WRITES);
    }
  }

  private @Nullable Object commit(WatchedCall call, Runnable deliver) throws Exception {
    if (!decided || idle) {
      return call.make();
    }
    if (freezer.isArmedAt(CrashStage.BEFORE_COMMIT)) {
      deliver.run();
      freezer.reach(CrashStage.BEFORE_COMMIT);
    }
    if (freezer.isArmedAt(CrashStage.DURING_COMMIT)) {
      // The commit goes on by itself, and races with the job's end and with its successor's fence.
      FutureTask<@Nullable Object> commit = new FutureTask<>(call::make);
      DaemonThreads.make("test-commit", commit).start();
      freezer.reach(CrashStage.DURING_COMMIT);
      try {
        return commit.get();
      } catch (ExecutionException e) {
        throw unwrap(e);
      }
    }
    call.make();
    freezer.reach(CrashStage.AFTER_COMMIT);
    return null;
  }

  /** A dead process closes nothing, and closing a client would end its transaction. */
  private boolean isAbandoned(Method method) {
    return method.getName().matches("close|abort") && freezer.isDead();
  }

  private void reachInStep(CrashStage stage) {
    if (!idle) {
      freezer.reach(stage);
    }
  }

  private void note(@Nullable Object reply) {
    if (reply instanceof StreamStore.StreamReply answer && answer.ended().isEmpty()) {
      position = answer.state().position();
    }
  }

  private void endStep() {
    decided = false;
    idle = false;
    written = false;
  }

  private static <T> T wrap(Class<T> type, Object real, CallWatcher watcher) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                watcher.around(
                    method,
                    requireNonNullElse(arguments, new Object[0]),
                    () -> {
                      try {
                        return method.invoke(real, arguments);
                      } catch (InvocationTargetException e) {
                        throw unwrap(e);
                      }
                    })));
  }

  private static Exception unwrap(Exception wrapper) {
    if (wrapper.getCause() instanceof Error error) {
      throw error;
    }
    return wrapper.getCause() instanceof Exception cause ? cause : wrapper;
  }
}
