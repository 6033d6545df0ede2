package dev.penstock.server.internal.logs;

import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.logs.AttemptLog;
import dev.penstock.runtime.internal.logs.LogLocations;
import dev.penstock.runtime.internal.logs.LogPage;
import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.store.Pruning;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.access.CallSubject;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The logs that a server has: those that workers sent to it, and those that jobs wrote on its own
 * machine. It never uses a location that a definition names, since a client chooses that.
 */
public final class ServerLogs {
  private final LogLocations locations;
  private final AtomicBoolean sweeping = new AtomicBoolean();

  public ServerLogs(WorkerSettings settings) {
    locations = LogLocations.of(settings.home(), settings.environment());
  }

  /**
   * Whether the caller's role may read logs. A plain reader's may not, since logs can hold data.
   */
  public static boolean mayRead(AuthenticatedRequest request) {
    return CallPermission.READ_LOGS.isHeldBy(request.token());
  }

  /**
   * Reads a page of an attempt's log, after checking the caller's role and scope. It is empty if
   * this server has no such log.
   *
   * @param offset 0, the {@code next} of an earlier page, or minus a number of last bytes
   * @param limit from 1 to {@link LogPage#MAX_BYTES}
   */
  public Optional<LogPage> read(
      AuthenticatedRequest request, String runId, int attempt, long offset, int limit)
      throws IOException {
    run(request, CallPermission.READ_LOGS, runId, "read that log");
    Optional<AttemptLog> log = locations.find(runId, attempt);
    return log.isEmpty() ? Optional.empty() : Optional.of(log.get().read(offset, limit));
  }

  /** Prunes the store, and deletes the logs of the runs that go. The caller checks the role. */
  public Pruning prune(AuthenticatedRequest request, Duration olderThan, boolean dryRun) {
    return request.unguarded().maintenance().prune(olderThan, dryRun, locations);
  }

  /** Takes the request's body as bytes of an attempt's log, and returns where that log now ends. */
  long append(AuthenticatedRequest request, String runId, int attempt, long offset, boolean last)
      throws IOException {
    RunRecord run = run(request, CallPermission.WORK, runId, "send that log");
    if (attempt > run.attempts().size()) {
      throw new HttpRefusal(
          409, "Cannot send that log: the run has no attempt %s.".formatted(attempt));
    }
    PipelineSpec spec = request.unguarded().dispatch().order(runId).definition().spec();
    LogSpec limits =
        LogSpec.of(spec)
            .orElseThrow(
                () ->
                    new HttpRefusal(
                        409, "Cannot send that log: the run's definition keeps no logs."));
    byte[] bytes = request.body(LogPage.MAX_BYTES);
    AttemptLog log = locations.inMain(runId, attempt);
    // Only an after_publish command, which a later launch may run, adds to a closed log.
    if (log.isClosed() && spec.afterPublish().isEmpty()) {
      if (offset + bytes.length > log.end()) {
        throw new HttpRefusal(409, "Cannot send that log: it has been closed.");
      }
      return log.end();
    }
    log.append(offset, bytes, limits);
    log.setClosed(last);
    if (last && sweeping.compareAndSet(false, true)) {
      DaemonThreads.start("log-expiry", this::sweep);
    }
    return log.end();
  }

  private void sweep() {
    try {
      locations.expireIfDue(Instant.now());
    } finally {
      sweeping.set(false);
    }
  }

  private static RunRecord run(
      AuthenticatedRequest request, CallPermission permission, String runId, String action) {
    request.guard().require(permission, new CallSubject(CallSubject.Kind.RUN, runId), action);
    return request
        .store()
        .runs()
        .find(runId)
        .orElseThrow(
            () ->
                new HttpRefusal(
                    404,
                    "Cannot %s: this store has no run %s. /api/v1/runs lists those that it has."
                        .formatted(action, SafeText.quote(runId))));
  }
}
