package dev.penstock.runtime.internal.worker;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.sink.InstalledSinks;
import dev.penstock.runtime.internal.spec.OutputSpec.TableSpec;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * Gives a sink its options, and one worker's variables and connections. A reference in an option is
 * never resolved: a definition could otherwise have an operator's secret sent to a sink.
 */
public record WorkerSinkEnvironment(NamedConnections connections) implements SinkEnvironment {
  @Override
  public Optional<String> option(Destination destination, String name) {
    AssetLayout layout = (AssetLayout) destination;
    return Optional.ofNullable(layout.options().get(name))
        .or(
            () ->
                layout
                    .table()
                    .filter(unused -> name.equals("staging_role"))
                    .flatMap(TableSpec::stagingRole));
  }

  @Override
  public String variable(String name) {
    String value = connections.environment().get(name);
    if (value == null) {
      throw PipelineException.invalid(
          "Cannot use a sink: it needs the variable " + name + ". Set that.");
    }
    return value;
  }

  @Override
  public DataSource connection(String name) {
    return connections.get(name);
  }

  /** Whether the worker has the connection and the variables that the layout's sink needs. */
  boolean isSetUpFor(AssetLayout layout) {
    return connections.environment().keySet().containsAll(InstalledSinks.variablesOf(layout.sink()))
        && layout.connection().map(connections::has).orElse(true);
  }
}
