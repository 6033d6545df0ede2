package dev.penstock.runtime.internal.logs;

import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.attempt.TestHarness;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.worker.WorkerSite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The log of one launch, which the commands of that launch share. In a JVM that the {@code
 * pipeline} command started, that command keeps the log, and this only tells it the attempt.
 */
public final class LaunchLog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final WorkerSite site;
  private final RuntimeStore store;
  private final AttemptStore.LaunchReply launched;
  private final Path folder;
  private final Optional<LogRequestFile> launcher;
  private boolean kept;
  private @Nullable LogRecorder recorder;

  /** The folder is where the definition's relative paths start. */
  public LaunchLog(
      WorkerSite site, RuntimeStore store, AttemptStore.LaunchReply launched, Path folder) {
    this.site = site;
    this.store = store;
    this.launched = launched;
    this.folder = folder;
    launcher = LogRequestFile.awaiting(launched.definition().pipelineId(), site.environment());
    if (launched.claimed()) {
      launcher.ifPresent(this::tell);
    }
    if (launcher.isEmpty()
        && EnclosingLogs.exist(site.environment())
        && request().filter(own -> own.secretVariables().isEmpty()).isEmpty()) {
      EnclosingLogs.stop(site.environment());
    }
  }

  /** The line of a run's summary that says how to read its log. */
  public static String pointer(String runId) {
    return "\n  Log      pipeline runs logs " + runId;
  }

  /** The recorder for a command's output. Empty if none is kept, or if the launcher keeps it. */
  public synchronized Optional<LogRecorder> recorder() {
    if (launcher.isPresent()) {
      if (!launched.claimed()) {
        tell(launcher.get());
      }
    } else if (recorder == null && TestHarness.current() == null) {
      Optional<LogRequest> request = request();
      if (request.isPresent()) {
        recorder =
            LogRecorder.start(request.get().logs(), () -> request, site, folder, () -> store);
        kept = true;
      }
    }
    return Optional.ofNullable(recorder);
  }

  /** Whether this launch's output is in a log. */
  public synchronized boolean isKept() {
    return kept && (recorder == null || !recorder.hasFailed());
  }

  /** Finishes the log. It is safe to repeat. */
  @Override
  public synchronized void close() {
    if (recorder != null) {
      recorder.close();
    }
  }

  private Optional<LogRequest> request() {
    return LogRequest.of(launched, store instanceof RemoteLogs);
  }

  private synchronized void tell(LogRequestFile file) {
    Optional<LogRequest> request = request();
    try {
      if (request.isPresent()) {
        file.write(request.get());
        kept = true;
      }
    } catch (IOException e) {
      LOG.warn("Cannot keep the job's log: {}. The job goes on.", IoErrors.describe(e));
    }
  }
}
