package dev.penstock.runtime.internal.attempt;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineState;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The {@link PipelineState} that a job is handed. */
public final class DefaultPipelineState implements PipelineState {
  private static final int MAX_NAMES = 100;
  private static final int MAX_VALUE = 8_000;

  private final Map<String, String> values;
  private final Map<Object, String> unfinished = new LinkedHashMap<>();

  DefaultPipelineState(Map<String, String> atClaim) {
    values = new TreeMap<>(atClaim);
  }

  @Override
  public synchronized Optional<String> get(String name) {
    return Optional.ofNullable(values.get(name));
  }

  @Override
  public synchronized void put(String name, String value) {
    NameRules.require("state", name);
    if (value.length() > MAX_VALUE
        || !SafeText.isStorable(value)
        || (values.size() >= MAX_NAMES && !values.containsKey(name))) {
      throw PipelineException.invalid(
          "Cannot keep the state '%s': a pipeline has at most %s values, each text of at most %s characters."
              .formatted(name, MAX_NAMES, MAX_VALUE));
    }
    values.put(name, value);
  }

  /**
   * Keeps the run from publishing until the result has been run, as while a cursor is behind the
   * rows that the job has been handed.
   *
   * @param otherwise the message with which the run fails if the job ends before that
   */
  public synchronized Runnable holdBack(String otherwise) {
    Object key = new Object();
    unfinished.put(key, otherwise);
    return () -> {
      synchronized (this) {
        unfinished.remove(key);
      }
    };
  }

  /**
   * The values to commit.
   *
   * @throws PipelineException if the run is {@link #holdBack held back}
   */
  public synchronized Map<String, String> values() {
    if (!unfinished.isEmpty()) {
      throw PipelineException.invalid(unfinished.values().iterator().next());
    }
    return new TreeMap<>(values);
  }
}
