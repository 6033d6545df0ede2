package dev.penstock.cli.internal.project;

import java.nio.file.Path;

/** Where an output's contract is to come from. */
public sealed interface ContractSource {
  /** A contract that is already written. */
  record Existing(Path file) implements ContractSource {}

  /** A new file, which some data meets. */
  record Inferred(Inferrer inferrer) implements ContractSource {}

  /** The file named after the asset; if there is none, a new one that demands only some rows. */
  record Starter() implements ContractSource {}

  /** Drafts a contract from data. */
  interface Inferrer {
    /** The contract's text, for data that is written in this way. */
    String draft(String asset, TextOptions text) throws InterruptedException;
  }

  static String fileNameFor(String asset) {
    return asset + ".odcs.yaml";
  }
}
