package dev.penstock.boundary.internal.sink.directory;

import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkProvider;
import dev.penstock.runtime.spi.sink.SinkType;

/** Installs the {@link DirectorySink}. */
public final class DirectorySinkProvider implements SinkProvider {
  @Override
  public SinkType type() {
    return BuiltInSinks.directory();
  }

  @Override
  public Sink open(SinkEnvironment environment) {
    return new DirectorySink();
  }
}
