package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkProvider;
import dev.penstock.runtime.spi.sink.SinkType;

/** Installs the {@link TableSink}. */
public final class JdbcSinkProvider implements SinkProvider {
  @Override
  public SinkType type() {
    return BuiltInSinks.jdbc();
  }

  @Override
  public Sink open(SinkEnvironment environment) {
    return new TableSink(environment);
  }
}
