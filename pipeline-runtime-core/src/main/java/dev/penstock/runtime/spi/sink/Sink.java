package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.quality.DataLocation;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Holds a job's output out of sight until it has passed its gate, and then shows it to readers.
 * Implement {@link VersionedSink} or {@link InPlaceSink}, which add the step that shows it.
 *
 * <p>Each attempt of a run makes one <em>version</em>, named by a UUID. The runtime calls {@link
 * #stage}, runs the job, calls {@link #seal}, checks the rows that {@link #locate} points to, and
 * has the store decide. Only then is the version shown, and a {@link Marker} records that beside
 * the data. The unit that is shown is a <em>slot</em>: one partition, or a whole unpartitioned
 * asset.
 *
 * <p>These rules hold for every method of a sink:
 *
 * <ul>
 *   <li><b>It may be called from any thread and any process, at the same time as others.</b>
 *       Another process may finish what this one began, so keep all state at the destination.
 *   <li><b>It may be repeated</b>, also after it was cut short by a crash, and must then have the
 *       same effect as one call. Only {@link #seal} is called at most once.
 *   <li><b>It may come late.</b> A worker can freeze for hours at any line and then go on, after
 *       its run was taken over. Only the markers keep it from undoing a newer publication.
 *   <li><b>What it has changed must survive a crash</b> once it returns.
 *   <li><b>A method that only reads creates nothing</b>, and gives an empty answer for a
 *       destination that was never used. It throws if it cannot tell.
 *   <li><b>It fails with an {@link IOException}</b>, best a {@link SinkException}. The message is
 *       logged and stored, so it must hold no secret and no cell.
 * </ul>
 */
public interface Sink {
  /**
   * Makes an empty staging area that belongs to this version and that readers do not see. From now
   * on {@link #stagedVersions} lists the version. It is called when the job first asks for the
   * output, or before {@link #seal} if it never did.
   *
   * @return the area's name, in the form that the type's {@link StagingKind} describes
   */
  String stage(Destination destination, String version) throws IOException;

  /**
   * Turns what the job staged into data that is durable and that no writer can change any more.
   * Readers still do not see it. It is called after the job has returned.
   *
   * <p>It must fail if something staged belongs to none of the slots, or if any of the staging area
   * was lost, as after a {@link #discard} by a process that took the attempt for dead.
   *
   * @param slots the slots that the run covers, in order; there is at least one
   * @param writerMayBeAlive whether a process that the job started may still hold files open, so
   *     that they have to be copied and not just moved
   * @return one for each slot, in the same order, also for a slot that got no data
   */
  List<Sealed> seal(
      Destination destination, String version, List<AssetSlot> slots, boolean writerMayBeAlive)
      throws IOException;

  /**
   * Tells the gate where to read the rows of one slot, which must be exactly those that would be
   * published. It is called after {@link #seal}, in the same process.
   */
  DataLocation locate(Destination destination, Sealed sealed);

  /**
   * Compares a version's content with its {@link Sealed#fingerprint}. It is called before output
   * that has waited is published, and when an operator verifies an asset whose versions are kept.
   *
   * @param sealed as the store has kept it, which is without its {@code files}
   * @return a clause for each difference, such as "part-1.csv has changed"; none if it is whole
   */
  List<String> findDamage(Destination destination, Sealed sealed) throws IOException;

  /**
   * Fails if what was just sealed has changed while the gate read it. It is the last call before
   * the store decides. Override it if there is a cheaper way to tell than {@link #findDamage}.
   */
  default void requireUnchanged(Destination destination, List<Sealed> sealed) throws IOException {
    for (Sealed version : sealed) {
      if (!findDamage(destination, version).isEmpty()) {
        throw new SinkException(
            FailureClass.CONFIG_OR_BUG, "its output changed after the job returned");
      }
    }
  }

  /**
   * The marker of each of these slots that has one. It must reflect every change that has returned.
   *
   * @throws DamagedMarkerException if something is in a marker's place and cannot be read as one
   */
  Map<AssetSlot, Marker> markers(Destination destination, List<AssetSlot> slots) throws IOException;

  /**
   * The {@link AssetSlot#partitionName} of every slot that has a marker. It may hold further names.
   */
  Set<String> markedPartitions(Destination destination) throws IOException;

  /**
   * What {@link #setOwner} last stored. The owner tells a store from its copies and backups, and
   * only the owner deletes anything at the destination.
   */
  Optional<String> owner(Destination destination) throws IOException;

  /**
   * Replaces the owner atomically. It is called before a store first stages at a destination, so it
   * is the place to create whatever the sink keeps there.
   *
   * @param owner one word of at most 100 characters
   */
  void setOwner(Destination destination, String owner) throws IOException;

  /**
   * The versions that were staged and have not been cleaned up since. It is how the leftovers of a
   * dead worker are found, so a version must be listed before it takes up any space.
   */
  Set<String> stagedVersions(Destination destination) throws IOException;

  /**
   * Deletes what an attempt staged or sealed, once nothing will be published from it any more. Data
   * that readers are shown must stay, whatever the store believes, and so must every marker. Take
   * the version out of {@link #stagedVersions} last, so that a call that is cut short is made
   * again.
   */
  void discard(Destination destination, String version) throws IOException;

  /**
   * Whether this worker has the settings and libraries that the destination needs. It connects to
   * nothing. Recovery and approvals leave a destination to other machines if this is false.
   */
  default boolean isReachable(Destination destination) {
    return true;
  }

  /**
   * Fails if the destination cannot be published to. It is called before a run is opened, and
   * changes nothing.
   *
   * @return the URI by which lineage knows the data, where that is not the location
   */
  default Optional<String> inspect(Destination destination) throws IOException {
    return Optional.empty();
  }

  /**
   * A number that is 0 while nothing is staged and changes when something is, or empty if that
   * cannot be told cheaply. The runtime asks while the job runs, to catch a job that stages inside
   * an effect. It looks into a {@link StagingKind#LOCAL_FOLDER} by itself.
   */
  default OptionalLong stagingChecksum(Destination destination, String version) throws IOException {
    return OptionalLong.empty();
  }

  /**
   * One slot's data in a sealed version. The store keeps all of this but the names of the files.
   *
   * @param storageRef the path, URI or name by which the sink finds the data again. For a {@link
   *     VersionedSink} it is {@link VersionedSink#storageRef}
   * @param files the size of each file, by its name below the storageRef; empty for a table
   * @param rows how many rows there are, if the sink knows
   * @param fingerprint short text by which the sink notices a change, such as {@link
   *     FileManifest#digest}
   */
  record Sealed(
      AssetSlot slot,
      String storageRef,
      SortedMap<String, Long> files,
      Optional<Long> rows,
      String fingerprint) {}

  /**
   * Records beside the data which decision of which store a slot shows. A marker that the store
   * does not know, as after the store was restored from a backup, stops the slot. A sink must give
   * a marker back whole, which is easiest by storing its {@link #text}.
   *
   * @param generation rises with each decision for the slot. It is the fencing token: a sink never
   *     lets a lower generation replace a higher one
   * @param reach how far the slot's data goes, in microseconds since 1970, if that is known
   */
  record Marker(String storeId, long generation, String version, Optional<Long> reach) {
    private static final Pattern TEXT =
        Pattern.compile(
            "store=(\\S+)\\s+generation=(\\d{1,18})\\s+version=(\\S+)\\s++(?:reach=(-?\\d{1,18})\\s)?(?!reach=).*",
            Pattern.DOTALL);

    /** Reads what {@link #text} gave; empty if the text is no marker. */
    public static Optional<Marker> parse(String text) {
      return Optional.of(TEXT.matcher(text))
          .filter(Matcher::matches)
          .map(
              fields ->
                  new Marker(
                      fields.group(1),
                      Long.parseLong(fields.group(2)),
                      fields.group(3),
                      Optional.ofNullable(fields.group(4)).map(Long::valueOf)));
    }

    /** A few lines of ASCII, each of which ends in a line break. */
    public String text() {
      return "store=%s\ngeneration=%s\nversion=%s\n".formatted(storeId, generation, version)
          + reach.map(micros -> "reach=" + micros + "\n").orElse("");
    }

    /** Whether both name the same decision of the same store, whatever their reach. */
    public boolean isSameDecision(Marker other) {
      return storeId.equals(other.storeId)
          && generation == other.generation
          && version.equals(other.version);
    }
  }
}
