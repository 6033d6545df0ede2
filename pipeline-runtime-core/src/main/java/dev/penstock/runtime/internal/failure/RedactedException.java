package dev.penstock.runtime.internal.failure;

import org.jspecify.annotations.Nullable;

/** Stands in for an exception whose own message may not be shown. */
final class RedactedException extends Exception {
  RedactedException(
      String description, StackTraceElement[] stack, @Nullable RedactedException cause) {
    super(description, cause);
    setStackTrace(stack);
  }
}
