package dev.penstock.cli.internal;

import java.util.List;

/**
 * Makes the usual calls once, so that the launcher can archive the classes that they load. The
 * launcher gives it an empty working folder, and a home inside that.
 */
public final class ClassArchiveTraining {
  private static final List<String> CALLS =
      List.of(
          "--help",
          "init sample --runtime command --dir .",
          "deploy pipeline.yaml",
          "run pipeline.yaml --date 2026-07-01",
          "run pipeline.yaml --date 2026-07-02 --json",
          "runs list",
          "assets show sample --json",
          "assets explain sample",
          "audit");

  private ClassArchiveTraining() {}

  public static void main(String[] args) {
    System.exit(CALLS.stream().allMatch(call -> Main.status(call.split(" ", -1)) == 0) ? 0 : 1);
  }
}
