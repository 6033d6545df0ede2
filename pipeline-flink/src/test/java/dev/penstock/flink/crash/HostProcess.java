package dev.penstock.flink.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.StoreProvider;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A child JVM that runs a {@link JobHost}. */
final class HostProcess implements AutoCloseable {
  private final Process process;
  private final PrintStream commands;
  private final Thread killer;
  private final Map<String, Map<String, String>> events = new ConcurrentHashMap<>();

  HostProcess(Path root, String store) {
    try {
      Path plugins = root.resolve("plugins");
      Files.writeString(
          Files.createDirectories(plugins.resolve("META-INF/services"))
              .resolve(StoreProvider.class.getName()),
          TrappedStores.class.getName());
      ProcessBuilder builder =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-Xms512m",
              "-Xmx2g",
              "-XX:TieredStopAtLevel=1",
              "-XX:ReservedCodeCacheSize=160m",
              "-XX:+UseSerialGC",
              "-XX:-UsePerfData",
              "-XX:+UnlockDiagnosticVMOptions",
              "-XX:-BytecodeVerificationRemote",
              "-Djava.io.tmpdir=" + Files.createTempDirectory(root, "host"),
              "-Dorg.slf4j.simpleLogger.log.org.apache=error",
              "-Dorg.slf4j.simpleLogger.log.org.apache.flink.runtime.taskmanager.Task=warn",
              "-Dorg.slf4j.simpleLogger.showDateTime=true",
              "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
              "-cp",
              System.getProperty("java.class.path") + File.pathSeparator + plugins,
              JobHost.class.getName(),
              root.toString(),
              store);
      builder.environment().keySet().removeIf(name -> name.matches("(PIPELINE|OPENLINEAGE)_.*"));
      builder.environment().putAll(OwnedTopics.variables());
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // A stopped process would not notice that its input has ended.
    killer = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(killer);
    commands = new PrintStream(process.getOutputStream(), true, UTF_8);
    follow(process.errorReader(UTF_8), System.err::println);
    follow(
        process.inputReader(UTF_8),
        line -> {
          String[] parts = line.split("\t", 3);
          eventsOf(parts[0]).put(parts[1], parts[2]);
        });
  }

  /** Also forgets the stream's events, unless it only asks for a checkpoint. */
  void send(JobHost.HostCommand command) {
    if (!command.verb().equals("checkpoint")) {
      eventsOf(command.stream()).clear();
    }
    commands.println(JsonCodec.write(command));
  }

  /** The details of the latest such event since the stream's last command. */
  Optional<String> event(String stream, String event) {
    assertThat(process.isAlive()).as("the job's JVM is alive").isTrue();
    return Optional.ofNullable(eventsOf(stream).get(event));
  }

  void kill() {
    assertThat(process.destroyForcibly().onExit().join().exitValue())
        .as("the status after SIGKILL")
        .isEqualTo(128 + 9);
    close();
  }

  void signal(String name) {
    try {
      Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
      assertThat(kill.onExit().join().exitValue()).isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(killer);
  }

  private Map<String, String> eventsOf(String stream) {
    return events.computeIfAbsent(stream, any -> new ConcurrentHashMap<>());
  }

  private static void follow(BufferedReader output, Consumer<String> each) {
    DaemonThreads.start(
        "host-output",
        () -> {
          try {
            output.lines().forEach(each);
          } catch (UncheckedIOException e) {
            // Killing a process closes its streams.
          }
        });
  }
}
