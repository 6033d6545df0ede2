package dev.penstock.runtime.internal.run;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.spi.Sink;
import dev.penstock.runtime.store.Attempt;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what sinks show and hold in step with the store. Any process may do this at any time, and
 * trouble with one slot or folder holds up no other.
 */
final class Housekeeping {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final Upkeep upkeep;
  private final Ports ports;
  private final Markers markers;

  Housekeeping(Upkeep upkeep, Ports ports) {
    this.upkeep = upkeep;
    this.ports = ports;
    markers = new Markers(upkeep, ports);
  }

  /** Returns what keeps readers from seeing the run's publication, if it made one. */
  Optional<PipelineException> afterLaunch(List<Layout> layouts, StoredRun run) {
    Set<Slot> own =
        run.outputs().stream()
            .filter(version -> version.isCurrent() && version.fenced())
            .map(Slot::of)
            .collect(toSet());
    List<PipelineException> problems = new ArrayList<>();
    Consumer<PipelineException> warn = problem -> LOG.warn("{}", problem.getMessage());
    Consumer<PipelineException> fail = problems::add;
    for (Layout layout : layouts) {
      try {
        relink(layout, (slot, problem) -> (own.contains(slot) ? fail : warn).accept(problem));
        own.stream()
            .filter(slot -> slot.asset().equals(layout.asset()))
            .forEach(slot -> markers.require(layout, slot, false));
        cleanUp(layout, warn);
      } catch (PipelineException e) {
        (own.isEmpty() ? warn : fail).accept(e);
      }
    }
    return problems.stream().findFirst();
  }

  /** Shows the current version in each dirty slot, and returns for how many that worked. */
  int relink(Layout layout, BiConsumer<Slot, PipelineException> problems) {
    Optional<Sink> sink = ports.findSink(layout.sink());
    List<Slot> dirty =
        sink.isEmpty() ? List.of() : Patience.briefly(() -> upkeep.dirtySlots(layout.asset()));
    if (dirty.isEmpty()) {
      return 0;
    }
    int linked = 0;
    try (Closeable lock = sink.get().lock(layout.location())) {
      for (Slot slot : dirty) {
        try {
          show(sink.get(), layout, slot);
          linked++;
        } catch (IOException e) {
          problems.accept(slot, unlinked(slot, e));
        } catch (StoreUnavailable e) {
          throw e;
        } catch (PipelineException e) {
          problems.accept(slot, e);
        }
      }
    } catch (IOException e) {
      dirty.forEach(slot -> problems.accept(slot, unlinked(slot, e)));
    }
    return linked;
  }

  /** Deletes what the store records as dead, and returns how many folders that was. */
  int cleanUp(Layout layout, Consumer<PipelineException> problems) {
    Optional<Sink> sink = ports.findSink(layout.sink());
    if (sink.isEmpty()) {
      return 0;
    }
    Deque<Chore> chores = new ArrayDeque<>();
    chores.add(
        () -> {
          Set<String> staged = sink.get().staged(layout.location());
          if (!staged.isEmpty()) {
            Patience.briefly(() -> upkeep.outcomes(staged))
                .forEach((id, outcome) -> chores.add(() -> clear(sink.get(), layout, id, outcome)));
          }
          Patience.briefly(() -> upkeep.retire(layout.asset()))
              .forEach(dead -> chores.add(() -> delete(sink.get(), layout, dead)));
          return false;
        });
    int deleted = 0;
    while (!chores.isEmpty()) {
      try {
        deleted += chores.remove().deletes() ? 1 : 0;
      } catch (IOException e) {
        problems.accept(
            new PipelineException(
                ExitCode.RETRYABLE,
                "Cannot clean up %s: %s. The next launch tries again."
                    .formatted(layout.asset(), IoErrors.describe(e))));
      } catch (StoreUnavailable e) {
        problems.accept(e);
        break;
      }
    }
    return deleted;
  }

  // The pointer is read under the lock, so a process that froze earlier cannot link an old version.
  private void show(Sink sink, Layout layout, Slot slot) throws IOException {
    markers.require(layout, slot, true);
    while (true) {
      Optional<Upkeep.Pointer> pointer = Patience.briefly(() -> upkeep.pointer(slot));
      if (pointer.isEmpty() || !pointer.get().dirty()) {
        return;
      }
      Sink.Marker marker = pointer.get().marker();
      sink.show(layout.location(), slot, marker);
      if (Patience.briefly(() -> upkeep.shown(slot, marker.generation()))) {
        return;
      }
    }
  }

  private static boolean clear(Sink sink, Layout layout, String attemptId, Attempt.Outcome outcome)
      throws IOException {
    return switch (outcome) {
      case RUNNING -> false;
      case SUCCEEDED -> {
        sink.unstage(layout.location(), attemptId);
        yield false;
      }
      case FAILED, CANCELLED, LOST -> {
        sink.discard(layout.location(), attemptId);
        yield true;
      }
    };
  }

  // With no marker, this machine does not have the asset's disk; with a strange one, the store's
  // idea of what is dead cannot be trusted.
  private boolean delete(Sink sink, Layout layout, Upkeep.Dead dead) throws IOException {
    Optional<Sink.Marker> marker = sink.marker(layout.location(), dead.slot());
    return marker.isPresent()
        && Patience.briefly(() -> upkeep.knows(dead.slot(), marker.get()))
        && sink.delete(layout.location(), dead.slot(), dead.version())
        && Patience.briefly(() -> upkeep.deleted(dead));
  }

  private static PipelineException unlinked(Slot slot, IOException e) {
    return new PipelineException(
        ExitCode.RETRYABLE,
        "Cannot update the current link of %s: %s. The store has the publication; launch again or run 'pipeline recover' to link it."
            .formatted(slot, IoErrors.describe(e)));
  }

  private interface Chore {
    boolean deletes() throws IOException;
  }
}
