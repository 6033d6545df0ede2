package dev.penstock.benchmarks.store;

import dev.penstock.runtime.Pipeline;

/**
 * A job's whole process: it reads its definition, opens its store, does a {@link WholeRun}'s work,
 * and exits.
 */
public final class OneRun {
  private OneRun() {}

  public static void main(String[] args) {
    Pipeline.main(args, WholeRun::job);
  }
}
