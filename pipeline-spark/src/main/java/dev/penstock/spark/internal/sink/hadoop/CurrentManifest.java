package dev.penstock.spark.internal.sink.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.spark.internal.sink.SinkJson;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * What one slot shows to readers: the manifest with the highest generation. An object store has no
 * lock, so each has a name of its own, and a worker that wakes late can only add a lower one.
 */
record CurrentManifest(HadoopFolders tree, AssetSlot slot) {
  private static final Pattern NAME = Pattern.compile("\\d{12}\\.json");

  private static final int TRIES = 5;

  /** The file's fields, which other programs read. Format 1 had no reach. */
  record ManifestJson(
      String store,
      long generation,
      String version,
      Optional<Long> reach,
      String location,
      List<String> files) {
    ManifestJson {
      Stream.of(store, version, location, files).forEach(Objects::requireNonNull);
    }

    Sink.Marker marker() {
      return new Sink.Marker(store, generation, version, reach);
    }
  }

  Optional<Sink.Marker> marker() throws IOException {
    for (int tries = 1; ; tries++) {
      List<Path> all = all();
      if (all.isEmpty()) {
        return Optional.empty();
      }
      Path newest = all.get(all.size() - 1);
      try (InputStream in = tree.disk().open(newest)) {
        return Optional.of(
            SinkJson.read(new String(in.readAllBytes(), UTF_8), ManifestJson.class)
                .orElseThrow(
                    () ->
                        new IOException(
                            "the manifest " + newest + " is damaged; restore it or delete it"))
                .marker());
      } catch (FileNotFoundException e) {
        // A newer one has just taken its place.
        if (tries == TRIES) {
          throw e;
        }
      }
    }
  }

  boolean shows(String version) throws IOException {
    return marker().filter(marker -> marker.version().equals(version)).isPresent();
  }

  void show(Sink.Marker marker) throws IOException {
    if (marker().filter(shown -> shown.generation() >= marker.generation()).isEmpty()) {
      put(marker);
    }
    // A listing that is under way may miss the newest, so the one before it stays.
    List<Path> all = all();
    for (Path old : all.subList(0, Math.max(0, all.size() - 2))) {
      tree.delete(old);
    }
  }

  private void put(Sink.Marker marker) throws IOException {
    Path folder = tree.version(marker.version(), slot);
    if (!tree.disk().exists(folder)) {
      throw new FileNotFoundException(folder + " does not exist");
    }
    ManifestJson manifest =
        new ManifestJson(
            marker.storeId(),
            marker.generation(),
            marker.version(),
            marker.reach(),
            HadoopFolders.folder(tree.root(), marker.version(), slot),
            List.copyOf(tree.files(folder).keySet()));
    Path target =
        new Path(
            tree.manifests(slot), String.format(Locale.ROOT, "%012d.json", marker.generation()));
    tree.put(target, SinkJson.pretty(manifest) + "\n");
  }

  private List<Path> all() throws IOException {
    return tree.list(tree.manifests(slot)).stream()
        .map(FileStatus::getPath)
        .filter(file -> NAME.matcher(file.getName()).matches())
        .sorted(Comparator.comparing(Path::getName))
        .toList();
  }
}
