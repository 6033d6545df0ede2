package dev.penstock.cli.internal.asset;

import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.view.AssetViews;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.Assets;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code pipeline assets deprecate}. */
@Command(name = "deprecate", description = "Give notice that an asset will go.")
final class DeprecateCommand extends SingleAssetCommand {
  @Mixin private final UndoableOptions declaration = new UndoableOptions();

  @Override
  ExitCode run(CommandSession session, RuntimeStore store) {
    Assets assets = store.assets();
    String reason = declaration.reason("deprecate " + NameRules.require("asset", asset));
    if (declaration.isUndone()) {
      session.print(RunViews.asset(assets.reinstate(asset, reason)), asset + " is not deprecated.");
      return ExitCode.OK;
    }
    Asset deprecated = assets.deprecate(asset, reason);
    List<AssetConsumer> consumers = assets.consumers(asset);
    session.print(
        RunViews.asset(deprecated).with("consumers", AssetViews.consumers(consumers)),
        asset
            + " is "
            + deprecated.status().cause()
            + (consumers.isEmpty()
                ? ""
                : "\n\nTell its consumers\n" + AssetText.consumers(consumers)));
    return ExitCode.OK;
  }
}
