package dev.penstock.cli.internal.project;

import java.nio.file.Path;

/** Says where the contract of an output comes from. */
sealed interface ContractSource {
  /** A contract file that the user has written. */
  record ExistingContract(Path file) implements ContractSource {}

  /** A new file, drafted from sample data. */
  record InferredContract(ContractDrafter inferrer) implements ContractSource {}

  /** The file named after the asset, or else a new one that only requires some rows. */
  record StarterContract() implements ContractSource {}

  /** Drafts the text of a contract from sample data. */
  interface ContractDrafter {
    String draft(String asset, TextOptions text) throws InterruptedException;
  }

  static String fileNameFor(String asset) {
    return asset + ".odcs.yaml";
  }
}
