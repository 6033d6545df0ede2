package dev.penstock.runtime.internal.model.run;

import java.util.Optional;

/**
 * Who runs an attempt, and from which code.
 *
 * @param namespace the OpenLineage namespace of its job
 */
public record WorkerIdentity(
    String name,
    Optional<String> gitSha,
    Optional<String> gitUrl,
    Optional<String> imageDigest,
    String namespace) {}
