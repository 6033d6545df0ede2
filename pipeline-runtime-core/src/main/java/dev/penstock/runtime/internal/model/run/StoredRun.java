package dev.penstock.runtime.internal.model.run;

import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Failure;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

public record StoredRun(
    DefaultRunContext context,
    RunStatus status,
    Publication publication,
    Optional<String> parentRunId,
    Optional<Failure> failure,
    List<String> waitingFor,
    Map<String, Long> progress,
    Map<String, String> state,
    Optional<String> deadLetterFile,
    List<Attempt> attempts,
    List<Materialization> outputs,
    Optional<Instant> leaseExpiresAt,
    String definitionDigest,
    int policyVersion,
    List<PolicyDecision> decisions,
    Optional<String> approvalId,
    Optional<String> backfillId,
    String requestedBy,
    Instant openedAt,
    Optional<Instant> endedAt)
    implements RunRecord {}
