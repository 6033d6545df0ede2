package dev.penstock.cli.internal.asset;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.Verification;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Asset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Compare what readers get with what was checked; exit 3 if it differs.")
final class VerifyCommand extends SingleAssetCommand implements Callable<Integer> {
  @Option(
      names = "--partition",
      paramLabel = "KEY=VALUE",
      description = AssetsCommand.PARTITION + " Default: all.")
  private Optional<String> partitionText = Optional.empty();

  @Override
  public Integer call() {
    Asset known = AssetsCommand.find(store().assets(), asset);
    DefaultPipelineRuntime engine = runtime();
    Verification result =
        partitionText
            .map(text -> engine.verify(asset, AssetsCommand.partition(known, text)))
            .orElseGet(() -> engine.verify(asset));
    print(
        new JsonObject()
            .with("asset", asset)
            .with("whole", result.isWhole())
            .with("versions", result.versions().stream().map(VerifyCommand::view).toList())
            .with("warnings", result.warnings()),
        text(result));
    return result.exitCode().value();
  }

  private static JsonObject view(Verification.Version version) {
    return new JsonObject()
        .with("partition", version.partition().map(Partition::toString))
        .with("version", version.version())
        .with("basis", version.basis())
        .with("damage", version.damage());
  }

  private String text(Verification result) {
    List<String> lines = new ArrayList<>();
    for (Verification.Version version : result.versions()) {
      String where = version.partition().map(partition -> partition + ": ").orElse("");
      version.damage().forEach(clause -> lines.add("  " + where + clause));
    }
    String subject =
        asset
            + partitionText
                .flatMap(given -> result.versions().get(0).partition())
                .map(one -> " " + one)
                .orElse("");
    String headline;
    if (result.isWhole()) {
      headline =
          "%s is whole: no difference in %s."
              .formatted(subject, SafeText.count(result.versions().size(), "current version"));
    } else if (lines.isEmpty()) {
      headline = subject + " is not known to be whole.";
    } else {
      headline =
          "%s is not as it was published, %s:"
              .formatted(subject, SafeText.count(lines.size(), "difference"));
    }
    lines.add(0, headline);
    lines.addAll(result.warnings());
    return String.join("\n", lines);
  }
}
