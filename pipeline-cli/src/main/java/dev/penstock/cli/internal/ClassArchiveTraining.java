package dev.penstock.cli.internal;

import java.util.List;

/**
 * Runs the usual commands once, so that the launcher script can archive the classes that they load.
 * The script provides an empty working folder, with a home inside it.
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
