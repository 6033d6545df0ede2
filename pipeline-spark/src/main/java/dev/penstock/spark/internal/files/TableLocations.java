package dev.penstock.spark.internal.files;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalog.Table;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import scala.Option;

/**
 * Asks the session's catalog where a table points. The number of calls does not grow with the
 * number of partitions.
 */
final class TableLocations {
  private static final String SESSION_CATALOG = "spark_catalog";

  private TableLocations() {}

  /**
   * The folder of each partition by its value, or the table's own under the empty text. There are
   * none for a table that is missing, or in another catalog, which has no such call.
   */
  static Map<String, URI> of(SparkSession spark, String quotedName, boolean partitioned)
      throws AnalysisException, ReflectiveOperationException {
    if (!spark.catalog().tableExists(quotedName)) {
      return Map.of();
    }
    Table table = spark.catalog().getTable(quotedName);
    if (table.isTemporary() || !SESSION_CATALOG.equals(table.catalog())) {
      return Map.of();
    }
    var catalog = spark.sessionState().catalog();
    TableIdentifier name = new TableIdentifier(table.name(), Option.apply(table.database()));
    if (!partitioned) {
      return Map.of("", catalog.getTableMetadata(name).location());
    }
    // The method's return type differs between Scala 2.12 and 2.13.
    Object partitions =
        catalog
            .getClass()
            .getMethod("listPartitions", TableIdentifier.class, Option.class)
            .invoke(catalog, name, Option.empty());
    Map<String, URI> folders = new HashMap<>();
    for (var each = ((scala.collection.Iterable<?>) partitions).iterator(); each.hasNext(); ) {
      CatalogTablePartition partition = (CatalogTablePartition) each.next();
      folders.put(partition.spec().valuesIterator().next(), partition.location());
    }
    return folders;
  }
}
