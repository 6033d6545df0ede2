package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.PipelineException;
import java.util.Optional;
import javax.sql.DataSource;

/** What a sink can ask of the worker that it runs on. Thread-safe. */
public interface SinkEnvironment {
  /**
   * One of the {@link SinkType#options}, with each <code>${env:NAME}</code> resolved on this
   * worker. The value may be a secret, so keep it out of messages, markers and sealed versions.
   *
   * @throws PipelineException if a variable is not set
   */
  Optional<String> option(Destination destination, String name);

  /**
   * The database that a connection's name stands for on this worker. It connects to nothing yet.
   *
   * @throws PipelineException if the name is not set up
   */
  DataSource connection(String name);
}
