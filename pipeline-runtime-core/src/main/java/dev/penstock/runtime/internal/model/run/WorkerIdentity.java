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
    String namespace) {
  /** Names the commit or the image that this worker states, if the earlier one did not have it. */
  public Optional<String> otherCodeThan(WorkerIdentity earlier) {
    return gitSha
        .filter(any -> !gitSha.equals(earlier.gitSha))
        .map(sha -> "commit " + sha)
        .or(
            () ->
                imageDigest
                    .filter(any -> !imageDigest.equals(earlier.imageDigest))
                    .map(image -> "image " + image));
  }
}
