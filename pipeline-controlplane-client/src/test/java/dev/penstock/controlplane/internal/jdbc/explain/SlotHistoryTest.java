package dev.penstock.controlplane.internal.jdbc.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.jdbc.explain.SlotHistory.RecordedVersion;
import dev.penstock.runtime.internal.explanation.ExplanationEntry;
import dev.penstock.runtime.internal.explanation.ExplanationEntry.ProducingRun;
import dev.penstock.runtime.internal.explanation.ExplanationEntry.VersionFacts;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Publication;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SlotHistoryTest {
  @Test
  void aHistoryIsToldOnceAndEndsAtWhatWasPruned() {
    SlotHistory history =
        history(
            published("v1", "v0", 10, 20),
            published("v2", "v1", 20, 30),
            published("v3", "v2", 30, 0));
    history.include("v3");
    history.include("v2");
    assertThat(history.current()).contains("v3");
    assertThat(history.entry("v3").earlier())
        .extracting(ExplanationEntry::version)
        .containsExactly("v2");
    assertThat(history.entry("v3").pruned()).isEmpty();
    assertThat(history.entry("v2").earlier())
        .extracting(ExplanationEntry::version)
        .containsExactly("v1");
    assertThat(history.entry("v2").pruned()).contains("v0");
  }

  @Test
  void aWithheldVersionIsListedUnderTheOneThatReadersHad() {
    SlotHistory history =
        history(
            published("v1", "v0", 10, 20),
            blocked("early", 15),
            published("v2", "v1", 20, 0),
            blocked("late", 25),
            blocked("future", 101));
    history.include("v1");
    history.include("v2");
    assertThat(history.entry("v1").tries())
        .extracting(ExplanationEntry::version)
        .containsExactly("early");
    assertThat(history.entry("v2").tries())
        .extracting(ExplanationEntry::version)
        .containsExactly("late");
  }

  /** The history at second 100, of versions that no run made. */
  private static SlotHistory history(RecordedVersion... versions) {
    return new SlotHistory(
        List.of(versions), Map.<String, ProducingRun>of()::get, Instant.ofEpochSecond(100));
  }

  private static RecordedVersion published(String version, String supersedes, int from, int to) {
    return version(version, Publication.PUBLISHED, Optional.of(supersedes), from, to);
  }

  private static RecordedVersion blocked(String version, int created) {
    return version(version, Publication.BLOCKED, Optional.empty(), created, 0);
  }

  private static RecordedVersion version(
      String version, Publication publication, Optional<String> supersedes, int from, int to) {
    Instant created = Instant.ofEpochSecond(from);
    return new RecordedVersion(
        new VersionFacts(
            AssetSlot.whole("orders"),
            version,
            publication,
            "/data",
            true,
            Optional.empty(),
            GateVerdict.UNCHECKED,
            Optional.empty(),
            supersedes,
            created,
            Optional.of(created).filter(unused -> publication == Publication.PUBLISHED),
            Optional.of(Instant.ofEpochSecond(to)).filter(unused -> to > 0),
            Optional.empty(),
            Optional.empty()),
        Optional.empty());
  }
}
