package dev.penstock.runtime.spi;

import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.OutputAsset;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;

/**
 * Keeps the versions of outputs. A version is named by the attempt that staged it. Implementations
 * are thread-safe, and every method is safe to repeat, except {@link #seal}.
 */
public interface Sink {
  /** What {@code outputs[].sink} calls it. */
  String name();

  /** Makes the attempt's staging folder, which readers do not see. */
  Path stage(String location, String version) throws IOException;

  /**
   * Turns what was staged into one durable, unchanging version for each slot.
   *
   * @param copy whether the writer may still be alive, so that its files cannot be trusted to rest
   * @throws JobFailure if something staged belongs to none of the slots, or is no plain file
   */
  List<Sealed> seal(String location, String version, List<OutputAsset> slots, boolean copy)
      throws IOException;

  /**
   * Confirms that a version is as it was sealed.
   *
   * @throws JobFailure if it changed
   */
  void verify(Sealed sealed) throws IOException;

  /** The publication that the slot shows to readers. */
  Optional<Marker> marker(String location, OutputAsset slot) throws IOException;

  /** Whether this machine can read a version of a slot. */
  boolean has(String location, OutputAsset slot, String version) throws IOException;

  /** Excludes every other caller, in any process, for this location; waits a bounded time. */
  Closeable lock(String location) throws IOException;

  /** Atomically shows a version to readers, and sets the marker. The caller holds the lock. */
  void show(String location, OutputAsset slot, Marker marker) throws IOException;

  /** The attempts that have a staging folder. */
  Set<String> staged(String location) throws IOException;

  /** Deletes an attempt's staging folder, and leaves what it sealed. */
  void unstage(String location, String version) throws IOException;

  /** Deletes all that an attempt staged or sealed, except what readers are being shown. */
  void discard(String location, String version) throws IOException;

  /** Deletes one version of a slot, and says so, unless readers are being shown it. */
  boolean delete(String location, OutputAsset slot, String version) throws IOException;

  /**
   * A sealed version of one slot.
   *
   * @param files the size of each file, by its name below {@code directory}
   * @param lastModified the latest modification time among the files
   */
  record Sealed(
      OutputAsset slot, Path directory, SortedMap<String, Long> files, Instant lastModified) {}

  /** Which store published what. A marker that the store does not know stops its slot. */
  record Marker(String storeId, long generation, String version) {}
}
