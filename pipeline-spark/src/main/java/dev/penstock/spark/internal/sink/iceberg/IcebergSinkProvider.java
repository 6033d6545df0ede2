package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkProvider;
import dev.penstock.runtime.spi.sink.SinkType;

/** Installs the {@link IcebergSink}. It must load where Iceberg and Spark are absent. */
public final class IcebergSinkProvider implements SinkProvider {
  @Override
  public SinkType type() {
    return BuiltInSinks.iceberg();
  }

  @Override
  public Sink open(SinkEnvironment environment) {
    return new IcebergSink();
  }
}
