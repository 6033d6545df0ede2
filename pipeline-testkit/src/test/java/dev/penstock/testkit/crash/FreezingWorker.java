package dev.penstock.testkit.crash;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSite;
import dev.penstock.runtime.spi.sink.Sink;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;

/**
 * A real worker, in a JVM of its own, that freezes itself at a named step. The steps are its calls
 * to the store and the sink, the commits within them, and the middle of its job.
 */
final class FreezingWorker {
  /** The worker is in the same state before these as before the next call. */
  private static final Set<String> NO_STEP =
      Set.of(
          "checkSetup",
          "isReachable",
          "inspect",
          "renew",
          "pointer",
          "knows",
          "markers",
          "standings",
          "stagedVersions",
          "subscribe",
          "copyId",
          "owner",
          "markedPartitions",
          "pointers",
          "layout",
          "checkpoint",
          "outOfOrder",
          "findConflicts",
          "rolledBackSlots");

  private final String target;
  private final Path folder;
  private final List<String> trace = new ArrayList<>();
  private final Thread main = Thread.currentThread();
  private final boolean onSqlite;
  private final Object heartbeats = new Object();
  private String current = "";

  private FreezingWorker(String target, Path folder, boolean onSqlite) {
    this.target = target;
    this.folder = folder;
    this.onSqlite = onSqlite;
  }

  /**
   * Takes a kind of workload, a folder, a step and a class of {@link CrashTables}; a step that
   * never comes makes it list them all.
   */
  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    CrashTables tables =
        Class.forName(args[3]).asSubclass(CrashTables.class).getConstructor().newInstance();
    CrashWorkload workload = new CrashWorkload(CrashWorkload.Kind.valueOf(args[0]), tables);
    Path folder = Path.of(args[1]);
    String url = System.getenv("PIPELINE_STORE");
    FreezingWorker victim = new FreezingWorker(args[2], folder, url.startsWith("jdbc:sqlite"));
    tables.watchCommits(() -> victim.step("inside " + victim.current));
    RunResult result =
        victim
            .runtime(url)
            .execute(
                workload.request(folder, "victim"),
                workload.job(folder, "victim", () -> victim.step("in the job")));
    Files.write(folder.resolve("steps"), victim.trace);
    System.out.println(result.summary());
    System.exit(result.exitCode().value());
  }

  private PipelineRuntime runtime(String url) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("PIPELINE_CONNECTION_STORE", url);
    NamedConnections real = new NamedConnections(Map.of(), environment);
    NamedConnections watched =
        new NamedConnections(
            real.has("warehouse")
                ? Map.of("warehouse", watchCommits(real.get("warehouse")))
                : Map.of(),
            Map.of());
    RuntimeStore store =
        RuntimeStore.of(
            (onSqlite
                    ? JdbcControlPlane.builder(url)
                    : JdbcControlPlane.builder(watchCommits(real.get("store"))))
                .open());
    WorkerPlugins plugins = WorkerPlugins.find(List.of(), watched);
    Map<String, Sink> sinks = new HashMap<>(plugins.sinks());
    sinks.replaceAll(
        (name, sink) ->
            (Sink)
                Proxy.newProxyInstance(
                    FreezingWorker.class.getClassLoader(),
                    sink.getClass().getInterfaces(),
                    (self, method, arguments) -> watcher(sink).handle(method, arguments)));
    RuntimeStore parts =
        proxy(
            RuntimeStore.class,
            (method, arguments) -> {
              Object part = call(store, method, arguments);
              return part instanceof AttemptStore || part instanceof PublicationStore
                  ? watch(method.getReturnType(), part)
                  : part;
            });
    WorkerSite site =
        new WorkerSite(
            folder.resolve("home"),
            Map.of(),
            new WorkerIdentity(
                "victim", Optional.empty(), Optional.empty(), Optional.empty(), "default"));
    return new DefaultPipelineRuntime(
        parts,
        site,
        new WorkerPlugins(sinks, plugins.checks(), List.of(), watched),
        new SimpleMeterRegistry());
  }

  private <T> T watch(Class<T> type, Object real) {
    return proxy(type, watcher(real));
  }

  private Handler watcher(Object real) {
    return (method, arguments) -> {
      if (!Thread.currentThread().equals(main)) {
        synchronized (onSqlite ? heartbeats : new Object()) {
          return call(real, method, arguments);
        }
      }
      if (!NO_STEP.contains(method.getName())) {
        step("before " + method.getName());
      }
      current = method.getName();
      try {
        return call(real, method, arguments);
      } finally {
        current = "";
      }
    };
  }

  private DataSource watchCommits(DataSource real) {
    Set<String> changing =
        Set.of(
            "launch",
            "setOwner",
            "stage",
            "seal",
            "decide",
            "apply",
            "confirm",
            "shown",
            "discard");
    return proxy(
        DataSource.class,
        (open, none) -> {
          Object connection = call(real, open, none);
          return proxy(
              Connection.class,
              (method, arguments) -> {
                if (method.getName().equals("commit")
                    && Thread.currentThread().equals(main)
                    && changing.contains(current)) {
                  step("inside " + current);
                }
                return call(connection, method, arguments);
              });
        });
  }

  private void step(String name) {
    long earlier = trace.stream().filter(seen -> seen.startsWith(name + " #")).count();
    trace.add(name + " #" + (earlier + 1));
    if (!trace.get(trace.size() - 1).equals(target)) {
      return;
    }
    // SQLite cannot cut off a frozen writer, so there it does not freeze inside a heartbeat.
    synchronized (heartbeats) {
      try {
        String self = Long.toString(ProcessHandle.current().pid());
        new ProcessBuilder(
                "sh",
                "-c",
                "kill -STOP \"$0\" && : >\"$1\"",
                self,
                folder.resolve("frozen").toString())
            .start()
            .waitFor();
        // The signal takes a moment to reach every thread.
        while (!Files.exists(folder.resolve("woken"))) {
          Thread.sleep(10);
        }
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private interface Handler {
    Object handle(Method method, Object[] arguments) throws Throwable;
  }

  private static <T> T proxy(Class<T> type, Handler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            FreezingWorker.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> handler.handle(method, arguments)));
  }

  private static Object call(Object real, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
