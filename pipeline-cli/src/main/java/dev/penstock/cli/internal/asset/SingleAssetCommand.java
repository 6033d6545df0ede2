package dev.penstock.cli.internal.asset;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import java.util.Optional;
import picocli.CommandLine.Parameters;

/** A subcommand of {@code pipeline assets} that is about one asset. */
abstract class SingleAssetCommand extends BaseCommand {

  @Parameters(paramLabel = "ASSET", description = "The asset's name.")
  String asset = "";

  /** Leaves it to the store to refuse a partition that is written in full, and to audit that. */
  final Optional<Partition> partition(Optional<String> text) {
    return text.map(given -> partition(store(), asset, given));
  }

  static Partition partition(RuntimeStore store, String asset, String text) {
    return text.contains("=")
        ? Partition.parse(text)
        : AssetsCommand.partition(AssetsCommand.find(store.assets(), asset), text);
  }
}
