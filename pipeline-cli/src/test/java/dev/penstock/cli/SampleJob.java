package dev.penstock.cli;

import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;

/** A job that behaves, or misbehaves, as its first argument says. */
public final class SampleJob {
  private SampleJob() {}

  public static void main(String[] args) {
    switch (args[0]) {
      case "return-early" -> {}
      case "exit-early" -> System.exit(255);
      default -> Pipeline.main(args, run -> work(run, args[0]));
    }
  }

  private static void work(Run run, String how) throws IOException, InterruptedException {
    Runtime jvm = Runtime.getRuntime();
    System.out.println("chatter");
    Files.writeString(
        run.output("out").directory().resolve("limits"),
        jvm.availableProcessors() + "\n" + (jvm.maxMemory() >> 20) + "\n");
    if (how.equals("exit")) {
      jvm.addShutdownHook(new Thread(() -> note("hook", "ran")));
      System.exit(0);
    } else if (how.equals("block")) {
      note("pid", ProcessHandle.current().pid());
      new CountDownLatch(1).await();
    }
  }

  private static void note(String file, Object line) {
    try {
      Files.writeString(Path.of(file), line + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
