package dev.penstock.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.text.LocationSyntax;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Publication;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.session.SparkSessions;
import dev.penstock.testkit.SinkFixture;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** Parquet that Spark writes below a local folder or a URI, read as an outsider would. */
public final class FilesFixture implements SinkFixture {
  private final String root;

  public FilesFixture(String root) {
    this.root = root;
  }

  /** Rows written {@code day,id,note}. */
  public static Dataset<Row> frame(List<String> rows) {
    return LocalSpark.get()
        .createDataFrame(
            rows.stream()
                .map(row -> row.split(",", -1))
                .map(cells -> RowFactory.create(cells[0], Integer.valueOf(cells[1]), cells[2]))
                .toList(),
            StructType.fromDDL("day string, id int, note string"))
        .selectExpr("date(day) AS day", "id", "note")
        .coalesce(1);
  }

  /** Each row's values as text, between commas. */
  public static List<String> lines(Dataset<Row> rows) {
    String cells =
        Stream.of(rows.columns())
            .map(name -> "coalesce(string(" + SparkColumns.quoted(name) + "), 'NULL')")
            .collect(joining(", "));
    return rows.selectExpr("concat_ws(',', " + cells + ")").collectAsList().stream()
        .map(row -> row.getString(0))
        .toList();
  }

  @Override
  public Output output(String asset) {
    return LocationSyntax.isUri(root)
        ? Output.of(asset).location(URI.create(root + "/" + asset))
        : Output.of(asset).location(new File(root, asset).toPath());
  }

  @Override
  public Map<String, String> variables() {
    return Map.of();
  }

  @Override
  public void stage(Run run, String asset, List<String> rows) {
    SparkAssets.write(run, asset, frame(rows));
  }

  @Override
  public List<String> read(String asset) {
    String current = root + "/" + asset + "/current";
    List<String> slots =
        children(current).stream()
            .filter(name -> name.startsWith("day="))
            .map(name -> current + "/" + name)
            .toList();
    String[] files =
        (slots.isEmpty() ? List.of(current) : slots)
            .stream().flatMap(this::files).toArray(String[]::new);
    return files.length == 0
        ? List.of()
        : lines(LocalSpark.get().read().schema("day date, id int, note string").parquet(files));
  }

  @Override
  public int unpublished(String asset, ControlPlane store) {
    Set<String> attempts = new HashSet<>(children(root + "/" + asset + "/staging"));
    String versions = root + "/" + asset + "/versions";
    // SeaweedFS goes on listing an emptied folder for a while.
    children(versions).stream()
        .filter(name -> !root.startsWith("s3a:") || holdsAFile(versions + "/" + name))
        .forEach(attempts::add);
    store.assets().history(asset, 1_000).stream()
        .filter(version -> version.publication() == Publication.PUBLISHED)
        .forEach(version -> attempts.remove(version.version()));
    return attempts.size();
  }

  @Override
  public void close() {}

  private Stream<String> files(String slot) {
    if (!LocationSyntax.isUri(root)) {
      return children(slot).stream()
          .filter(name -> name.endsWith(".parquet"))
          .map(name -> slot + "/" + name);
    }
    return children(slot).stream()
        .filter(name -> name.endsWith(".json"))
        .max(Comparator.naturalOrder())
        .stream()
        .flatMap(
            newest -> {
              Path file = new Path(slot, newest);
              try (InputStream in = disk(file).open(file)) {
                Map<?, ?> manifest =
                    JsonCodec.read(new String(in.readAllBytes(), UTF_8), Map.class);
                return ((List<?>) manifest.get("files"))
                    .stream().map(name -> manifest.get("location") + "/" + name);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  private static List<String> children(String folder) {
    try {
      Path path = new Path(folder);
      return disk(path).exists(path)
          ? Stream.of(disk(path).listStatus(path)).map(file -> file.getPath().getName()).toList()
          : List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean holdsAFile(String folder) {
    try {
      Path path = new Path(folder);
      return disk(path).listFiles(path, true).hasNext();
    } catch (FileNotFoundException e) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static FileSystem disk(Path path) throws IOException {
    return path.getFileSystem(SparkSessions.hadoop(LocalSpark.get()));
  }
}
