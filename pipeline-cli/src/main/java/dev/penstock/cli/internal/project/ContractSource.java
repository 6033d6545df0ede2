package dev.penstock.cli.internal.project;

import java.nio.file.Path;

/** Where an output's contract is to come from. */
public sealed interface ContractSource {
  /** A contract that is already written. */
  record ExistingContract(Path file) implements ContractSource {}

  /** A new file, which some data meets. */
  record InferredContract(ContractDrafter inferrer) implements ContractSource {}

  /** The file named after the asset; if there is none, a new one that demands only some rows. */
  record StarterContract() implements ContractSource {}

  /** Drafts a contract from data. */
  interface ContractDrafter {
    /** The contract's text, for data that is written in this way. */
    String draft(String asset, TextOptions text) throws InterruptedException;
  }

  static String fileNameFor(String asset) {
    return asset + ".odcs.yaml";
  }
}
