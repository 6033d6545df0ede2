package dev.penstock.spark.internal.quality;

import static java.util.Objects.requireNonNull;

import dev.penstock.spark.internal.session.SparkSessions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.util.SerializableConfiguration;

/** Reads the statistics of Parquet files, and none of their rows. */
final class ParquetFooters {
  private static final int FILES_ON_DRIVER = 16;

  /**
   * What the footers of a part say.
   *
   * @param columns by position; one that some row group has no statistics for is left out
   */
  record FooterSummary(long rows, Map<Integer, FooterStats> columns) {
    FooterSummary plus(FooterSummary other) {
      if (rows == 0 || other.rows == 0) {
        return rows == 0 ? other : this;
      }
      Map<Integer, FooterStats> both = new HashMap<>(columns);
      both.keySet().retainAll(other.columns.keySet());
      both.replaceAll((position, stats) -> stats.plus(requireNonNull(other.columns.get(position))));
      return new FooterSummary(rows + other.rows, both);
    }
  }

  private ParquetFooters() {}

  /**
   * Summarises the footers of each part. If one is unreadable it gives none, and the scan says why.
   */
  static Map<Integer, FooterSummary> read(CheckedFrame frame, List<SealedFrame> parts) {
    List<String> files = new ArrayList<>();
    for (int part = 0; part < parts.size(); part++) {
      for (String file : parts.get(part).parquet()) {
        files.add(part + " " + file);
      }
    }
    if (files.isEmpty()) {
      return Map.of();
    }
    List<StructField> fields = frame.fields();
    Configuration hadoop = SparkSessions.hadoop(frame.spark());
    if (files.size() <= FILES_ON_DRIVER) {
      return read(files.iterator(), fields, hadoop).orElse(Map.of());
    }
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(frame.spark().sparkContext());
    SerializableConfiguration settings = new SerializableConfiguration(hadoop);
    int tasks = Math.min(files.size() / FILES_ON_DRIVER, 4 * spark.defaultParallelism());
    byte[] merged =
        spark
            .parallelize(files, tasks)
            .mapPartitions(some -> RecordSerializer.result(read(some, fields, settings.value())))
            .reduce(RecordSerializer.merging(ParquetFooters::merge));
    return RecordSerializer.<Optional<Map<Integer, FooterSummary>>>unpack(merged).orElse(Map.of());
  }

  private static Optional<Map<Integer, FooterSummary>> merge(
      Optional<Map<Integer, FooterSummary>> some, Optional<Map<Integer, FooterSummary>> more) {
    if (some.isEmpty() || more.isEmpty()) {
      return Optional.empty();
    }
    more.get().forEach((part, summary) -> some.get().merge(part, summary, FooterSummary::plus));
    return some;
  }

  private static Optional<Map<Integer, FooterSummary>> read(
      Iterator<String> files, List<StructField> fields, Configuration hadoop) {
    Map<Integer, FooterSummary> parts = new HashMap<>();
    while (files.hasNext()) {
      String[] partAndFile = files.next().split(" ", 2);
      Path path = new Path(partAndFile[1]);
      try (ParquetFileReader file =
          ParquetFileReader.open(
              HadoopInputFile.fromPath(path, hadoop),
              HadoopReadOptions.builder(hadoop, path).build())) {
        parts.merge(
            Integer.valueOf(partAndFile[0]),
            summary(file.getFooter(), fields),
            FooterSummary::plus);
      } catch (IOException | RuntimeException e) {
        return Optional.empty();
      }
    }
    return Optional.of(parts);
  }

  private static FooterSummary summary(ParquetMetadata footer, List<StructField> fields) {
    FooterSummary all = new FooterSummary(0, Map.of());
    for (BlockMetaData group : footer.getBlocks()) {
      Map<String, ColumnChunkMetaData> chunks = new HashMap<>();
      group.getColumns().stream()
          .filter(chunk -> chunk.getPath().size() == 1)
          .forEach(chunk -> chunks.put(chunk.getPath().toArray()[0], chunk));
      Map<Integer, FooterStats> columns = new HashMap<>();
      for (int i = 0; i < fields.size(); i++) {
        int position = i;
        Optional.ofNullable(chunks.get(fields.get(i).name()))
            .flatMap(
                chunk ->
                    FooterStats.of(
                        chunk, fields.get(position).dataType(), footer.getFileMetaData()))
            .ifPresent(stats -> columns.put(position, stats));
      }
      all = all.plus(new FooterSummary(group.getRowCount(), columns));
    }
    return all;
  }
}
