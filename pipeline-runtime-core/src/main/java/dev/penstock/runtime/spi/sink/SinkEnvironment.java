package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.PipelineException;
import java.util.Optional;
import javax.sql.DataSource;

/** What a sink can ask of the worker that it runs on. Thread-safe. */
public interface SinkEnvironment {
  /**
   * One of the {@link SinkType#options}, as the definition has it. Whoever launched the run chose
   * the value, so never send a credential to an address that an option gives.
   */
  Optional<String> option(Destination destination, String name);

  /**
   * One of the {@link SinkType#variables}, as it is set on this worker. The value may be a secret,
   * so keep it out of messages, markers and sealed versions.
   *
   * @throws PipelineException if it is not set
   */
  String variable(String name);

  /**
   * The database that a connection's name stands for on this worker. It connects to nothing yet.
   *
   * @throws PipelineException if the name is not set up
   */
  DataSource connection(String name);
}
