package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.spi.Sink;
import dev.penstock.runtime.store.Attempt;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps what sinks show and hold in step with the store. Any process may do this at any time. */
final class Housekeeping {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Upkeep upkeep;
  private final Ports ports;

  Housekeeping(Upkeep upkeep, Ports ports) {
    this.upkeep = upkeep;
    this.ports = ports;
  }

  /** Returns what keeps readers from seeing the run's publication, if it made one. */
  Optional<PipelineException> afterLaunch(List<Layout> layouts, StoredRun run) {
    List<PipelineException> problems = new ArrayList<>();
    for (Layout layout : layouts) {
      List<Slot> published =
          run.outputs().stream()
              .filter(version -> version.asset().equals(layout.asset()))
              .filter(version -> version.isCurrent() && version.fenced())
              .map(Slot::of)
              .toList();
      try {
        requireKnownMarkers(layout, published);
        relink(layout);
      } catch (PipelineException e) {
        if (published.isEmpty()) {
          LOG.warn("{}", e.getMessage());
        } else {
          problems.add(e);
        }
        continue;
      }
      try {
        cleanUp(layout);
      } catch (PipelineException e) {
        LOG.warn("{}", e.getMessage());
      }
    }
    return problems.stream().findFirst();
  }

  /** Says why the first of the slots that shows another store's publication must stop. */
  Optional<String> strangeMarker(Layout layout, List<Slot> slots) throws IOException {
    Optional<Sink> sink = ports.findSink(layout.sink());
    for (Slot slot : sink.isEmpty() ? List.<Slot>of() : slots) {
      Optional<Sink.Marker> marker = sink.get().marker(layout.location(), slot);
      if (marker.isPresent() && !ask(() -> upkeep.knows(slot, marker.get()))) {
        return Optional.of(layout.strangeMarker(slot, marker.get()));
      }
    }
    return Optional.empty();
  }

  /** Shows the current version in each dirty slot, and returns how many there were. */
  int relink(Layout layout) {
    Optional<Sink> sink = ports.findSink(layout.sink());
    List<Slot> dirty = sink.isEmpty() ? List.of() : ask(() -> upkeep.dirtySlots(layout.asset()));
    if (dirty.isEmpty()) {
      return 0;
    }
    List<String> stopped = new ArrayList<>();
    try (Closeable lock = sink.get().lock(layout.location())) {
      for (Slot slot : dirty) {
        Optional<String> stranger = strangeMarker(layout, List.of(slot));
        if (stranger.isPresent()) {
          stopped.add(stranger.get());
        } else {
          show(sink.get(), layout, slot);
        }
      }
    } catch (IOException e) {
      throw unlinked(layout, e);
    }
    if (!stopped.isEmpty()) {
      throw new PipelineException(ExitCode.FAILED, stopped.get(0));
    }
    return dirty.size();
  }

  /** Deletes what the store records as dead, and returns how many folders that was. */
  int cleanUp(Layout layout) {
    Optional<Sink> sink = ports.findSink(layout.sink());
    try {
      return sink.isEmpty()
          ? 0
          : clearStaging(sink.get(), layout) + deleteRetired(sink.get(), layout);
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot clean up %s: %s. The next launch tries again."
              .formatted(layout.asset(), IoErrors.describe(e)));
    }
  }

  private void requireKnownMarkers(Layout layout, List<Slot> slots) {
    try {
      Optional<String> stranger = strangeMarker(layout, slots);
      if (stranger.isPresent()) {
        throw new PipelineException(ExitCode.FAILED, stranger.get());
      }
    } catch (IOException e) {
      throw unlinked(layout, e);
    }
  }

  // The pointer is read under the lock, so a process that froze earlier cannot link an old version.
  private void show(Sink sink, Layout layout, Slot slot) throws IOException {
    while (true) {
      Optional<Sink.Marker> pointer = ask(() -> upkeep.pointer(slot));
      if (pointer.isEmpty()) {
        return;
      }
      sink.show(layout.location(), slot, pointer.get());
      if (ask(() -> upkeep.shown(slot, pointer.get().generation()))) {
        return;
      }
    }
  }

  private int clearStaging(Sink sink, Layout layout) throws IOException {
    Set<String> staged = sink.staged(layout.location());
    Map<String, Attempt.Outcome> outcomes =
        staged.isEmpty() ? Map.of() : ask(() -> upkeep.outcomes(staged));
    int deleted = 0;
    for (var attempt : outcomes.entrySet()) {
      switch (attempt.getValue()) {
        case RUNNING -> {}
        case SUCCEEDED -> sink.unstage(layout.location(), attempt.getKey());
        case FAILED, CANCELLED, LOST -> {
          sink.discard(layout.location(), attempt.getKey());
          deleted++;
        }
      }
    }
    return deleted;
  }

  private int deleteRetired(Sink sink, Layout layout) throws IOException {
    int deleted = 0;
    for (Upkeep.Dead dead : ask(() -> upkeep.retire(layout.asset()))) {
      // With no marker, this machine does not have the asset's disk; with a strange one, the
      // store's idea of what is dead cannot be trusted.
      Optional<Sink.Marker> marker = sink.marker(layout.location(), dead.slot());
      if (marker.isPresent()
          && ask(() -> upkeep.knows(dead.slot(), marker.get()))
          && sink.delete(layout.location(), dead.slot(), dead.version())) {
        ask(() -> upkeep.deleted(dead));
        deleted++;
      }
    }
    return deleted;
  }

  private static <T> T ask(Supplier<T> command) {
    return Patience.repeat(PATIENCE, command);
  }

  private static PipelineException unlinked(Layout layout, IOException e) {
    return new PipelineException(
        ExitCode.RETRYABLE,
        "Cannot update the current link of %s: %s. The store has the publication; launch again or run 'pipeline recover' to link it."
            .formatted(layout.asset(), IoErrors.describe(e)));
  }
}
