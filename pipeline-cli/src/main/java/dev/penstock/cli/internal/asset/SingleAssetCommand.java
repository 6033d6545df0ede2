package dev.penstock.cli.internal.asset;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.Partition;
import java.util.Optional;
import picocli.CommandLine.Parameters;

/** The base of the {@code pipeline assets} subcommands that act on one asset. */
abstract class SingleAssetCommand extends BaseCommand {
  @Parameters(paramLabel = "ASSET", description = "The asset's name.")
  String asset = "";

  /** Parses a partition. One given as KEY=VALUE is left for the store to refuse and to audit. */
  final Optional<Partition> partition(Optional<String> text) {
    return text.map(
        given ->
            given.contains("=")
                ? Partition.parse(given)
                : AssetsCommand.partition(AssetsCommand.find(store().assets(), asset), given));
  }
}
