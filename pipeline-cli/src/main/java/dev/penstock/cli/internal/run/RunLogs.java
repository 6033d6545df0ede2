package dev.penstock.cli.internal.run;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.logs.AttemptLog;
import dev.penstock.runtime.internal.logs.LogLocations;
import dev.penstock.runtime.internal.logs.LogPage;
import dev.penstock.runtime.internal.logs.RemoteLogs;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.internal.worker.WorkerSite;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Finds the logs of one run, on its server or on this machine, and says why one is not there. */
final class RunLogs {
  private final RuntimeStore store;
  private final String runId;
  private final WorkerSite site;
  private final Optional<LoadedDefinition> definition;
  private final LogLocations locations;

  RunLogs(RuntimeStore store, WorkerSettings settings, RunRecord run) {
    this.store = store;
    runId = run.runId();
    site = settings.site();
    definition =
        run.status().isFinal() && run.attempts().isEmpty()
            ? Optional.empty()
            : Optional.of(store.dispatch().order(runId).definition());
    LogLocations here = LogLocations.of(site.home(), site.environment());
    locations = definition.map(loaded -> here.with(loaded, site)).orElse(here);
  }

  /**
   * Reads a page. A server is asked first, and decides whether the caller may. If it never got the
   * whole log, the worker's own copy is used where that is at hand.
   */
  Optional<LogPage> read(int attempt, long offset) throws IOException {
    if (attempt < 1) {
      return Optional.empty();
    }
    Optional<LogPage> sent =
        store instanceof RemoteLogs server
            ? server.readLog(runId, attempt, offset)
            : Optional.empty();
    if (sent.filter(LogPage::closed).isPresent()) {
      return sent;
    }
    try {
      Optional<AttemptLog> log = locations.find(runId, attempt);
      return log.isPresent() && log.get().end() >= sent.map(LogPage::end).orElse(0L)
          ? Optional.of(log.get().read(offset, LogPage.MAX_BYTES))
          : sent;
    } catch (AccessDeniedException e) {
      if (store instanceof RemoteLogs) {
        return sent;
      }
      throw PipelineException.invalid(
          "Cannot read the log in %s: it is private to the user who ran the job. Call this as that user."
              .formatted(e.getFile()));
    }
  }

  /**
   * Whether that attempt may have a log. A server is not asked, since it would audit the question
   * as a refusal if the caller is a plain reader.
   */
  boolean isExpected(int attempt) {
    Optional<PipelineSpec.ProgramSpec> program =
        definition
            .map(LoadedDefinition::spec)
            .filter(spec -> LogSpec.of(spec).isPresent())
            .map(PipelineSpec::program);
    return attempt > 0 && program.filter(PipelineSpec.ProgramSpec::canBeStarted).isPresent();
  }

  /** Refuses a run whose definition keeps no logs. */
  void requireKept() {
    if (definition.filter(loaded -> LogSpec.of(loaded.spec()).isEmpty()).isPresent()) {
      throw PipelineException.invalid(
          "Cannot show a log of run %s: %s. To keep one for later runs, set 'logs: {enabled: true}'."
              .formatted(
                  runId,
                  definition.get().spec().logs().isPresent()
                      ? "its definition turns logs off"
                      : "by default none is kept if the data is confidential or restricted, or if PII logging is not allowed"));
    }
  }

  PipelineException missing(RunRecord run, int attempt) {
    requireKept();
    if (run.attempts().isEmpty()) {
      return PipelineException.invalid(
          "Cannot show a log of run %s: %s"
              .formatted(
                  runId,
                  run.status() == RunStatus.SUCCEEDED
                      ? "it has been pruned, and its logs with it."
                      : run.status().isFinal()
                          ? "it never started."
                          : "it has not started. Add --follow to wait for it."));
    }
    Attempt wanted = run.attempts().get(attempt - 1);
    return new PipelineException(
        ExitCode.FAILED,
        "Cannot find the log of attempt %s of run %s: %s".formatted(attempt, runId, cause(wanted)));
  }

  private String cause(Attempt attempt) {
    PipelineSpec spec = definition.orElseThrow().spec();
    Duration keepFor = LogSpec.of(spec).orElseThrow().keepFor();
    if (attempt.endedAt().filter(end -> end.plus(keepFor).isBefore(Instant.now())).isPresent()) {
      return "logs are kept for %s. Set logs.keep_for to keep later ones longer."
          .formatted(SafeText.count(keepFor.toDays(), "day"));
    }
    String worker = SafeText.line(attempt.worker());
    String java =
        spec.program().command().isEmpty()
            ? " A Java job has a log only if the 'pipeline' command launched it."
            : "";
    if (store instanceof RemoteLogs) {
      return "its worker, %s, has sent none to this server. Call this on that machine; if there are several servers, give them one PIPELINE_LOGS folder.%s"
          .formatted(worker, java);
    }
    if (!host(worker).equals(host(site.worker().name()))) {
      return "it ran on another machine, as %s. Call this there, set logs.location to a folder that both machines share, or have workers use a server.%s"
          .formatted(worker, java);
    }
    return "it is not in %s. Use the home and the variables that its worker, %s, had. If the log could not be written there, the worker has warned.%s"
        .formatted(locations.others().stream().findFirst().orElse(locations.main()), worker, java);
  }

  private static String host(String worker) {
    return worker.substring(worker.indexOf('@') + 1);
  }
}
