package dev.penstock.cli.internal.asset;

import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.explanation.ExplanationJson;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.time.TimeParser;
import java.time.ZoneOffset;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code pipeline assets explain}. */
@Command(
    name = "explain",
    description = "Tell why a partition says what it says, all the way upstream.")
final class ExplainCommand extends SingleAssetCommand {
  @Option(
      names = "--partition",
      paramLabel = "KEY=VALUE",
      description = AssetsCommand.PARTITION + " Default: the latest.")
  private Optional<String> partitionText = Optional.empty();

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description = "As it stood then; in UTC unless it has an offset. Default: now.")
  private Optional<String> asOf = Optional.empty();

  @Override
  ExitCode run(CommandSession session, RuntimeStore store) {
    StoredExplanation explanation =
        (StoredExplanation)
            store
                .assets()
                .explain(
                    asset,
                    partition(store, partitionText),
                    asOf.map(text -> TimeParser.instant(text, ZoneOffset.UTC)));
    session.print(ExplanationJson.of(explanation), new ExplanationText(explanation).render());
    return ExitCode.OK;
  }
}
