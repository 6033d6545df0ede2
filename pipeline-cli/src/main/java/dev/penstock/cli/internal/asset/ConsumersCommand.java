package dev.penstock.cli.internal.asset;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.Assets;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "consumers",
    description = "List who reads an asset, and register those that are no pipelines.")
final class ConsumersCommand extends SingleAssetCommand implements Runnable {
  @Option(names = "--add", paramLabel = "NAME", description = "Register one; needs --contact.")
  private Optional<String> add = Optional.empty();

  @Option(names = "--contact", paramLabel = "TEXT", description = "Whom to tell of changes.")
  private Optional<String> contact = Optional.empty();

  @Option(names = "--remove", paramLabel = "NAME", description = "Remove a registered one.")
  private Optional<String> remove = Optional.empty();

  @Override
  public void run() {
    Assets assets = store().assets();
    if (add.isPresent() != contact.isPresent() || (add.isPresent() && remove.isPresent())) {
      throw PipelineException.invalid(
          "Cannot change the consumers of %s that way. Give --add NAME with --contact TEXT, or else --remove NAME."
              .formatted(NameRules.require("asset", asset)));
    }
    add.ifPresent(name -> assets.addConsumer(asset, name, contact.orElseThrow()));
    if (remove.isPresent() && !assets.removeConsumer(asset, remove.get())) {
      System.err.println("Nothing was removed: " + remove.get() + " is not registered.");
    }
    List<AssetConsumer> consumers = assets.consumers(asset);
    print(consumers, AssetText.consumers(consumers));
  }
}
