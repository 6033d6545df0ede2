package dev.penstock.runtime;

import java.util.Optional;

/**
 * What a pipeline with an {@code append} or {@code merge} output carries from run to run, such as a
 * cursor. It is read when an attempt starts, and advances only with that attempt's publication, so
 * a run that fails or is blocked leaves it alone. It is stored as it is: keep secrets out.
 */
public interface PipelineState {
  /**
   * The value that this attempt put, or else that of the last publication; empty on the first run.
   */
  Optional<String> get(String name);

  /**
   * Sets a value, to take effect with the publication.
   *
   * @throws PipelineException past 100 names, or 8,000 characters in a value
   */
  void put(String name, String value);
}
