package dev.penstock.spark.internal.sink.iceberg.table;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.session.SparkSessions;
import java.util.Optional;
import org.apache.spark.SparkConf;

/** Tells whether this process has Iceberg, and the settings of a table's catalog. */
public final class IcebergAvailability {
  private IcebergAvailability() {}

  /** Says what is missing, as a clause. */
  public static Optional<String> findMissing(Destination destination) {
    if (!BuiltInSinks.isIcebergName(destination.location())) {
      return Optional.of("that is no Iceberg table's name. Write catalog.database.name");
    }
    try {
      Class.forName(
          "org.apache.iceberg.spark.SparkCatalog",
          false,
          IcebergAvailability.class.getClassLoader());
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      return Optional.of(
          "Iceberg is not on the classpath. Add the iceberg-spark-runtime jar for your Spark");
    }
    String key = key(destination);
    boolean configured =
        SparkSessions.running()
            .map(spark -> spark.conf().getOption(key).isDefined())
            .orElseGet(() -> new SparkConf().contains(key));
    return configured
        ? Optional.empty()
        : Optional.of(
            key
                + " is not set. Give the catalog's settings to spark-submit, or start the session that has them before the run");
  }

  public static void require(Destination destination) throws SinkException {
    Optional<String> lack = findMissing(destination);
    if (lack.isPresent()) {
      throw new SinkException(FailureClass.CONFIG_OR_BUG, lack.get());
    }
  }

  /** The setting that names the catalog's class, and starts its other settings. */
  static String key(Destination destination) {
    return "spark.sql.catalog." + catalog(destination);
  }

  static String catalog(Destination destination) {
    return destination.location().substring(0, destination.location().indexOf('.'));
  }
}
