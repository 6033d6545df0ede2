package dev.penstock.spark.internal.files;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.spark.internal.sink.hadoop.HadoopFolders;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructType;

/**
 * How a pin's files must be read. Pins with equal scans are read together.
 *
 * @param encoding that which the output declared
 * @param nulls the output's spellings of null
 * @param recursive whether there are subfolders that Spark would pass over in silence
 * @param columnFolders present if every file is in a {@code column=value} folder
 */
record FileScan(
    SparkFileFormat format,
    Optional<StructType> schema,
    Optional<String> encoding,
    List<String> nulls,
    boolean recursive,
    Optional<ColumnFolders> columnFolders) {

  /** Spark takes columns from folders only below one root, which is therefore read by itself. */
  record ColumnFolders(String root, String column) {}

  static FileScan of(Configuration hadoop, InputAsset pin, TextFileFormat reading)
      throws IOException {
    Path place = new Path(SparkPaths.qualified(pin.storageRef()));
    Optional<SparkFileFormat> named = SparkFileFormat.ofFile(place.getName());
    boolean external = pin.version().isEmpty();
    if (external && (named.isPresent() || pin.storageRef().matches(".*[*?\\[{].*"))) {
      return new FileScan(
          named.orElse(SparkFileFormat.PARQUET),
          Optional.empty(),
          Optional.empty(),
          List.of(),
          false,
          Optional.empty());
    }
    FileSystem disk = place.getFileSystem(hadoop);
    List<FileStatus> entries = HadoopFolders.visible(disk, place);
    SparkFileFormat format =
        (named.isPresent() ? named : SparkFileFormat.ofFirstFile(disk, entries))
            .or(() -> reading.format().map(SparkFileFormat::named))
            .or(() -> reading.layout().map(layout -> SparkFileFormat.CSV))
            .orElse(SparkFileFormat.PARQUET);
    List<String> nulls = format == SparkFileFormat.PARQUET ? List.of() : reading.nullValues();
    Optional<StructType> schema =
        format == SparkFileFormat.PARQUET || named.isPresent()
            ? Optional.empty()
            : SchemaFile.read(disk, place);
    if (!entries.isEmpty() && entries.stream().allMatch(FileScan::namesColumn)) {
      String column = entries.get(0).getPath().getName().split("=", 2)[0];
      return new FileScan(
          format,
          schema,
          reading.encoding(),
          nulls,
          false,
          Optional.of(new ColumnFolders(pin.storageRef(), column)));
    }
    return new FileScan(
        format,
        schema,
        reading.encoding(),
        nulls,
        !external && entries.stream().anyMatch(FileStatus::isDirectory),
        Optional.empty());
  }

  /** Whether the place is the root of a whole dataset, with a folder for each of its partitions. */
  boolean isSplitBy(String key) {
    return columnFolders.filter(folders -> folders.column().equalsIgnoreCase(key)).isPresent();
  }

  private static boolean namesColumn(FileStatus entry) {
    return entry.isDirectory() && entry.getPath().getName().contains("=");
  }
}
