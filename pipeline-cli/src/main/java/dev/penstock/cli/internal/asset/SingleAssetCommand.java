package dev.penstock.cli.internal.asset;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** A subcommand of {@code pipeline assets} that is about one asset. */
abstract class SingleAssetCommand implements Callable<Integer> {
  @ParentCommand private @Nullable AssetsCommand parent;

  @Parameters(paramLabel = "ASSET", description = "The asset's name.")
  String asset = "";

  /** Returns the status to exit with. */
  abstract ExitCode run(CommandSession session, RuntimeStore store);

  @Override
  public final Integer call() {
    CommandSession session = requireNonNull(parent).session();
    return session.onStore(store -> run(session, store).value());
  }

  /** Leaves it to the store to refuse a partition that is written in full, and to audit that. */
  final Optional<Partition> partition(RuntimeStore store, Optional<String> text) {
    return text.map(given -> partition(store, asset, given));
  }

  static Partition partition(RuntimeStore store, String asset, String text) {
    return text.contains("=")
        ? Partition.parse(text)
        : AssetsCommand.partition(AssetsCommand.find(store.assets(), asset), text);
  }
}
