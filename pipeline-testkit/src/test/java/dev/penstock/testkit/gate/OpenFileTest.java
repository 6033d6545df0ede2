package dev.penstock.testkit.gate;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.internal.worker.WorkerSite;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A thread that a job left behind may open a staged file after the runtime has found none open. */
@EnabledOnOs(OS.LINUX)
class OpenFileTest extends StoreTestBase {
  OpenFileTest() {
    super(SqliteFixture::new);
  }

  @Test
  void aFileOpenedForWritingJustBeforeTheSealIsNotPublished() {
    AtomicReference<Path> staged = new AtomicReference<>();

    RunResult result =
        beforeSeal(() -> closing(Files.newBufferedWriter(staged.get(), APPEND)))
            .execute(
                request(orders(), 3).build(),
                run -> {
                  Path file = run.output(ASSET).directory(day(3)).resolve("data.csv");
                  staged.set(Files.writeString(file, GOOD));
                });

    assertExit(result, ExitCode.FAILED);
    assertThat(result.summary())
        .contains("Cannot seal gold.orders: 'data.csv' is still open for writing");
    assertThat(visible(ASSET, 3)).isEmpty();
  }

  /** Returns a runtime that calls the action just before the real sink seals a local folder. */
  private PipelineRuntime beforeSeal(Callable<?> action) {
    WorkerPlugins plugins =
        WorkerPlugins.find(List.of(), new NamedConnections(Map.of(), variables));
    String name = BuiltInSinks.directory().name();
    Sink real = plugins.sinks().get(name);
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("seal")) {
            action.call();
          }
          try {
            return method.invoke(real, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    Sink watched =
        (Sink)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {VersionedSink.class}, handler);
    return new DefaultPipelineRuntime(
        RuntimeStore.of(store),
        new WorkerSite(
            folder.resolve("home"), variables, WorkerSettings.fromEnvironment(variables).worker()),
        new WorkerPlugins(
            Map.of(name, watched), plugins.checks(), List.of(), plugins.connections()),
        new SimpleMeterRegistry());
  }
}
