package dev.penstock.spark.internal.sink.hadoop;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.spi.FailureClassifier;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.SinkMessages;
import dev.penstock.runtime.spi.sink.VersionedSink;
import dev.penstock.spark.internal.session.SparkSessions;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Keeps each version of an asset in a folder on any Hadoop file system, and renames none.
 *
 * <p>This class must load where Hadoop is absent. So it assigns no type of Hadoop's to a supertype,
 * which would have the JVM's verifier load both.
 */
public final class HadoopSink implements VersionedSink {
  /** What an attempt's staging file holds while its folder is being deleted. */
  private static final String WIPED = "wiped\n";

  private interface PathsWork<T> {
    T on(HadoopFolders folders) throws IOException;
  }

  @Override
  public String stage(Destination destination, String version) throws IOException {
    return in(
        destination,
        folders -> {
          folders.disk().create(folders.staging(version), true).close();
          return HadoopFolders.folder(
              destination.location(), version, AssetSlot.whole(destination.asset()));
        });
  }

  @Override
  public List<Sealed> seal(
      Destination destination, String version, List<AssetSlot> slots, boolean copy)
      throws IOException {
    return in(
        destination,
        folders -> {
          List<Sealed> sealed = new ArrayList<>();
          requireStaging(folders, version);
          for (AssetSlot slot : slots) {
            sealed.add(
                new HadoopVersion(folders, slot, storageRef(destination, slot, version))
                    .seal()
                    .orElseThrow(() -> changed(destination)));
          }
          requireStaging(folders, version);
          return sealed;
        });
  }

  @Override
  public DataLocation locate(Destination destination, Sealed sealed) {
    return new DataLocation.RemoteFiles(sealed.storageRef(), List.copyOf(sealed.files().keySet()));
  }

  @Override
  public void requireUnchanged(Destination destination, List<Sealed> sealed) throws IOException {
    for (Sealed version : sealed) {
      if (!damage(destination, version, true).isEmpty()) {
        throw changed(destination);
      }
    }
  }

  @Override
  public List<String> findDamage(Destination destination, Sealed sealed) throws IOException {
    return damage(destination, sealed, false);
  }

  private static List<String> damage(Destination destination, Sealed sealed, boolean quick)
      throws IOException {
    return in(
        destination,
        folders ->
            new HadoopVersion(folders, sealed.slot(), sealed.storageRef()).damage(sealed, quick));
  }

  @Override
  public Optional<String> owner(Destination destination) throws IOException {
    return in(destination, folders -> folders.read(folders.owner()).map(String::strip));
  }

  @Override
  public void setOwner(Destination destination, String owner) throws IOException {
    // This check covers every change, since each launch, approval and adoption sets the owner
    // first.
    HadoopFolders.requireAtomicPut(destination.location());
    in(
        destination,
        folders -> {
          // A rename on HDFS replaces nothing, so the old owner is deleted first. That is safe,
          // since no store deletes anything while there is no owner.
          if (folders.read(folders.owner()).filter(old -> !old.strip().equals(owner)).isPresent()) {
            folders.delete(folders.owner());
          }
          folders.put(folders.owner(), owner + "\n");
          return owner;
        });
  }

  @Override
  public Map<AssetSlot, Marker> markers(Destination destination, List<AssetSlot> slots)
      throws IOException {
    return in(
        destination,
        folders -> {
          Map<AssetSlot, Marker> markers = new HashMap<>();
          for (AssetSlot slot : slots) {
            new CurrentManifest(folders, slot)
                .marker()
                .ifPresent(marker -> markers.put(slot, marker));
          }
          return markers;
        });
  }

  @Override
  public Set<String> markedPartitions(Destination destination) throws IOException {
    return destination.partitionKey().isEmpty()
        ? Set.of("")
        : in(
            destination,
            folders ->
                folders.list(folders.manifests(AssetSlot.whole(destination.asset()))).stream()
                    .map(folder -> folder.getPath().getName())
                    .collect(toSet()));
  }

  @Override
  public Sealed describe(Destination destination, AssetSlot slot, String version)
      throws IOException {
    return in(
        destination,
        folders ->
            new HadoopVersion(folders, slot, storageRef(destination, slot, version)).describe());
  }

  @Override
  public boolean hasVersion(Destination destination, AssetSlot slot, String version)
      throws IOException {
    return in(destination, folders -> folders.disk().exists(folders.version(version, slot)));
  }

  @Override
  public String storageRef(Destination destination, AssetSlot slot, String version) {
    return HadoopFolders.folder(destination.location(), version, slot);
  }

  @Override
  public Closeable lock(Destination destination) {
    return () -> {};
  }

  @Override
  public void show(Destination destination, AssetSlot slot, Marker marker) throws IOException {
    in(
        destination,
        folders -> {
          new CurrentManifest(folders, slot).show(marker);
          return marker;
        });
  }

  @Override
  public Set<String> stagedVersions(Destination destination) throws IOException {
    return in(
        destination,
        folders ->
            Set.copyOf(
                folders.list(folders.staging()).stream()
                    .map(file -> file.getPath().getName())
                    .toList()));
  }

  @Override
  public void discard(Destination destination, String version) throws IOException {
    in(
        destination,
        folders -> {
          if (!isShown(folders, destination, version)) {
            // The attempt may live on in a copy of the store, and must not seal the rest.
            folders.overwrite(folders.staging(version), WIPED);
            folders.delete(folders.version(version));
          }
          folders.delete(folders.staging(version));
          return version;
        });
  }

  @Override
  public void unstage(Destination destination, String version) throws IOException {
    in(
        destination,
        folders -> {
          folders.delete(folders.staging(version));
          return version;
        });
  }

  @Override
  public SortedMap<String, Long> listFiles(String storageRef) throws IOException {
    // The slot has no bearing on the files of a folder that is given.
    return in(
        storageRef,
        folders -> new HadoopVersion(folders, AssetSlot.whole(""), storageRef).describe().files());
  }

  @Override
  public boolean delete(Destination destination, AssetSlot slot, String version)
      throws IOException {
    return in(
        destination,
        folders -> {
          if (new CurrentManifest(folders, slot).shows(version)) {
            return false;
          }
          folders.delete(folders.version(version, slot));
          if (folders.list(folders.version(version)).stream()
              .allMatch(left -> HadoopFolders.isHidden(left.getPath().getName()))) {
            folders.delete(folders.version(version));
          }
          return true;
        });
  }

  /**
   * Whether a slot shows the version. A store that was restored from a backup may take a published
   * attempt for a dead one.
   */
  private static boolean isShown(HadoopFolders folders, Destination destination, String version)
      throws IOException {
    if (destination.partitionKey().isEmpty()) {
      return new CurrentManifest(folders, AssetSlot.whole(destination.asset())).shows(version);
    }
    for (FileStatus folder : folders.list(folders.version(version))) {
      String name = folder.getPath().getName();
      if (name.startsWith(HadoopFolders.PARTITION)
          && new CurrentManifest(
                  folders,
                  new AssetSlot(
                      destination.asset(),
                      name.replace(HadoopFolders.PARTITION, destination.partitionKey().get())))
              .shows(version)) {
        return true;
      }
    }
    return false;
  }

  private static void requireStaging(HadoopFolders folders, String version) throws IOException {
    try {
      if (folders.disk().getFileStatus(folders.staging(version)).getLen() == 0) {
        return;
      }
    } catch (FileNotFoundException e) {
      // Clean-up has already deleted the staging file too.
    }
    throw new SinkException(
        FailureClass.TRANSIENT,
        "its staging folder was deleted during the run, so some of its files may be lost. Stop whatever else cleans up there, and launch it again");
  }

  private static JobFailure changed(Destination destination) {
    return new JobFailure(
        FailureClass.CONFIG_OR_BUG,
        "Cannot publish %s: its files changed after the job returned. End every write before returning."
            .formatted(destination.asset()));
  }

  private static <T> T in(Destination destination, PathsWork<T> step) throws IOException {
    return in(destination.location(), step);
  }

  private static <T> T in(String location, PathsWork<T> step) throws IOException {
    Path root = new Path(location);
    boolean session = SparkSessions.running().isPresent();
    Configuration settings = SparkSessions.hadoop();
    // Without a session the client is not cached, since Hadoop keeps the first one of a file system
    // and the job's session may have other settings.
    try (FileSystem own = session ? null : FileSystem.newInstance(root.toUri(), settings)) {
      return step.on(new HadoopFolders(own == null ? root.getFileSystem(settings) : own, location));
    } catch (ClosedByInterruptException | SinkException | JobFailure e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw explain(e, session);
    }
  }

  private static SinkException explain(Exception e, boolean session) {
    FailureClass found =
        e instanceof AccessDeniedException
            ? FailureClass.AUTH
            : SinkException.classify(e, FailureClassifier.Phase.EXECUTE)
                .orElse(FailureClass.CONFIG_OR_BUG);
    String hint =
        session || found.isRetryable()
            ? ""
            : ". No Spark session is running, so give the file system's settings to spark-submit, or start the session before the run";
    return new SinkException(found, SinkMessages.redact(String.valueOf(e.getMessage())) + hint);
  }
}
