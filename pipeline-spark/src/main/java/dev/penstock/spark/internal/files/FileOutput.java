package dev.penstock.spark.internal.files;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.publish.OutputServices;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.sink.StagingKind;
import dev.penstock.spark.internal.frame.RowPartitioner;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.session.SparkSessions;
import dev.penstock.spark.internal.sink.hadoop.HadoopFolders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;

/**
 * One write of a frame to an output's staging folder. The partition's column stays in the files.
 */
public final class FileOutput {
  private final OutputServices output;
  private final Dataset<Row> rows;
  private final SparkSession spark;
  private final SparkFileFormat format;
  private final List<Partition> partitions;
  private final String asset;

  public FileOutput(OutputServices output, Dataset<Row> rows) {
    this.output = output;
    this.rows = rows;
    spark = rows.sparkSession();
    format = SparkFileFormat.of(output.spec());
    partitions = output.partitions();
    asset = output.spec().asset();
  }

  /** Writes the rows of a stream's step to a folder that does not exist yet. */
  public static void writeStep(OutputSpec output, Dataset<Row> rows, FileSystem disk, Path folder)
      throws IOException {
    requireWritable(output, rows);
    SparkFileFormat format = SparkFileFormat.of(output);
    format.writer(rows.write()).save(folder.toString());
    if (format != SparkFileFormat.PARQUET) {
      SchemaFile.write(disk, folder, rows.schema());
    }
  }

  private static void requireWritable(OutputSpec output, Dataset<Row> rows) {
    String asset = output.asset();
    if (SparkFileFormat.of(output) == SparkFileFormat.CSV && rows.columns().length == 1) {
      throw PipelineException.invalid(
          "Cannot write %s as CSV of one column: Spark would leave out the rows that are null. Use parquet or jsonl, or add a column."
              .formatted(asset));
    }
    Optional<String> encoding = output.encoding().filter(name -> !name.equals("UTF-8"));
    if (encoding.isPresent()) {
      throw PipelineException.invalid(
          "Cannot write %s in %s: SparkAssets writes text as UTF-8. Remove the output's encoding."
              .formatted(asset, encoding.get()));
    }
  }

  public void write() {
    SparkPaths.requireShared(spark, "write " + asset, output.layout().location());
    requireWritable(output.spec(), rows);
    Path root = new Path(SparkPaths.qualified(output.stage()));
    try {
      FileSystem disk = root.getFileSystem(SparkSessions.hadoop(spark));
      List<Path> folders =
          partitions.isEmpty()
              ? List.of(root)
              : partitions.stream().map(each -> folder(root, each)).toList();
      if (folders.size() == 1) {
        writer(rows).save(folders.get(0).toString());
        requireInPartition(folders.get(0));
      } else {
        writeSeveral(disk, root);
      }
      for (Path folder : format == SparkFileFormat.PARQUET ? List.<Path>of() : folders) {
        SchemaFile.write(disk, folder, rows.schema());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void writeSeveral(FileSystem disk, Path root) throws IOException {
    StructField key =
        key()
            .orElseThrow(
                () ->
                    PipelineException.invalid(
                        "Cannot write %s: the run covers %s partitions, and the rows have no column %s to tell them apart. Add it."
                            .formatted(asset, partitions.size(), partitions.get(0).key())));
    writer(rows.withColumn(HadoopFolders.PARTITION, partitioner().of(key)))
        .partitionBy(HadoopFolders.PARTITION)
        .save(root.toString());
    if (disk.exists(new Path(root, HadoopFolders.partitionFolder(RowPartitioner.OUTSIDE)))) {
      throw RowPartitioner.stray(asset, partitions);
    }
    for (Partition partition : partitions) {
      Path written = new Path(root, HadoopFolders.partitionFolder(partition.value()));
      Path folder = folder(root, partition);
      if (!written.equals(folder) && disk.exists(written)) {
        moveFiles(disk, written, folder);
      } else if (!disk.exists(folder) || disk.listStatus(folder).length == 0) {
        writer(spark.createDataFrame(List.<Row>of(), rows.schema())).save(folder.toString());
      }
    }
  }

  /**
   * Fails if a staged row belongs to another partition. It is skipped under a contract, which has a
   * rule for that and needs no extra pass.
   */
  private void requireInPartition(Path folder) {
    Optional<StructField> key = key();
    if (key.isEmpty() || output.spec().contract().isPresent()) {
      return;
    }
    Dataset<Row> staged =
        format.reader(spark).schema(rows.schema()).load(SparkPaths.literal(folder.toString()));
    if (!staged
        .where(partitioner().of(key.get()).equalTo(RowPartitioner.OUTSIDE))
        .select(SparkColumns.named(key.get().name()))
        .isEmpty()) {
      throw RowPartitioner.stray(asset, partitions);
    }
  }

  private Path folder(Path root, Partition partition) {
    return output.layout().staging() == StagingKind.HADOOP_FOLDER
        ? new Path(root, HadoopFolders.partitionFolder(partition.value()))
        : new Path(root, partition.toString());
  }

  private static void moveFiles(FileSystem disk, Path from, Path to) throws IOException {
    disk.mkdirs(to);
    for (FileStatus file : disk.listStatus(from)) {
      if (!disk.rename(file.getPath(), new Path(to, file.getPath().getName()))) {
        throw new IOException("Cannot move " + file.getPath() + " to " + to);
      }
    }
    disk.delete(from, true);
  }

  private DataFrameWriter<Row> writer(Dataset<Row> frame) {
    return format.writer(frame.write().mode(SaveMode.Append));
  }

  private Optional<StructField> key() {
    return partitions.stream()
        .findFirst()
        .flatMap(first -> SparkColumns.find(rows.schema(), first.key()));
  }

  private RowPartitioner partitioner() {
    return new RowPartitioner(output.layout().timeline(), partitions);
  }
}
