package dev.penstock.runtime.internal.model.run;

import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Failure;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One attempt. Its {@code id} is the UUID that its worker chose, and names its staged output. */
public record StoredAttempt(
    int number,
    String id,
    WorkerIdentity by,
    LaunchOrigin origin,
    List<DatasetAccess> touched,
    Instant startedAt,
    Optional<Instant> endedAt,
    Outcome outcome,
    Optional<Failure> failure)
    implements Attempt {
  @Override
  public String worker() {
    return by.name();
  }

  @Override
  public Optional<String> gitSha() {
    return by.gitSha();
  }

  @Override
  public Optional<String> imageDigest() {
    return by.imageDigest();
  }
}
