package dev.penstock.cli.internal.backfill;

import dev.penstock.cli.internal.terminal.StatusLine;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Backfill;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;

/** Shows a backfill's progress on standard error. Each call of {@link #run} may redraw it. */
final class BackfillProgressBar implements Runnable, AutoCloseable {
  private static final int WIDTH = 30;

  private final Supplier<StoredBackfill> backfill;
  private final StatusLine line = new StatusLine();
  private final long startedAt = System.nanoTime();
  private final int endedBefore;

  BackfillProgressBar(Supplier<StoredBackfill> backfill) {
    this.backfill = backfill;
    endedBefore = backfill.get().ended();
  }

  @Override
  public void run() {
    line.show(() -> text(backfill.get()));
  }

  @Override
  public void close() {
    line.close();
  }

  private String text(StoredBackfill now) {
    int filled = (int) ((long) WIDTH * now.ended() / now.total());
    int done = now.ended() - endedBefore;
    String left = "";
    if (done > 0) {
      Duration each = Duration.ofNanos(System.nanoTime() - startedAt).dividedBy(done);
      Duration rest = each.multipliedBy(now.total() - now.ended()).truncatedTo(ChronoUnit.SECONDS);
      left = ", about " + SafeText.duration(rest) + " left";
    }
    int bad = now.count(Backfill.Standing.BLOCKED) + now.count(Backfill.Standing.FAILED);
    String bar = "#".repeat(filled) + "-".repeat(WIDTH - filled);
    if (now.count(Backfill.Standing.RUNNING) == 0 && now.waitingFor().isPresent()) {
      left = ", waiting for " + SafeText.line(now.waitingFor().get());
    }
    return "[%s] %s/%s%s%s"
        .formatted(bar, now.ended(), now.total(), bad == 0 ? "" : ", " + bad + " bad", left);
  }
}
