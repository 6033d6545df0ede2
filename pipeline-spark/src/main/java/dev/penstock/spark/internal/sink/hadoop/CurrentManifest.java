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
 * The manifest that readers of one slot follow, which is the one with the highest generation. An
 * object store has no lock, so each manifest has a name of its own, and a worker that wakes late
 * can only add a lower one.
 */
record CurrentManifest(HadoopFolders folders, AssetSlot slot) {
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
      try (InputStream in = folders.disk().open(newest)) {
        return Optional.of(
            SinkJson.read(new String(in.readAllBytes(), UTF_8), ManifestJson.class)
                .orElseThrow(
                    () ->
                        new IOException(
                            "the manifest " + newest + " is damaged; restore it or delete it"))
                .marker());
      } catch (FileNotFoundException e) {
        // A newer manifest has just taken its place.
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
      folders.delete(old);
    }
  }

  private void put(Sink.Marker marker) throws IOException {
    Path folder = folders.version(marker.version(), slot);
    if (!folders.disk().exists(folder)) {
      throw new FileNotFoundException(folder + " does not exist");
    }
    ManifestJson manifest =
        new ManifestJson(
            marker.storeId(),
            marker.generation(),
            marker.version(),
            marker.reach(),
            HadoopFolders.folder(folders.root(), marker.version(), slot),
            List.copyOf(folders.files(folder).keySet()));
    Path target =
        new Path(
            folders.manifests(slot), String.format(Locale.ROOT, "%012d.json", marker.generation()));
    folders.put(target, SinkJson.pretty(manifest) + "\n");
  }

  private List<Path> all() throws IOException {
    return folders.list(folders.manifests(slot)).stream()
        .map(FileStatus::getPath)
        .filter(file -> NAME.matcher(file.getName()).matches())
        .sorted(Comparator.comparing(Path::getName))
        .toList();
  }
}
