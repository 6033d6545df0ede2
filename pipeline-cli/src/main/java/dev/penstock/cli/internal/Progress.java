package dev.penstock.cli.internal;

import dev.penstock.runtime.internal.text.Plain;
import java.time.Duration;
import java.util.function.LongConsumer;

/**
 * Says on standard error how far a long read has come: in place on a terminal, else line by line.
 */
final class Progress implements LongConsumer, AutoCloseable {
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  private final boolean terminal = System.console() != null;

  private final long pause = Duration.ofSeconds(terminal ? 1 : 5).toNanos();
  private long last = System.nanoTime();
  private int width;

  @Override
  public void accept(long rows) {
    if (System.nanoTime() - last >= pause) {
      last = System.nanoTime();
      String line = "Read " + Plain.count(rows, "row") + " so far.";
      close();
      System.err.print(terminal ? line : line + System.lineSeparator());
      width = terminal ? line.length() : 0;
    }
  }

  @Override
  public void close() {
    if (width > 0) {
      System.err.print("\r" + " ".repeat(width) + "\r");
      width = 0;
    }
  }
}
