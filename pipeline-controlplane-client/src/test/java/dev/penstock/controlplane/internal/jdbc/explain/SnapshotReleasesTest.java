package dev.penstock.controlplane.internal.jdbc.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.explanation.RetentionDeletion;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SnapshotReleasesTest {
  private final SnapshotReleases releases =
      new SnapshotReleases()
          .add("a", at(20))
          .add("b", at(10))
          .add("c", Optional.empty())
          .add("d", Optional.empty());

  @Test
  void rowsGoWithTheLastSnapshotThatHeldThem() {
    assertThat(releases.deletionOf("a", "c")).contains(new RetentionDeletion(at(20)));
    assertThat(releases.deletionOf("b", "c")).contains(new RetentionDeletion(at(10)));
    assertThat(releases.deletionOf("a", "d")).isEmpty();
  }

  @Test
  void aVersionWithNoSnapshotIsNotKnownToBeDeleted() {
    assertThat(releases.deletionOf("x", "b")).isEmpty();
    assertThat(releases.deletionOf("a", "x")).isEmpty();
    assertThat(releases.deletionOf("b", "a")).isEmpty();
  }

  private static Optional<Instant> at(int second) {
    return Optional.of(Instant.ofEpochSecond(second));
  }
}
