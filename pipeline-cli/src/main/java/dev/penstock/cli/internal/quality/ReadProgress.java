package dev.penstock.cli.internal.quality;

import dev.penstock.cli.internal.terminal.StatusLine;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.function.LongConsumer;

/** Shows on standard error how many rows a long read has covered. */
final class ReadProgress implements LongConsumer, AutoCloseable {
  private final StatusLine line = new StatusLine();

  @Override
  public void accept(long rows) {
    line.show(() -> "Read " + SafeText.count(rows, "row") + " so far.");
  }

  @Override
  public void close() {
    line.close();
  }
}
