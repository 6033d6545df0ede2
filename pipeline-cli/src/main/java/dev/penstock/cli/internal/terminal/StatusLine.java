package dev.penstock.cli.internal.terminal;

import java.time.Duration;
import java.util.function.Supplier;

/** A progress line on standard error. It is redrawn on a terminal, and appended elsewhere. */
public final class StatusLine implements AutoCloseable {
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  private final boolean terminal = System.console() != null;

  private final long pause = Duration.ofSeconds(terminal ? 1 : 5).toNanos();
  private long last = System.nanoTime();
  private int width;

  /** Asks for the text only when it is time to show it. */
  public void show(Supplier<String> text) {
    if (System.nanoTime() - last >= pause) {
      last = System.nanoTime();
      String line = text.get();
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
