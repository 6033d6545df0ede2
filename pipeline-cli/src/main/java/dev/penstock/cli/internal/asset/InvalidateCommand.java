package dev.penstock.cli.internal.asset;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.view.AssetViews;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Assets;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "invalidate",
    description = "Declare published data wrong, so that the runs that need it wait.")
final class InvalidateCommand extends SingleAssetCommand implements Runnable {
  @Option(names = "--partition", paramLabel = "KEY=VALUE", description = AssetsCommand.PARTITION)
  private Optional<String> partitionText = Optional.empty();

  @Option(names = "--all", description = "Every published partition.")
  private boolean all;

  @Mixin private final UndoableOptions declaration = new UndoableOptions();

  @Override
  public void run() {
    Assets assets = store().assets();
    boolean undo = declaration.isUndone();
    String action = (undo ? "revalidate " : "invalidate ") + NameRules.require("asset", asset);
    String reason = declaration.reason(action);
    Optional<Partition> partition = partition(partitionText);
    if (all && partition.isPresent()) {
      throw PipelineException.invalid(
          "Cannot " + action + ": --all and --partition contradict each other. Leave one out.");
    }
    if (!all
        && partition.isEmpty()
        && assets.find(asset).flatMap(Asset::partitionKey).isPresent()) {
      throw PipelineException.invalid(
          "Cannot " + action + ": it has partitions. Name one with --partition, or add --all.");
    }
    List<AssetStatus> statuses;
    if (partition.isEmpty()) {
      statuses = undo ? assets.revalidateAll(asset, reason) : assets.invalidateAll(asset, reason);
    } else if (undo) {
      statuses = List.of(assets.revalidate(asset, partition.get(), reason));
    } else {
      statuses = List.of(assets.invalidate(asset, partition.get(), reason));
    }
    String what =
        statuses.size() == 1
            ? AssetSlot.of(statuses.get(0)).toString()
            : asset + " " + AssetSlot.range(statuses.stream().map(AssetSlot::of).toList());
    print(
        statuses.stream().map(AssetViews::status).toList(),
        undo
            ? what + " is valid."
            : "%s is invalid. Readers keep it, and runs that need it wait until it is %s.\nWhat was made from it: pipeline assets impact %s%s"
                .formatted(
                    what,
                    assets.find(asset).filter(AssetText::isStreamed).isPresent()
                        ? "mended, and this is undone with --undo"
                        : "replaced",
                    asset,
                    partition.map(one -> " --partition " + one).orElse("")));
  }
}
