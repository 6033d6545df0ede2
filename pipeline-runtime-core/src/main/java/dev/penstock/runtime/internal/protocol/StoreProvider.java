package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.nio.file.Path;
import java.util.Optional;
import java.util.ServiceLoader;

/** Opens stores by URL; found with {@link ServiceLoader}. */
public interface StoreProvider {
  /**
   * The error does not show the URL, since one that we cannot parse may hold a password anywhere.
   */
  static PipelineException unknownUrl() {
    return PipelineException.invalid(
        "Cannot open the store: its URL is of no kind that Penstock knows. Set PIPELINE_STORE to"
            + " jdbc:sqlite:FILE, jdbc:postgresql://HOST:PORT/DATABASE?user=NAME or https://HOST:PORT.");
  }

  boolean accepts(String url);

  RuntimeStore open(StoreAddress address);

  /** Refuses an address at which {@link #open} would make a new file. */
  default void requireExisting(StoreAddress address) {}

  /** Brings the store's format up to date, and returns a sentence on what was done. */
  String migrate(StoreAddress address);

  /**
   * Where a store is, and who is calling.
   *
   * @param authorities a PEM file of the certificate authorities to trust
   * @param actor the name that the caller has asked for
   */
  record StoreAddress(
      String url,
      Optional<String> password,
      Optional<String> token,
      Optional<Path> authorities,
      Optional<String> environment,
      Optional<String> actor) {
    @Override
    public String toString() {
      return SecretRedactor.PATTERNS.apply(url);
    }
  }
}
