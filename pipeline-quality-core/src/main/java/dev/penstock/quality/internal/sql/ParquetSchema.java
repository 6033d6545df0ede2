package dev.penstock.quality.internal.sql;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.sql.ParquetField.FieldKind;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads the schema that a Parquet file declares, beside the types that DuckDB gives it. */
final class ParquetSchema {
  private record SchemaElement(
      String name,
      boolean repeated,
      String physical,
      String converted,
      String logical,
      String decimal,
      String type,
      List<SchemaElement> children) {}

  private ParquetSchema() {}

  static List<ParquetField> columns(QueryRunner database, Path file)
      throws SQLException, UnreadableDataException, InterruptedException {
    return database.query(
        "SELECT * FROM parquet_schema(" + DuckDbSession.patterns(List.of(file)) + ")",
        rows -> fields(next(rows)));
  }

  /** Reads an element with its children. DuckDB lists the elements depth first. */
  private static SchemaElement next(ResultSet rows) throws SQLException {
    rows.next();
    SchemaElement element =
        new SchemaElement(
            text(rows, "name"),
            text(rows, "repetition_type").equals("REPEATED"),
            text(rows, "type"),
            text(rows, "converted_type"),
            text(rows, "logical_type"),
            "DECIMAL(" + text(rows, "precision") + ", " + text(rows, "scale") + ")",
            text(rows, "duckdb_type"),
            new ArrayList<>());
    for (long left = rows.getLong("num_children"); left > 0; left--) {
      element.children.add(next(rows));
    }
    return element;
  }

  private static List<ParquetField> fields(SchemaElement group) {
    return group.children.stream().map(ParquetSchema::field).toList();
  }

  private static ParquetField field(SchemaElement element) {
    if (!element.repeated || !element.type.endsWith("[]")) {
      return single(element, element.type);
    }
    ParquetField item = single(element, element.type.substring(0, element.type.length() - 2));
    return new ParquetField(element.name, FieldKind.LIST, element.type, List.of(item.named("")));
  }

  /**
   * Unwraps the groups that writers put around lists and maps. Such a group has its child's type.
   */
  private static ParquetField single(SchemaElement element, String type) {
    if (type.equals("VARIANT") || element.children.isEmpty()) {
      return unreadable(element, type)
          .map(
              declared -> new ParquetField(element.name, FieldKind.UNREADABLE, declared, List.of()))
          .orElseGet(() -> new ParquetField(element.name, shape(element, type), type, List.of()));
    }
    List<ParquetField> children = fields(element);
    return children.size() == 1 && element.children.get(0).type.equals(type)
        ? children.get(0).named(element.name)
        : new ParquetField(
            element.name,
            type.startsWith("MAP(") ? FieldKind.MAP : FieldKind.STRUCT,
            type,
            children);
  }

  /** The declared type, if DuckDB would round its values or take them for something else. */
  private static Optional<String> unreadable(SchemaElement element, String type) {
    String logical = element.logical;
    if (element.converted.equals("DECIMAL") || logical.startsWith("DecimalType")) {
      return Optional.of(element.decimal).filter(unused -> !type.startsWith("DECIMAL"));
    }
    if (logical.matches("TimeType\\(isAdjustedToUTC=1.*NanoSeconds.*")) {
      return Optional.of("TIME(NANOS) in UTC");
    }
    boolean overlooked =
        element.converted.isEmpty()
            && logical.matches("(String|Enum|Json|Date)Type.*|IntType.*isSigned=0.*")
            && type.matches("BLOB|INTEGER|BIGINT");
    return overlooked
        ? Optional.of(
            logical.substring(0, logical.indexOf("Type")).toUpperCase(Locale.ROOT)
                + " without its converted type")
        : Optional.empty();
  }

  private static FieldKind shape(SchemaElement element, String type) {
    if (type.startsWith("TIMESTAMP")) {
      return element.physical.equals("INT96")
          ? FieldKind.INT96
          : element.logical.isEmpty() ? FieldKind.OLD_INSTANT : FieldKind.TIMESTAMP;
    }
    return switch (type) {
      case "DATE" -> FieldKind.DATE;
      case "JSON" -> FieldKind.JSON;
      case "VARIANT" -> FieldKind.VARIANT;
      default -> type.startsWith("TIME") ? FieldKind.TIME : FieldKind.PLAIN;
    };
  }

  private static String text(ResultSet rows, String column) throws SQLException {
    return requireNonNullElse(rows.getString(column), "");
  }
}
