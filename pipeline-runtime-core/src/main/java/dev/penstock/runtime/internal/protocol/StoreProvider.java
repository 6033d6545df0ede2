package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.Redactor;
import java.util.Optional;
import java.util.ServiceLoader;

/** Opens stores by URL; found with {@link ServiceLoader}. */
public interface StoreProvider {
  /** The URL is not shown: one that we cannot parse may hold a password anywhere. */
  static PipelineException unknownUrl() {
    return PipelineException.invalid(
        "Cannot open the store: its URL is of no kind that Penstock knows. Set PIPELINE_STORE to"
            + " jdbc:sqlite:FILE or jdbc:postgresql://HOST:PORT/DATABASE?user=NAME.");
  }

  boolean accepts(String url);

  Store open(Address address);

  /** Brings the store's format up to date, and returns a sentence on what was done. */
  String migrate(Address address);

  /** Where a store is, and who is calling. */
  record Address(
      String url, Optional<String> password, Optional<String> environment, String actor) {
    @Override
    public String toString() {
      return Redactor.PATTERNS.apply(url);
    }
  }
}
