package dev.penstock.runtime.internal.sink;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkCapability;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkProvider;
import dev.penstock.runtime.spi.sink.SinkType;
import dev.penstock.runtime.spi.sink.StagingKind;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Installs providers whose types are wrong. */
public class InstalledSinksTest {
  private static volatile SinkType stated;

  @TempDir Path jar;

  private record StatedType(String name, StagingKind staging, Set<SinkCapability> capabilities)
      implements SinkType {}

  /** Its sink is an {@link InPlaceSink} and no more, whatever its type says. */
  public static final class MistakenProvider implements SinkProvider {
    @Override
    public SinkType type() {
      return stated;
    }

    @Override
    public Sink open(SinkEnvironment environment) {
      return (Sink)
          Proxy.newProxyInstance(
              Sink.class.getClassLoader(),
              new Class<?>[] {InPlaceSink.class},
              (self, method, arguments) -> {
                throw new AssertionError("Opening a sink called " + method);
              });
    }
  }

  @ParameterizedTest
  @CsvSource({
    "iceberg, SPARK_TABLE, REPLACES, another sink is called iceberg too",
    "mine, SQL_TABLE, KEEPS_VERSIONS, a sink that keeps versions stages in a folder",
    "mine, SQL_TABLE, SEVERAL_TABLES, it neither keeps versions",
    "mine, SQL_TABLE, APPENDS, its capabilities say that its sink implements IncrementalSink"
  })
  void refuses(String name, StagingKind staging, SinkCapability capability, String cause)
      throws IOException {
    stated = new StatedType(name, staging, Set.of(capability));
    Files.writeString(
        Files.createDirectories(jar.resolve("META-INF/services"))
            .resolve(SinkProvider.class.getName()),
        MistakenProvider.class.getName());
    ClassLoader before = Thread.currentThread().getContextClassLoader();

    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, before)) {
      Thread.currentThread().setContextClassLoader(loader);
      assertThatThrownBy(
              () -> WorkerPlugins.find(List.of(), new NamedConnections(Map.of(), Map.of())))
          .hasMessageStartingWith(
              "Cannot install " + MistakenProvider.class.getName() + ": " + cause);
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
