package dev.penstock.runtime.internal.publish;

import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.spec.ContractFacts;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.IncrementConflicts;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.UniqueKey;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;

/** Tells whether output that was sealed some time ago is still fit to be shown. */
public final class HeldOutputCheck {
  private static final int MAX_NAMED = 3;

  private HeldOutputCheck() {}

  /**
   * Says why one output of a run must not be published now, in a sentence that starts in lower
   * case.
   */
  public static Optional<String> objection(
      WorkerPlugins plugins, AssetLayout layout, PublicationStore.HeldOutput held)
      throws IOException {
    if (held.readAgain()) {
      return Optional.empty();
    }
    for (Sink.Sealed version : held.versions()) {
      if (version.slot().asset().equals(layout.asset())) {
        Optional<String> objection = damage(plugins.sink(layout), layout, version);
        if (objection.isEmpty() && layout.isIncremental()) {
          objection = newConflict(plugins, layout, version, held);
        }
        if (objection.isPresent()) {
          return objection;
        }
      }
    }
    return Optional.empty();
  }

  /** Says how a version differs from its seal, if it does. */
  static Optional<String> damage(Sink sink, AssetLayout layout, Sink.Sealed version)
      throws IOException {
    List<String> found;
    try {
      found = sink.findDamage(layout, version);
    } catch (NoSuchFileException e) {
      found = List.of(IoErrors.describe(e));
    } catch (SinkException e) {
      if (!e.isHopeless()) {
        throw e;
      }
      found = List.of(IoErrors.describe(e));
    }
    if (found.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "what it holds of %s is no longer what was checked: %s%s."
            .formatted(
                version.slot(),
                String.join("; ", found.subList(0, Math.min(MAX_NAMED, found.size()))),
                found.size() > MAX_NAMED ? "; and " + (found.size() - MAX_NAMED) + " more" : ""));
  }

  /** Compares an increment with the rows that its table has now. */
  static List<StoredCheckResult> conflicts(
      WorkerPlugins plugins,
      AssetLayout layout,
      OutputSpec output,
      Sink.Sealed version,
      boolean outOfOrder)
      throws IOException {
    List<UniqueKey> keys =
        output.contract().isPresent() ? ContractFacts.find().uniqueKeys(output) : List.of();
    return plugins.incrementalSink(layout).findConflicts(layout, version, keys, outOfOrder).stream()
        .map(
            it ->
                new StoredCheckResult(
                    it.id(), it.outcome(), it.severity(), it.observed(), it.message()))
        .toList();
  }

  /**
   * Finds a conflict that arose while the increment was blocked. An increment that passed the gate
   * needs no such check, since no other could be published after it.
   */
  private static Optional<String> newConflict(
      WorkerPlugins plugins,
      AssetLayout layout,
      Sink.Sealed version,
      PublicationStore.HeldOutput held)
      throws IOException {
    if (held.waived().isEmpty()) {
      return Optional.empty();
    }
    OutputSpec output = held.definition().output(layout.asset()).orElseThrow();
    return conflicts(plugins, layout, output, version, held.outOfOrder().contains(layout.asset()))
        .stream()
        .filter(check -> check.severity() == Severity.ERROR && !held.waived().contains(check.id()))
        .filter(
            check ->
                IncrementConflicts.losesData(check) || !held.definition().policies().reportOnly())
        .findFirst()
        .map(
            check ->
                "%s has changed since the run was blocked, and it now also fails %s, which its approval does not cover. %s"
                    .formatted(layout.asset(), check.id(), check.message()));
  }
}
