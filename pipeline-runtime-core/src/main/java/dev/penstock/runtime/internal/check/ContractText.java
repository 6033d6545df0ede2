package dev.penstock.runtime.internal.check;

import java.util.List;
import java.util.Map;

/**
 * A data contract as its author wrote it. A run keeps this text, so later edits to the file do not
 * change what the run is checked against.
 *
 * @param name the file's name, for messages
 * @param text the YAML
 */
public record ContractText(String name, String text) {
  /** The check of this contract, which leaves the custom rules of some engines to those engines. */
  public CheckSpec asCheck(List<String> checkedElsewhere) {
    return new CheckSpec(
        CheckSpec.CONTRACT,
        CheckSpec.CONTRACT,
        Map.of(
            "file", List.of(name), "text", List.of(text), "checked_elsewhere", checkedElsewhere));
  }
}
