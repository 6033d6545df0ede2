package dev.penstock.runtime.store;

import dev.penstock.runtime.PipelineException;
import java.util.List;

/** The rules that every pipeline of a store is held to. */
public interface Policies {
  /** The version in force; the defaults if none was applied. */
  Policy current();

  /** The newest versions first, down to the defaults; {@code limit} is from 1 to 10,000. */
  List<Policy> history(int limit);

  /**
   * Makes a YAML document the next version, unless it is the current one. Runs that are under way
   * are held against it before they publish.
   *
   * @throws PipelineException listing every mistake with its line
   */
  Policy apply(String yaml, String reason);
}
