package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.FailureClass;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * A sink that changes the data that readers have, as in a table. The store decides on a
 * publication, the sink commits it together with its markers, and the store then records what the
 * markers say. So the markers are the truth. The rules of {@link Sink} apply.
 *
 * <p>The runtime calls {@link #discard} for every attempt that has ended, also for one that was
 * published.
 */
public interface InPlaceSink extends Sink {
  /**
   * Publishes sealed data. All of this is one transaction, which excludes every other that changes
   * the same markers:
   *
   * <ol>
   *   <li>If {@link PendingChange#earlierOutcome} gives an outcome, return it and change nothing.
   *   <li>If the version was not staged here, fail with {@link FailureClass#CONFLICT}. This
   *       worker's settings then lead to another place than those of the worker that staged it.
   *   <li>Change the data of the slots that have a marker in the change, and of no others. They may
   *       be fewer than were sealed, since a newer run can have taken some.
   *   <li>Set those markers, and store the checkpoint.
   * </ol>
   *
   * <p>After a failure that {@linkplain SinkException#isHopeless is hopeless} the runtime calls
   * {@link #abandon}. After any other, also a commit with no answer, some process calls this again.
   *
   * @param changes one for each output of the run; just one without {@link
   *     SinkCapability#SEVERAL_TABLES}
   */
  Outcome apply(List<PendingChange> changes) throws IOException;

  /**
   * As {@link #apply}, but it leaves the data and the checkpoint alone, and stores the markers as
   * void. A worker that is still about to apply the publication then finds that it has ended.
   */
  Outcome abandon(List<PendingChange> changes) throws IOException;

  /** Those of the slots whose marker is void. */
  Set<AssetSlot> voidSlots(Destination destination, List<AssetSlot> slots) throws IOException;

  /**
   * Gives slots new markers when a store adopts them, and changes no data and no checkpoint. It is
   * one transaction that excludes {@link #apply}. A slot whose marker is no longer the one that was
   * found is left alone.
   */
  void swapMarkers(Destination destination, List<MarkerSwap> swaps) throws IOException;

  /**
   * Fails if publishing would be refused or would harm other data, so that a job does not work for
   * nothing. It is called for each attempt before it stages, and changes nothing.
   *
   * @param outputs all that the run publishes together, which includes the destination
   */
  default void checkSetup(Destination destination, List<Destination> outputs) throws IOException {}

  /** What the markers say of a publication once the call has ended. */
  enum Outcome {
    /** This call or an earlier one has applied it. */
    APPLIED,
    /** This call or an earlier one has abandoned it. */
    VOID,
    /** A marker names a later decision, or another store's. */
    PASSED_BY
  }

  /** A marker that is to be replaced. */
  interface MarkerSwap {
    AssetSlot slot();

    /** Compare it with the slot's marker by {@link Sink.Marker#isSameDecision}. */
    Marker found();

    Marker next();

    /** Whether the marker that was found is void, as the next must then be. */
    boolean isVoid();
  }
}
