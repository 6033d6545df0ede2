package dev.penstock.spark.internal.files;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.session.SparkSessions;
import dev.penstock.spark.internal.sink.hadoop.HadoopFolders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of a published folder, less the partition's, and whether a table can read them.
 *
 * @param inferred whether the types are Spark's guess, as for JSON Lines that a job wrote itself
 */
record FolderColumns(
    SparkSession spark,
    FileInput input,
    SparkFileFormat format,
    boolean inferred,
    List<StructField> fields) {
  private static final String UNREADABLE = "_penstock_unreadable";
  private static final List<DataType> INTEGERS =
      List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

  static FolderColumns of(SparkSession spark, AssetLayout layout, String folder)
      throws IOException {
    Path path = new Path(SparkPaths.qualified(folder));
    FileSystem disk = path.getFileSystem(SparkSessions.hadoop(spark));
    SparkFileFormat format =
        SparkFileFormat.ofFirstFile(disk, HadoopFolders.visible(disk, path))
            .orElse(SparkFileFormat.PARQUET);
    if (format == SparkFileFormat.CSV || format == SparkFileFormat.TSV) {
      throw new IOException("a catalog reads CSV by position; write Parquet or JSON Lines");
    }
    FileInput input = FileInput.whole(spark, layout.asset(), folder);
    return new FolderColumns(
        spark,
        input,
        format,
        format == SparkFileFormat.JSONL && SchemaFile.read(disk, path).isEmpty(),
        Stream.of(input.read(reader -> reader).schema().fields())
            .filter(field -> layout.partitionKey().filter(field.name()::equalsIgnoreCase).isEmpty())
            .toList());
  }

  /** The columns that a table lacks. Throws if it has one that cannot read the folder's. */
  List<StructField> missingFrom(StructType table) {
    List<StructField> missing = new ArrayList<>();
    for (StructField field : fields) {
      Optional<StructField> column = SparkColumns.find(table, field.name());
      if (column.isPresent()) {
        requireReadable(column.get(), field);
      } else if (!field.dataType().equals(DataTypes.NullType)) {
        missing.add(field);
      }
    }
    return missing;
  }

  private void requireReadable(StructField column, StructField field) {
    if (reads(column, field, this::widens)
        || (inferred && reads(column, field, (wanted, found) -> true) && parses(column))) {
      return;
    }
    throw PipelineException.invalid(
        ("its column %s %s cannot read the published %s %s; publish again with the column as the"
                + " table has it, or publish every partition in the new form and drop the table,"
                + " which the next launch makes anew")
            .formatted(
                column.name(),
                column.dataType().catalogString(),
                field.name(),
                field.dataType().catalogString()));
  }

  // Spark matches the names in JSON by their exact letters, and those in Parquet in any case.
  private boolean reads(
      StructField column, StructField field, BiPredicate<DataType, DataType> converts) {
    return (format == SparkFileFormat.PARQUET || column.name().equals(field.name()))
        && reads(column.dataType(), field.dataType(), converts);
  }

  private boolean reads(DataType wanted, DataType found, BiPredicate<DataType, DataType> converts) {
    if (wanted instanceof StructType table && found instanceof StructType files) {
      return Stream.of(files.fields())
          .allMatch(
              field ->
                  SparkColumns.find(table, field.name())
                      .filter(column -> reads(column, field, converts))
                      .isPresent());
    }
    if (wanted instanceof ArrayType table && found instanceof ArrayType files) {
      return reads(table.elementType(), files.elementType(), converts);
    }
    if (wanted instanceof MapType table && found instanceof MapType files) {
      return reads(table.keyType(), files.keyType(), converts)
          && reads(table.valueType(), files.valueType(), converts);
    }
    return wanted.equals(found) || converts.test(wanted, found);
  }

  private boolean widens(DataType wanted, DataType found) {
    boolean json = format == SparkFileFormat.JSONL;
    if (found.equals(DataTypes.NullType) || (json && wanted.equals(DataTypes.StringType))) {
      return true;
    }
    boolean widerInteger =
        INTEGERS.contains(found) && INTEGERS.indexOf(wanted) > INTEGERS.indexOf(found);
    // Spark 3 reads a number in Parquet only at the width that it is stored in.
    if (!json && spark.version().startsWith("3.")) {
      return widerInteger && !wanted.equals(DataTypes.LongType);
    }
    return widerInteger
        || (wanted.equals(DataTypes.DoubleType) && found.equals(DataTypes.FloatType))
        || (wanted instanceof DecimalType decimal && decimal.isWiderThan(found));
  }

  /**
   * Whether the values can be read as the column's type. A guessed type says too little, since a
   * date is guessed to be text.
   */
  private boolean parses(StructField column) {
    Dataset<Row> rows =
        input.read(
            reader ->
                reader
                    .schema(new StructType().add(column).add(UNREADABLE, DataTypes.StringType))
                    .option("mode", "PERMISSIVE")
                    .option("columnNameOfCorruptRecord", UNREADABLE));
    // Spark parses only the columns that a query uses.
    return rows.agg(functions.count(UNREADABLE), functions.count(SparkColumns.named(column.name())))
            .first()
            .getLong(0)
        == 0;
  }
}
