package dev.penstock.cli.internal.asset;

import dev.penstock.runtime.internal.explanation.ExplanationJson;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.time.TimeParser;
import java.time.ZoneOffset;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "explain",
    description = "Tell why a partition says what it says, all the way upstream.")
final class ExplainCommand extends SingleAssetCommand implements Runnable {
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
  public void run() {
    StoredExplanation explanation =
        (StoredExplanation)
            store()
                .assets()
                .explain(
                    asset,
                    partition(partitionText),
                    asOf.map(text -> TimeParser.instant(text, ZoneOffset.UTC)));
    print(ExplanationJson.of(explanation), new ExplanationText(explanation).render());
  }
}
