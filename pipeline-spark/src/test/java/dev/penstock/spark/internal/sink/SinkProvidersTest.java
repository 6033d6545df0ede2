package dev.penstock.spark.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.worker.WorkerSinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkProvider;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class SinkProvidersTest {
  /** Every runtime opens them, also in a job that has this jar and never starts Spark. */
  @Test
  void theSinksOpenWithoutSparkHadoopOrIceberg() throws IOException {
    URL ours = SinkJson.class.getProtectionDomain().getCodeSource().getLocation();
    ClassLoader others =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.matches("(org\\.apache|scala|dev\\.penstock\\.spark)\\..*")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    SinkEnvironment environment =
        new WorkerSinkEnvironment(new NamedConnections(Map.of(), Map.of()));

    try (URLClassLoader loader = new URLClassLoader(new URL[] {ours}, others)) {
      assertThat(ServiceLoader.load(SinkProvider.class, loader))
          .map(provider -> provider.open(environment).getClass().getSimpleName())
          .contains("HadoopSink", "IcebergSink");
    }
  }
}
