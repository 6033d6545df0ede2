package dev.penstock.spark.internal.sink.iceberg.table;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.session.SparkSessions;
import java.util.Optional;
import org.apache.spark.SparkConf;

/** Whether this process has Iceberg, and the settings of a table's catalog. */
public final class IcebergAvailability {
  private IcebergAvailability() {}

  /** Says what is missing, as a clause. */
  public static Optional<String> lack(AssetLayout layout) {
    if (!layout.location().matches(OutputSpec.ICEBERG_NAME)) {
      return Optional.of("that is no Iceberg table's name. Write catalog.database.name");
    }
    try {
      Class.forName(
          "org.apache.iceberg.spark.SparkCatalog", false, IcebergAvailability.class.getClassLoader());
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      return Optional.of(
          "Iceberg is not on the classpath. Add the iceberg-spark-runtime jar for your Spark");
    }
    String key = key(layout);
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

  public static void require(AssetLayout layout) throws SinkException {
    Optional<String> lack = lack(layout);
    if (lack.isPresent()) {
      throw new SinkException(FailureClass.CONFIG_OR_BUG, lack.get());
    }
  }

  /** The setting that names the catalog's class, and starts its other settings. */
  static String key(AssetLayout layout) {
    return "spark.sql.catalog." + catalog(layout);
  }

  static String catalog(AssetLayout layout) {
    return layout.location().substring(0, layout.location().indexOf('.'));
  }
}
