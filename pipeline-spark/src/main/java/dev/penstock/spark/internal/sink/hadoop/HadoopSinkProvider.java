package dev.penstock.spark.internal.sink.hadoop;

import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkProvider;
import dev.penstock.runtime.spi.sink.SinkType;

/** Installs the {@link HadoopSink}. It must load where Hadoop and Spark are absent. */
public final class HadoopSinkProvider implements SinkProvider {
  @Override
  public SinkType type() {
    return BuiltInSinks.hadoop();
  }

  @Override
  public Sink open(SinkEnvironment environment) {
    return new HadoopSink();
  }
}
