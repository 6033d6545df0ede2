package dev.penstock.benchmarks;

import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Times rivals in turn, so that a busy machine slows each of them alike. */
final class AlternatingTimer {
  private AlternatingTimer() {}

  /** The median seconds of each task, after some rounds that warm up. */
  static double[] medians(int warmUps, int rounds, Runnable... tasks) {
    double[][] seconds = new double[tasks.length][rounds];
    for (int round = -warmUps; round < rounds; round++) {
      for (int i = 0; i < tasks.length; i++) {
        long start = System.nanoTime();
        tasks[i].run();
        seconds[i][Math.max(round, 0)] = (System.nanoTime() - start) / 1e9;
      }
    }
    return Stream.of(seconds)
        .mapToDouble(times -> DoubleStream.of(times).sorted().toArray()[rounds / 2])
        .toArray();
  }

  static void report(String what, String first, String second, double[] seconds) {
    System.out.printf(
        Locale.ROOT,
        "%s: %s %.3f s, %s %.3f s, ratio %.2f%n",
        what,
        first,
        seconds[0],
        second,
        seconds[1],
        seconds[1] / seconds[0]);
  }

  /** Keeps a fast but wrong answer from being timed. */
  static void expect(long expected, long found) {
    if (expected != found) {
      throw new IllegalStateException("Expected " + expected + ", but found " + found + ".");
    }
  }
}
