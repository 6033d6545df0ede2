package dev.penstock.matrix;

import java.nio.file.Path;

/** A supported Spark, and the jars that go with it. */
enum SparkVersion {
  V3("3.5", "2.12", "spark3.version"),
  V4("4.1", "2.13", "spark4.version");

  private final String line;
  private final String scala;
  private final String property;

  SparkVersion(String line, String scala, String property) {
    this.line = line;
    this.scala = scala;
    this.property = property;
  }

  Path home() {
    return SparkSite.ROOT.resolve("spark-matrix/home-" + line + "/target");
  }

  /** The jar of the version that the root build says we support. */
  Path core() {
    return home()
        .resolve("jars/spark-core_%s-%s.jar".formatted(scala, System.getProperty(property)));
  }

  Path agent() {
    return SparkSite.TARGET.resolve("extras/openlineage-spark_" + scala + ".jar");
  }

  Path iceberg() {
    return SparkSite.TARGET.resolve("extras/iceberg-spark-runtime-" + line + "_" + scala + ".jar");
  }
}
