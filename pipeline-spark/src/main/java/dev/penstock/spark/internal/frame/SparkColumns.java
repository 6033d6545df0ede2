package dev.penstock.spark.internal.frame;

import dev.penstock.runtime.internal.model.quality.SchemaField;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds and names columns literally, whatever dots or quotes they hold. */
public final class SparkColumns {
  private SparkColumns() {}

  public static Column named(String name) {
    return functions.col(quoted(name));
  }

  public static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** The column of that name, or else of that name in other letter case. */
  public static Optional<StructField> find(StructType schema, String name) {
    return Stream.of(schema.fields())
        .filter(field -> field.name().equalsIgnoreCase(name))
        .min(Comparator.comparing(field -> !field.name().equals(name)));
  }

  public static List<SchemaField> fields(StructType schema) {
    return Stream.of(schema.fields())
        .map(field -> new SchemaField(field.name(), field.dataType().catalogString(), false))
        .toList();
  }
}
