package dev.penstock.testkit.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.testkit.internal.harness.TestThreads;
import dev.penstock.testkit.internal.rows.FileTrees;
import dev.penstock.testkit.internal.stream.CrashStage;
import dev.penstock.testkit.internal.stream.StreamWorker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.Stream;

/** A stream's job in a JVM of its own, which sends itself SIGKILL or SIGSTOP at a stage. */
final class StreamProcess implements StreamCrashScenario.DoomedJob {
  private final Process process;
  private final Path struck;
  private final Path log;

  StreamProcess(
      Path definition,
      Map<String, String> variables,
      Instant now,
      StreamCrashCase.StreamFault fault)
      throws IOException {
    Path folder = Files.createTempDirectory(definition.getParent(), "child");
    struck = folder.resolve("struck");
    log = folder.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            System.getProperty("java.class.path"),
            StreamProcess.class.getName(),
            definition.toString(),
            now.toString(),
            fault.stage().name(),
            Integer.toString(fault.steps()),
            fault.freezes() ? "STOP" : "KILL",
            struck.toString());
    builder.environment().keySet().removeIf(name -> name.startsWith("PIPELINE_"));
    builder.environment().putAll(variables);
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  public static void main(String[] args) throws IOException {
    String url = System.getenv("PIPELINE_STORE");
    JdbcControlPlane.Builder store = JdbcControlPlane.builder(url);
    if (url.startsWith("jdbc:sqlite:")) {
      store.clock(Clock.fixed(Instant.parse(args[1]), ZoneOffset.UTC));
    }
    StreamWorker worker =
        StreamCrashScenario.worker(
            store.open(), System.getenv(), Definition.load(Path.of(args[0])));
    worker.freezeAt(
        CrashStage.valueOf(args[2]),
        Integer.parseInt(args[3]),
        () -> {
          shell(
              "kill -$0 $1 && : >\"$2\"",
              args[4],
              Long.toString(ProcessHandle.current().pid()),
              args[5]);
          // The signal takes a moment to reach every thread.
          TestThreads.await("it is woken", () -> Files.exists(Path.of(args[5] + ".woken")));
          worker.wake();
        });
    worker.start();
    for (long known = -1; !worker.hasEnded(); ) {
      long before = known;
      TestThreads.await(
          "it has moved on", () -> worker.hasEnded() || worker.position().total() != before);
      known = worker.position().total();
      Files.writeString(Path.of(args[5] + ".position"), Long.toString(known));
    }
    System.exit(worker.result().exitCode().value());
  }

  @Override
  public boolean isStruck() {
    return Files.exists(struck);
  }

  @Override
  public boolean hasRead(long records) {
    Path position = Path.of(struck + ".position");
    return Files.exists(position) && FileTrees.text(position).equals(Long.toString(records));
  }

  @Override
  public void assertRunning() {
    if (!process.isAlive() && process.exitValue() != 128 + 9) {
      throw new AssertionError("The job ended by itself:\n" + FileTrees.text(log));
    }
  }

  @Override
  public void kill() {
    assertThat(process.onExit().join().exitValue())
        .as("the status after SIGKILL")
        .isEqualTo(128 + 9);
  }

  @Override
  public void wake() {
    shell(": >\"$0.woken\" && kill -CONT $1", struck.toString(), Long.toString(process.pid()));
  }

  @Override
  public int awaitExit() {
    TestThreads.await("the stale process has ended", () -> !process.isAlive());
    return process.exitValue();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static void shell(String script, String... arguments) {
    try {
      Process shell =
          new ProcessBuilder(
                  Stream.concat(Stream.of("sh", "-c", script), Stream.of(arguments)).toList())
              .start();
      assertThat(shell.onExit().join().exitValue()).isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
