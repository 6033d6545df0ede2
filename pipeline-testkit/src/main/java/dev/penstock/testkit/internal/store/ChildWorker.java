package dev.penstock.testkit.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Pipeline;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import dev.penstock.testkit.internal.harness.TestThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;

/** A job in a JVM of its own, for the test to kill, freeze or stop. */
public final class ChildWorker implements AutoCloseable {
  /** What the job does after it has staged some rows. */
  enum WorkerScript {
    HANG,
    FREEZE,
    SWALLOW_INTERRUPT,
    EXIT,
    RUN_OUT_OF_MEMORY
  }

  private static final String DEFINITION =
      """
      pipeline: orders
      owner: data-team
      outputs: [{asset: gold.orders, partition_key: day}]
      """;

  private final Process process;
  private final Path ready;
  private final Path log;

  /** Launches day 3 of the suite's pipeline, and returns once its job has staged "child". */
  ChildWorker(Path folder, StoreFixture store, WorkerScript script) throws IOException {
    ready = folder.resolve("child.ready");
    log = folder.resolve("child.log");
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            // Verifying bytecode is much of a start, and is not what these cases test.
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-Duser.timezone=Pacific/Kiritimati",
            // A JVM that is killed leaves its temporary files behind.
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            System.getProperty("java.class.path"),
            ChildWorker.class.getName(),
            script.name(),
            ready.toString(),
            "--pipeline.definition=" + Files.writeString(folder.resolve("orders.yaml"), DEFINITION),
            "--pipeline.home=" + folder.resolve("home"),
            "--pipeline.date=2026-07-03");
    builder.environment().keySet().removeIf(name -> name.startsWith("PIPELINE_"));
    builder.environment().putAll(store.variables());
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    TestThreads.await("the child has staged", () -> Files.exists(ready) || !process.isAlive());
    assertThat(ready).as("%s", output()).exists();
  }

  public static void main(String[] args) {
    Path ready = Path.of(args[1]);
    Pipeline.main(
        args,
        run -> {
          StoreTestBase.writes("child").run(run);
          run.progress("rows", 40);
          act(WorkerScript.valueOf(args[0]), ready);
        });
  }

  private static void act(WorkerScript script, Path ready)
      throws IOException, InterruptedException {
    if (script == WorkerScript.FREEZE) {
      // It freezes itself, so that it does so between two calls to the store.
      String self = Long.toString(ProcessHandle.current().pid());
      new ProcessBuilder("sh", "-c", "kill -STOP \"$0\" && : >\"$1\"", self, ready.toString())
          .start()
          .waitFor();
      // The signal takes a moment to reach every thread.
      TestThreads.await("it is woken", () -> Files.exists(ready.resolveSibling("child.woken")));
      return;
    }
    Files.createFile(ready);
    if (script == WorkerScript.EXIT) {
      System.exit(0);
    }
    if (script == WorkerScript.RUN_OUT_OF_MEMORY) {
      Executors.newSingleThreadExecutor().execute(() -> {});
      throw new OutOfMemoryError("Java heap space");
    }
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      if (script != WorkerScript.SWALLOW_INTERRUPT) {
        throw e;
      }
    }
  }

  long pid() {
    return process.pid();
  }

  void signal(String name) throws IOException, InterruptedException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
    assertThat(kill.waitFor()).as("the status of kill").isZero();
  }

  void wake() throws IOException, InterruptedException {
    Files.createFile(ready.resolveSibling("child.woken"));
    signal("CONT");
  }

  int awaitExit() throws InterruptedException {
    return process.waitFor();
  }

  String output() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
