package dev.penstock.runtime.internal.model;

import java.util.Optional;

/** Who runs an attempt, and from which code. */
public record Worker(String name, Optional<String> gitSha, Optional<String> imageDigest) {}
