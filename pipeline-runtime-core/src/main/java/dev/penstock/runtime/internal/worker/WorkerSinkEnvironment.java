package dev.penstock.runtime.internal.worker;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.OutputSpec.TableSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import java.util.Optional;
import javax.sql.DataSource;

/** Resolves a sink's options and connections from one worker's settings. */
public record WorkerSinkEnvironment(NamedConnections connections) implements SinkEnvironment {
  @Override
  public Optional<String> option(Destination destination, String name) {
    AssetLayout layout = (AssetLayout) destination;
    return Optional.ofNullable(layout.options().get(name))
        .map(EnvReferences.from(connections.environment())::resolve)
        .or(
            () ->
                layout
                    .table()
                    .filter(unused -> name.equals("staging_role"))
                    .flatMap(TableSpec::stagingRole));
  }

  @Override
  public DataSource connection(String name) {
    return connections.get(name);
  }

  /** Whether the worker has the connection and the variables that the layout refers to. */
  boolean isSetUpFor(AssetLayout layout) {
    try {
      layout.options().values().forEach(EnvReferences.from(connections.environment())::require);
    } catch (PipelineException e) {
      return false;
    }
    return layout.connection().map(connections::has).orElse(true);
  }
}
