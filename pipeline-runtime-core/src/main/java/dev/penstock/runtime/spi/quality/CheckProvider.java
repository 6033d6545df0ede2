package dev.penstock.runtime.spi.quality;

import java.util.ServiceLoader;

/**
 * A kind of check, which an output asks for by name under {@code checks} in its definition.
 *
 * <p>Providers are found with {@link ServiceLoader}. Give the class a public constructor with no
 * arguments, and list it in {@code
 * META-INF/services/dev.penstock.runtime.spi.quality.CheckProvider}. A provider may be called from
 * several threads at once.
 */
public interface CheckProvider {
  /** The name that definitions use. No two providers may share it, and "contract" is taken. */
  String name();

  /**
   * Reads the options of one output's check. Penstock calls this to validate a definition, again
   * before the job starts, and again before the check runs, so it should be quick and change
   * nothing. An option that it does not ask for is refused as unknown.
   *
   * @throws IllegalArgumentException with a clause that says why the options cannot be used
   */
  OutputCheck create(CheckOptions options);
}
