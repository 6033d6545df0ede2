package dev.penstock.spark.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.spark.internal.sink.hadoop.HadoopFolders;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The types of text files that Spark wrote, kept beside them so that no reader has to guess. */
public final class SchemaFile {
  public static final String NAME = HadoopFolders.SCHEMA_FILE;

  private SchemaFile() {}

  static void write(FileSystem disk, Path folder, StructType schema) throws IOException {
    try (OutputStream out = disk.create(new Path(folder, NAME), true)) {
      out.write(schema.json().getBytes(UTF_8));
    }
  }

  public static Optional<StructType> read(FileSystem disk, Path folder) throws IOException {
    try (InputStream in = disk.open(new Path(folder, NAME))) {
      return Optional.of((StructType) DataType.fromJson(TextFile.read(in)));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }
}
