package dev.penstock.runtime.internal.failure;

import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileLockInterruptionException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Walks an exception's causes, and the further exceptions that a JDBC driver chains to it. */
public final class CauseChain {
  private static final int MAX_LENGTH = 64;

  private CauseChain() {}

  /** The exception itself, then the others from the outside in, each once. */
  public static List<Throwable> of(Throwable thrown) {
    List<Throwable> chain = new ArrayList<>(List.of(thrown));
    for (int i = 0; i < chain.size() && chain.size() < MAX_LENGTH; i++) {
      add(chain, chain.get(i).getCause());
      if (chain.get(i) instanceof SQLException sql) {
        add(chain, sql.getNextException());
      }
    }
    return chain;
  }

  public static <T> Optional<T> first(Throwable thrown, Class<T> type) {
    return of(thrown).stream().filter(type::isInstance).map(type::cast).findFirst();
  }

  public static boolean include(Throwable thrown, Class<? extends Throwable> type) {
    return first(thrown, type).isPresent();
  }

  /**
   * Whether the exception states its own failure class, and has a message that is safe to store.
   */
  public static boolean isExplicit(Throwable cause) {
    return cause instanceof JobFailure || cause instanceof PipelineException;
  }

  public static boolean isInterrupt(Throwable cause) {
    return cause instanceof InterruptedException
        || cause instanceof ClosedByInterruptException
        || cause instanceof FileLockInterruptionException;
  }

  @SuppressWarnings("ReferenceEquality") // A cycle is one of identity.
  private static void add(List<Throwable> chain, @Nullable Throwable next) {
    if (next != null && chain.stream().noneMatch(seen -> seen == next)) {
      chain.add(next);
    }
  }
}
