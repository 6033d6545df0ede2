package dev.penstock.cli.internal.launch;

import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Wraps a {@link StoredRunLauncher}, and prints how each run ended. It is thread-safe. */
public final class ReportingLauncher implements DueRunDispatcher.RunLauncher {
  private static final int MAX_PARALLEL = 256;

  private final CommandSession session;
  private final RuntimeStore store;
  private final StoredRunLauncher launcher;
  private final boolean keep;
  private final List<String> launched = new ArrayList<>();
  private final AtomicBoolean refused = new AtomicBoolean();

  /** With {@code keep}, it collects the runs for {@link #runs}, and the caller prints the JSON. */
  public ReportingLauncher(
      CommandSession session, RuntimeStore store, List<String> sparkSettings, boolean keep) {
    this.session = session;
    this.store = store;
    this.keep = keep;
    launcher = new StoredRunLauncher(session, store, sparkSettings);
  }

  public static void requireParallelism(String option, int runs) {
    if (runs < 1 || runs > MAX_PARALLEL) {
      throw PipelineException.invalid(
          "Cannot use that " + option + ": it must be from 1 to " + MAX_PARALLEL + ".");
    }
  }

  @Override
  public LaunchReport launch(LaunchableRun order) throws IOException, InterruptedException {
    boolean reported = false;
    try {
      LaunchReport report = launcher.launch(order);
      reported = !report.refused();
      if (reported) {
        announce(order.run().runId(), report);
      }
      return report;
    } finally {
      refused.compareAndSet(false, !reported);
    }
  }

  public synchronized List<RunRecord> runs() {
    return launched.stream().distinct().flatMap(id -> store.runs().find(id).stream()).toList();
  }

  public boolean anyRefused() {
    return refused.get();
  }

  private synchronized void announce(String runId, LaunchReport report) {
    if (keep) {
      launched.add(runId);
    }
    if (!session.isJson()) {
      System.out.println(
          report.exitCode() == ExitCode.OK
              ? report.text().lines().findFirst().orElse("")
              : report.text());
    } else if (!keep) {
      store
          .runs()
          .find(runId)
          .ifPresent(run -> session.printJsonLine(JsonCodec.write(RunViews.run(run))));
    }
  }
}
