package dev.penstock.testkit.internal.stream;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.testkit.internal.rows.FileTrees;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The broker that the tests of this JVM share. It runs in a JVM of its own, which ends with this
 * one, since a broker's threads would keep the tests' JVM from exiting.
 */
final class ChildBroker {
  private static final String BROKER = "dev.penstock.broker.EmbeddedKafka";

  /** The system property that gives the broker jars of its own, where the job's would clash. */
  private static final String CLASSPATH = "penstock.broker.classpath";

  private static @Nullable String address;

  private ChildBroker() {}

  static synchronized String address() {
    if (address == null) {
      try {
        address = start();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return address;
  }

  private static String start() throws IOException {
    String ownJars = System.getProperty(CLASSPATH);
    if (ownJars == null
        && ChildBroker.class.getResource("/" + BROKER.replace('.', '/') + ".class") == null) {
      throw PipelineException.invalid(
          "Cannot start Kafka for the test: there is no broker on the classpath. Add dev.penstock:pipeline-kafka-broker in test scope, name its jars in the system property %s, or call useKafka."
              .formatted(CLASSPATH));
    }
    Path folder = Files.createTempDirectory("penstock-kafka-");
    Path log = folder.resolve("broker.log");
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            BROKER,
            folder.resolve("data").toString(),
            "0");
    builder
        .environment()
        .put("CLASSPATH", ownJars == null ? System.getProperty("java.class.path") : ownJars);
    Process broker = builder.redirectError(log.toFile()).start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  broker.destroyForcibly().onExit().join();
                  FileTrees.delete(folder);
                }));
    // The tests' logging may print to the same stream, so the rest of it is drained.
    BufferedReader printed = broker.inputReader(StandardCharsets.UTF_8);
    Optional<String> found =
        printed.lines().filter(line -> line.matches("127\\.0\\.0\\.1:\\d+")).findFirst();
    DaemonThreads.start("test-broker", () -> drain(printed));
    return found.orElseThrow(
        () ->
            new IllegalStateException("Cannot start Kafka for the test:\n" + FileTrees.text(log)));
  }

  private static void drain(BufferedReader printed) {
    try {
      printed.transferTo(Writer.nullWriter());
    } catch (IOException e) {
      // The broker has ended.
    }
  }
}
