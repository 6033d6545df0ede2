package dev.penstock.spark.internal.sink.hadoop;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.spi.FailureClassifier;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.SinkException;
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
    T on(HadoopFolders tree) throws IOException;
  }

  public HadoopSink() {}

  @Override
  public String name() {
    return OutputSpec.HADOOP_SINK;
  }

  @Override
  public String stage(AssetLayout layout, String version) throws IOException {
    return in(
        layout,
        tree -> {
          tree.disk().create(tree.staging(version), true).close();
          return HadoopFolders.folder(layout.location(), version, AssetSlot.whole(layout.asset()));
        });
  }

  @Override
  public List<Sealed> seal(AssetLayout layout, String version, List<AssetSlot> slots, boolean copy)
      throws IOException {
    return in(
        layout,
        tree -> {
          List<Sealed> sealed = new ArrayList<>();
          requireStaging(tree, version);
          for (AssetSlot slot : slots) {
            sealed.add(
                new HadoopVersion(tree, slot, folder(layout, slot, version))
                    .seal()
                    .orElseThrow(() -> changed(layout)));
          }
          requireStaging(tree, version);
          return sealed;
        });
  }

  @Override
  public DataLocation place(AssetLayout layout, Sealed sealed) {
    return new DataLocation.RemoteFiles(sealed.storageRef(), List.copyOf(sealed.files().keySet()));
  }

  @Override
  public void verify(AssetLayout layout, List<Sealed> sealed) throws IOException {
    for (Sealed version : sealed) {
      if (!damage(layout, version, true).isEmpty()) {
        throw changed(layout);
      }
    }
  }

  @Override
  public List<String> damage(AssetLayout layout, Sealed sealed) throws IOException {
    return damage(layout, sealed, false);
  }

  private static List<String> damage(AssetLayout layout, Sealed sealed, boolean quick)
      throws IOException {
    return in(
        layout,
        tree -> new HadoopVersion(tree, sealed.slot(), sealed.storageRef()).damage(sealed, quick));
  }

  @Override
  public Optional<String> owner(AssetLayout layout) throws IOException {
    return in(layout, tree -> tree.read(tree.owner()).map(String::strip));
  }

  @Override
  public void own(AssetLayout layout, String owner) throws IOException {
    // Every launch, approval and adoption takes the location over before it changes anything.
    HadoopFolders.requireAtomicPut(layout.location());
    in(
        layout,
        tree -> {
          // A rename on HDFS replaces nothing. While there is no owner, no store deletes anything.
          if (tree.read(tree.owner()).filter(old -> !old.strip().equals(owner)).isPresent()) {
            tree.delete(tree.owner());
          }
          tree.put(tree.owner(), owner + "\n");
          return owner;
        });
  }

  @Override
  public Map<AssetSlot, Marker> markers(AssetLayout layout, List<AssetSlot> slots) throws IOException {
    return in(
        layout,
        tree -> {
          Map<AssetSlot, Marker> markers = new HashMap<>();
          for (AssetSlot slot : slots) {
            new CurrentManifest(tree, slot).marker().ifPresent(marker -> markers.put(slot, marker));
          }
          return markers;
        });
  }

  @Override
  public Set<String> marked(AssetLayout layout) throws IOException {
    return layout.partitionKey().isEmpty()
        ? Set.of("")
        : in(
            layout,
            tree ->
                tree.list(tree.manifests(AssetSlot.whole(layout.asset()))).stream()
                    .map(folder -> folder.getPath().getName())
                    .collect(toSet()));
  }

  @Override
  public Sealed describe(AssetLayout layout, AssetSlot slot, String version) throws IOException {
    return in(
        layout, tree -> new HadoopVersion(tree, slot, folder(layout, slot, version)).describe());
  }

  @Override
  public boolean has(AssetLayout layout, AssetSlot slot, String version) throws IOException {
    return in(layout, tree -> tree.disk().exists(tree.version(version, slot)));
  }

  @Override
  public String folder(AssetLayout layout, AssetSlot slot, String version) {
    return HadoopFolders.folder(layout.location(), version, slot);
  }

  @Override
  public Closeable lock(AssetLayout layout) {
    return () -> {};
  }

  @Override
  public void show(AssetLayout layout, AssetSlot slot, Marker marker) throws IOException {
    in(
        layout,
        tree -> {
          new CurrentManifest(tree, slot).show(marker);
          return marker;
        });
  }

  @Override
  public Set<String> staged(AssetLayout layout) throws IOException {
    return in(
        layout,
        tree ->
            Set.copyOf(
                tree.list(tree.staging()).stream().map(file -> file.getPath().getName()).toList()));
  }

  @Override
  public boolean tidy(AssetLayout layout, String version, PublicationStore.StagingState standing) throws IOException {
    boolean dead = standing == PublicationStore.StagingState.DEAD;
    return standing != PublicationStore.StagingState.LIVE
        && in(
            layout,
            tree -> {
              if (dead && !isShown(tree, layout, version)) {
                // The attempt may live on in a copy of the store, and must not seal the rest.
                tree.overwrite(tree.staging(version), WIPED);
                tree.delete(tree.version(version));
              }
              tree.delete(tree.staging(version));
              return dead;
            });
  }

  @Override
  public boolean delete(AssetLayout layout, AssetSlot slot, String version) throws IOException {
    return in(
        layout,
        tree -> {
          if (new CurrentManifest(tree, slot).shows(version)) {
            return false;
          }
          tree.delete(tree.version(version, slot));
          if (tree.list(tree.version(version)).stream()
              .allMatch(left -> HadoopFolders.isHidden(left.getPath().getName()))) {
            tree.delete(tree.version(version));
          }
          return true;
        });
  }

  /** A store that was restored from a backup may take a published attempt for a dead one. */
  private static boolean isShown(HadoopFolders tree, AssetLayout layout, String version) throws IOException {
    if (layout.partitionKey().isEmpty()) {
      return new CurrentManifest(tree, AssetSlot.whole(layout.asset())).shows(version);
    }
    for (FileStatus folder : tree.list(tree.version(version))) {
      String name = folder.getPath().getName();
      if (name.startsWith(HadoopFolders.PARTITION)
          && new CurrentManifest(
                  tree,
                  new AssetSlot(
                      layout.asset(), name.replace(HadoopFolders.PARTITION, layout.partitionKey().get())))
              .shows(version)) {
        return true;
      }
    }
    return false;
  }

  private static void requireStaging(HadoopFolders tree, String version) throws IOException {
    try {
      if (tree.disk().getFileStatus(tree.staging(version)).getLen() == 0) {
        return;
      }
    } catch (FileNotFoundException e) {
      // The wipe has ended.
    }
    throw new SinkException(
        FailureClass.TRANSIENT,
        "its staging folder was deleted during the run, so some of its files may be lost. Stop whatever else cleans up there, and launch it again");
  }

  private static JobFailure changed(AssetLayout layout) {
    return new JobFailure(
        FailureClass.CONFIG_OR_BUG,
        "Cannot publish %s: its files changed after the job returned. End every write before returning."
            .formatted(layout.asset()));
  }

  private static <T> T in(AssetLayout layout, PathsWork<T> step) throws IOException {
    Path root = new Path(layout.location());
    boolean session = SparkSessions.running().isPresent();
    Configuration settings = SparkSessions.hadoop();
    // Hadoop keeps the first client of a file system, and the job's session may have other
    // settings.
    try (FileSystem own = session ? null : FileSystem.newInstance(root.toUri(), settings)) {
      return step.on(new HadoopFolders(own == null ? root.getFileSystem(settings) : own, layout.location()));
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
            : FailureAnalysis.classify(e, FailureClassifier.Phase.EXECUTE, false)
                .orElse(FailureClass.CONFIG_OR_BUG);
    String hint =
        session || found.isRetryable()
            ? ""
            : ". No Spark session is running, so give the file system's settings to spark-submit, or start the session before the run";
    return new SinkException(
        found, SafeText.shorten(SecretRedactor.PATTERNS.apply(String.valueOf(e.getMessage())), 500) + hint);
  }
}
