package dev.penstock.spark.internal.sink.iceberg.table;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.session.SparkSessions;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Opens a table through a session's catalog, or else through one made from Spark's settings. */
public final class IcebergCatalogs {
  private IcebergCatalogs() {}

  public static <T> T on(
      Optional<SparkSession> session, Destination destination, IcebergWork<T> step)
      throws IOException {
    try {
      if (session.isPresent()) {
        return on(ofSession(session.get(), destination), destination, step);
      }
      Catalog own = ofSettings(destination);
      try {
        return on(own, destination, step);
      } finally {
        if (own instanceof Closeable open) {
          open.close();
        }
      }
    } catch (SinkException e) {
      throw e;
    } catch (Exception | NoClassDefFoundError e) {
      // Scala throws checked exceptions that it does not declare.
      throw IcebergFailures.explain(e);
    }
  }

  /** The table's name as Spark's parser takes it. */
  public static String quoted(String name) {
    return Stream.of(name.split("\\.")).map(SparkColumns::quoted).collect(Collectors.joining("."));
  }

  // A session caches tables, so the entry is invalidated before and after: neither side may see an
  // old state.
  private static <T> T on(Catalog catalog, Destination destination, IcebergWork<T> step)
      throws IOException {
    TableIdentifier name =
        TableIdentifier.parse(destination.location().replaceFirst("[^.]*\\.", ""));
    catalog.invalidateTable(name);
    try {
      if (!(catalog.loadTable(name) instanceof BaseTable table)) {
        throw new SinkException(
            FailureClass.CONFIG_OR_BUG, "it is no table of data. Name the table itself");
      }
      return step.run(new IcebergTarget(destination, table.operations()));
    } finally {
      catalog.invalidateTable(name);
    }
  }

  // Spark takes a catalog's settings from the thread's active session, whichever is asked.
  private static Catalog ofSession(SparkSession spark, Destination destination)
      throws SinkException {
    var active = SparkSession.getActiveSession();
    SparkSession.setActiveSession(spark);
    try {
      return Spark3Util.loadIcebergCatalog(spark, IcebergAvailability.catalog(destination));
    } catch (IllegalArgumentException e) {
      throw IcebergFailures.missingJar(e)
          .orElseGet(
              () ->
                  IcebergFailures.because(
                      e,
                      FailureClass.CONFIG_OR_BUG,
                      IcebergAvailability.key(destination)
                          + " does not give an Iceberg catalog. Check its settings"));
    } finally {
      if (active.isDefined()) {
        SparkSession.setActiveSession(active.get());
      } else {
        SparkSession.clearActiveSession();
      }
    }
  }

  private static Catalog ofSettings(Destination destination) {
    Map<String, String> options = new HashMap<>();
    Configuration hadoop = SparkSessions.hadoop();
    for (var setting :
        new SparkConf().getAllWithPrefix(IcebergAvailability.key(destination) + ".")) {
      options.put(setting._1(), setting._2());
      if (setting._1().startsWith("hadoop.")) {
        hadoop.set(setting._1().substring("hadoop.".length()), setting._2());
      }
    }
    return CatalogUtil.buildIcebergCatalog(
        IcebergAvailability.catalog(destination), options, hadoop);
  }
}
