package dev.penstock.cli.internal.asset;

import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.Assets;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "deprecate", description = "Give notice that an asset will go.")
final class DeprecateCommand extends SingleAssetCommand implements Runnable {
  @Mixin private final UndoableOptions declaration = new UndoableOptions();

  @Override
  public void run() {
    Assets assets = store().assets();
    String reason = declaration.reason("deprecate " + NameRules.require("asset", asset));
    if (declaration.isUndone()) {
      print(RunViews.asset(assets.reinstate(asset, reason)), asset + " is not deprecated.");
      return;
    }
    Asset deprecated = assets.deprecate(asset, reason);
    List<AssetConsumer> consumers = assets.consumers(asset);
    print(
        RunViews.asset(deprecated).with("consumers", consumers),
        asset
            + " is "
            + deprecated.status().cause()
            + (consumers.isEmpty()
                ? ""
                : "\n\nTell its consumers\n" + AssetText.consumers(consumers)));
  }
}
