package dev.penstock.runtime.internal.failure;

import org.jspecify.annotations.Nullable;

/** Stands in for an exception whose own message may not be shown. */
final class Redacted extends Exception {
  Redacted(String description, StackTraceElement[] stack, @Nullable Redacted cause) {
    super(description, cause);
    setStackTrace(stack);
  }
}
