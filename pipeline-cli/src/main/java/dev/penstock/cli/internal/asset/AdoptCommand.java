package dev.penstock.cli.internal.asset;

import static java.util.stream.Collectors.joining;

import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.Adoption;
import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "adopt",
    description =
        "Take what an asset's location shows as current, after a restore or from another store.")
final class AdoptCommand extends SingleAssetCommand implements Runnable {
  @Option(
      names = "--partition",
      paramLabel = "KEY=VALUE",
      description = "Such as date=2026-07-03. Default: all whose marker is unknown.")
  private Optional<String> partitionText = Optional.empty();

  @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
  private String reason = "";

  @Option(names = "--dry-run", description = "Show what would be adopted, and change nothing.")
  private boolean dryRun;

  @Override
  public void run() {
    AdoptionRequest whole = AdoptionRequest.of(asset, reason);
    AdoptionRequest request = partition(partitionText).map(whole::partition).orElse(whole);

    Adoption adoption = dryRun ? runtime().planAdopt(request) : runtime().adopt(request);
    print(
        new JsonObject()
            .with("asset", asset)
            .with("dryRun", dryRun)
            .with("versions", adoption.versions().stream().map(AdoptCommand::view).toList())
            .with("warnings", adoption.warnings()),
        text(adoption)
            + adoption.warnings().stream().map(warning -> "\n" + warning).collect(joining()));
  }

  private static JsonObject view(Adoption.Version version) {
    return new JsonObject()
        .with("partition", version.partition().map(Partition::toString))
        .with("version", version.version())
        .with("adoptedFrom", version.adoptedFrom())
        .with("void", version.isVoid());
  }

  private String text(Adoption adoption) {
    if (adoption.versions().isEmpty()) {
      return "Nothing to adopt: the store knows what %s shows."
          .formatted(asset + partitionText.map(text -> " " + text).orElse(""));
    }
    TextTable table = new TextTable("PARTITION", "VERSION", "FROM STORE");
    for (Adoption.Version each : adoption.versions()) {
      String version = each.version() + (each.isVoid() ? " (void)" : "");
      table.add(each.partition(), version, each.adoptedFrom());
    }
    return "%s %s of %s, which no gate of this store has checked. Their runs are unknown, so a launch or a scheduler runs and delivers those intervals again, unless their rows were appended.\n%s"
        .formatted(
            dryRun ? "Would adopt" : "Adopted",
            SafeText.count(adoption.versions().size(), "version"),
            asset,
            table.render(""));
  }
}
