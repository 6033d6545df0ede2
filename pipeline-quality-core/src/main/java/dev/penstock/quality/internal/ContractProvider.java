package dev.penstock.quality.internal;

import dev.penstock.runtime.internal.check.CheckSpec;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.spi.quality.CheckOptions;
import dev.penstock.runtime.spi.quality.CheckProvider;
import dev.penstock.runtime.spi.quality.OutputCheck;

/** Plugs the check of an output's {@code contract} into the runtime, as any other check is. */
public final class ContractProvider implements CheckProvider {
  @Override
  public String name() {
    return CheckSpec.CONTRACT;
  }

  @Override
  public OutputCheck create(CheckOptions options) {
    ContractText contract =
        new ContractText(
            options.required("file", text -> text), options.required("text", text -> text));
    return new ContractCheck(options.asset(), contract, options.list("checked_elsewhere"));
  }
}
