package dev.penstock.benchmarks.store;

import dev.penstock.runtime.Pipeline;

/**
 * A job's whole process: it reads its definition, opens its store, does a {@link
 * PenstockRunRecorder}'s work, and exits.
 */
public final class ColdStartJob {
  private ColdStartJob() {}

  public static void main(String[] args) {
    Pipeline.main(args, PenstockRunRecorder::job);
  }
}
