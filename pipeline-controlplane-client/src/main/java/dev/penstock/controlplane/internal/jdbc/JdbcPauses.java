package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.pause.PauseRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.scheduling.CronFirings;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.protocol.PauseStore;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.store.RunStatus;
import java.util.List;
import java.util.Optional;

/** Pauses and resumes pipelines, and settles the firings that a pause has missed. */
record JdbcPauses(StoreDatabase database) implements PauseStore {
  @Override
  public PauseReply pause(String pipelineId, String reason) {
    NameRules.requireText("reason", reason);
    return database.change(
        "pause",
        pipelineId,
        tx -> {
          lockKnown(tx, "pause", pipelineId);
          if (PauseRepository.find(tx, pipelineId)
              .filter(it -> it.reason().equals(reason))
              .isEmpty()) {
            PauseRepository.save(tx, pipelineId, reason);
            AuditTrail.change(tx, "pipeline.paused", pipelineId, reason);
          }
          return new PauseReply(
              PauseRepository.find(tx, pipelineId).orElseThrow(),
              PauseRepository.activeRuns(tx, pipelineId));
        });
  }

  @Override
  public ResumeReply resume(String pipelineId, Optional<String> reason, boolean skipMissed) {
    reason.ifPresent(text -> NameRules.requireText("reason", text));
    return database.change(
        "resume",
        pipelineId,
        tx -> {
          lockKnown(tx, "resume", pipelineId);
          if (!PauseRepository.delete(tx, pipelineId)) {
            return new ResumeReply(false, 0, 0);
          }
          AuditTrail.change(tx, "pipeline.resumed", pipelineId, reason.orElse(""));
          ResumeReply reply = CronFirings.afterPause(tx, pipelineId, skipMissed);
          for (String runId : PauseRepository.heldRuns(tx, pipelineId)) {
            RunRepository.lockIfFree(tx, runId)
                .filter(run -> run.status() == RunStatus.WAITING)
                .ifPresent(run -> new RunTransitions(tx, run).wake());
          }
          return reply;
        });
  }

  @Override
  public List<PipelinePause> list() {
    return database.read(PauseRepository::list);
  }

  private static void lockKnown(StoreTx tx, String verb, String pipelineId) {
    List<String> known = PauseRepository.knownPipelines(tx);
    if (!known.contains(pipelineId)) {
      throw PipelineException.invalid(
          "Cannot %s %s: no pipeline of that name was deployed or launched here%s. Give the 'pipeline' of its definition."
              .formatted(verb, SafeText.quote(pipelineId), SpellingHint.hint(pipelineId, known)));
    }
    tx.lock(PauseRepository.LOCK, List.of(pipelineId));
  }
}
