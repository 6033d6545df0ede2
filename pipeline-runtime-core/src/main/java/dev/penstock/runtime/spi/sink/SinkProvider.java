package dev.penstock.runtime.spi.sink;

import java.util.ServiceLoader;

/**
 * Installs a sink. Give the class a public constructor without parameters, and name it in {@code
 * META-INF/services/dev.penstock.runtime.spi.sink.SinkProvider}, where {@link ServiceLoader} finds
 * it.
 *
 * <p>Every process that reads a definition or builds a runtime makes the provider and calls these
 * methods, whether or not it uses the sink. So they must be quick, connect to nothing, and work
 * where the sink's settings and client libraries are missing.
 */
public interface SinkProvider {
  /** The sink's name, abilities and options. No two providers may give the same name. */
  SinkType type();

  /**
   * Makes the sink that one runtime uses for all its outputs of this type. The runtime never closes
   * it, so it must start no thread that keeps the JVM alive.
   *
   * @return a sink that implements the interface of each of its type's capabilities
   */
  Sink open(SinkEnvironment environment);
}
