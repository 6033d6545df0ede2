package dev.penstock.runtime.internal.model;

import java.util.Optional;

/**
 * Who runs an attempt, and from which code.
 *
 * @param namespace the OpenLineage namespace of its job
 */
public record Worker(
    String name,
    Optional<String> gitSha,
    Optional<String> gitUrl,
    Optional<String> imageDigest,
    String namespace) {}
