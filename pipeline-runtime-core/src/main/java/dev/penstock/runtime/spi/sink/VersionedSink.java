package dev.penstock.runtime.spi.sink;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;

/**
 * A sink that keeps versions side by side, and publishes by pointing readers at one of them. The
 * store's record of the current version is the truth, and the sink follows it: any process may call
 * {@link #show} until the store has heard that it worked. The rules of {@link Sink} apply.
 */
public interface VersionedSink extends Sink {
  /**
   * The path or URI of one slot's data in a version, which jobs that read the asset are given. It
   * starts with the destination's location, and never changes.
   */
  String storageRef(Destination destination, AssetSlot slot, String version);

  /** Whether the slot's data in this version was sealed, and can be read from this machine. */
  boolean hasVersion(Destination destination, AssetSlot slot, String version) throws IOException;

  /**
   * What {@link #seal} returned for a version. A store calls it to adopt what it did not publish.
   */
  Sealed describe(Destination destination, AssetSlot slot, String version) throws IOException;

  /**
   * Excludes every other caller in any process from the destination, until the result is closed or
   * its holder dies. It waits a bounded time, and then fails. A sink whose {@link #show} compares
   * and sets in one atomic step needs no lock, and returns {@code () -> {}}.
   */
  Closeable lock(Destination destination) throws IOException;

  /**
   * Sets the slot's marker, and shows readers the version that it names. Readers must see all of
   * the old version or all of the new. The caller holds the {@link #lock}.
   *
   * <p>It does nothing if the slot has a marker of a higher generation, and fails if the version is
   * missing. If readers follow something other than the marker, such as a link, set the marker
   * first, and set the link even when the marker is already this one.
   */
  void show(Destination destination, AssetSlot slot, Marker marker) throws IOException;

  /**
   * Deletes the staging area and takes the version out of {@link #stagedVersions}, but keeps what
   * was sealed. It is called in place of {@link #discard} for an attempt that has reached the gate.
   */
  void unstage(Destination destination, String version) throws IOException;

  /**
   * Deletes one slot's data in a version that retention has given up, unless readers are shown it.
   *
   * @return false if it stays because the slot's marker or link names it
   */
  boolean delete(Destination destination, AssetSlot slot, String version) throws IOException;

  /**
   * The size of each file below a storageRef that is a URI of one of the type's schemes, for {@code
   * Materialization.files()}. The caller has only the store, so it knows no destination and no
   * option.
   */
  default SortedMap<String, Long> listFiles(String storageRef) throws IOException {
    throw new IOException("its sink does not list files");
  }

  /**
   * Compares the links that readers follow with where they should lead, when an operator verifies
   * the asset. A sink whose readers go by the markers has no links.
   *
   * @param versions the current version of every slot that has one
   * @return a clause for each link that is wrong, missing or of no such slot, by partition name
   */
  default Map<String, String> findLinkFaults(
      Destination destination, Map<AssetSlot, String> versions) throws IOException {
    return Map.of();
  }
}
