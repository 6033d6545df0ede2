package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.spi.quality.DataLocation;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.SortedMap;

/**
 * Keeps outputs; found with {@link ServiceLoader}. A version is named by the attempt that staged
 * it. Implementations are thread-safe, and every method is safe to repeat, except {@link #seal}.
 */
public interface Sink {
  /** What {@code outputs[].sink} calls it. */
  String name();

  /** The same sink, resolving connection names on this worker. */
  default Sink using(NamedConnections connections) {
    return this;
  }

  /** Makes the attempt's staging folder or table, which readers do not see, and names it. */
  String stage(AssetLayout layout, String version) throws IOException;

  /**
   * Turns what was staged into one durable, unchanging version for each slot.
   *
   * @param copy whether the writer may still be alive, so that its files cannot be trusted to rest
   * @throws JobFailure if something staged belongs to none of the slots, or cannot be published
   */
  List<Sealed> seal(AssetLayout layout, String version, List<AssetSlot> slots, boolean copy)
      throws IOException;

  /** Where an engine finds a sealed version. */
  DataLocation place(AssetLayout layout, Sealed sealed);

  /**
   * Confirms that versions are as they were sealed.
   *
   * @throws JobFailure if one changed
   */
  void verify(AssetLayout layout, List<Sealed> sealed) throws IOException;

  /**
   * Compares the content of a sealed version with what was recorded at its seal, however long ago.
   * It reads all of the data.
   *
   * @param sealed as the store has it: with {@code files} only if format 1 sealed it
   * @return a clause for each difference, such as "part-1.csv has changed"; none if it is whole
   */
  List<String> damage(AssetLayout layout, Sealed sealed) throws IOException;

  /** The copy of a store that last took the location over; empty if none has. Creates nothing. */
  Optional<String> owner(AssetLayout layout) throws IOException;

  /** Durably sets the {@link #owner}, which is one word of at most 100 characters. */
  void own(AssetLayout layout, String owner) throws IOException;

  /** The latest decision that each slot has taken in, for those that have taken any. */
  Map<AssetSlot, Marker> markers(AssetLayout layout, List<AssetSlot> slots) throws IOException;

  /**
   * The partition names of all slots that may have a marker, and perhaps names that are of none.
   */
  Set<String> marked(AssetLayout layout) throws IOException;

  /** The attempts that have something staged. */
  Set<String> staged(AssetLayout layout) throws IOException;

  /** Deletes what an attempt that stands so no longer needs; true if that was data. */
  boolean tidy(AssetLayout layout, String version, PublicationStore.StagingState standing) throws IOException;

  /**
   * A sealed version of one slot.
   *
   * @param storageRef the folder or table that holds it
   * @param files the size of each file, by its name below that folder
   * @param fingerprint whatever else the sink needs to notice a change
   */
  record Sealed(
      AssetSlot slot,
      String storageRef,
      SortedMap<String, Long> files,
      Optional<Long> rows,
      String fingerprint) {}

  /**
   * Which store decided what. A marker that the store does not know stops its slot.
   *
   * @param reach how far the slot's data goes, in microseconds since 1970. It is empty if no run
   *     with an interval has published there, and in a marker of format 1
   */
  record Marker(String storeId, long generation, String version, Optional<Long> reach) {
    /** Whether both name the same decision of the same store. */
    public boolean isSameDecision(Marker other) {
      return storeId.equals(other.storeId)
          && generation == other.generation
          && version.equals(other.version);
    }
  }
}
