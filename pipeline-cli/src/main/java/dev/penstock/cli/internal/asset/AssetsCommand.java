package dev.penstock.cli.internal.asset;

import static java.util.stream.Collectors.toMap;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.LocationSyntax;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Assets;
import dev.penstock.runtime.store.Materialization;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "assets",
    description = "See what is published, where it came from and what depends on it.",
    subcommands = {
      GraphCommand.AssetLineageCommand.class,
      GraphCommand.AssetImpactCommand.class,
      ExplainCommand.class,
      InvalidateCommand.class,
      RefreshCommand.class,
      DeprecateCommand.class,
      ConsumersCommand.class,
      AdoptCommand.class,
      VerifyCommand.class
    })
public final class AssetsCommand extends BaseCommand {
  static final String PARTITION = "Such as date=2026-07-03.";

  @Command(name = "list", description = "List the assets, each with its latest partition.")
  void list() {
    List<Asset> assets = store().assets().list();
    print(assets.stream().map(RunViews::asset).toList(), AssetText.list(assets));
  }

  @Command(name = "show", description = "Show an asset's state, consumers, partitions and history.")
  void show(
      @Parameters(paramLabel = "ASSET", description = "The asset's name.") String name,
      @Option(names = "--partition", paramLabel = "KEY=VALUE", description = PARTITION)
          Optional<String> partitionText,
      @Option(names = "--limit", paramLabel = "N", defaultValue = "20", description = DEFAULT)
          int limit) {
    Assets assets = store().assets();
    Asset asset = find(assets, name);
    List<Materialization> published;
    List<Materialization> history;
    List<AssetStatus> statuses;
    if (partitionText.isPresent()) {
      Partition partition = partition(asset, partitionText.get());
      published = assets.current(name, partition).stream().toList();
      history = assets.history(name, partition, limit);
      statuses = published.isEmpty() ? List.of() : List.of(assets.status(name, partition));
    } else {
      published = assets.currentVersions(name, limit);
      history = assets.history(name, limit);
      statuses = assets.statuses(name, limit);
    }
    Map<AssetSlot, AssetStatus> states =
        statuses.stream().collect(toMap(AssetSlot::of, status -> status));
    List<AssetConsumer> consumers = assets.consumers(name);
    print(
        RunViews.asset(asset)
            .with("consumers", consumers)
            .with("published", published.stream().map(version -> view(version, states)).toList())
            .with("history", history.stream().map(RunViews::version).toList()),
        AssetText.show(asset, consumers)
            + (AssetText.isStreamed(asset)
                ? ""
                : AssetText.versions(published, states, history, limit)));
  }

  @Command(name = "path", description = "Print the published folder; fail if there is none.")
  void path(
      @Parameters(paramLabel = "ASSET", description = "The asset's name.") String name,
      @Option(
              names = "--partition",
              paramLabel = "KEY=VALUE",
              description = PARTITION + " Without it, the folder that links to every partition.")
          Optional<String> partitionText) {
    Asset asset = find(store().assets(), name);
    Optional<Partition> partition = partitionText.map(text -> partition(asset, text));
    Materialization version =
        partition
            .map(one -> store().assets().current(name, one))
            .orElseGet(asset::latest)
            .orElseThrow(() -> unpublished(name, partition));
    boolean isTable = version.isFenced() && asset.location().isEmpty();
    boolean all = partition.isEmpty() && asset.partitionKey().isPresent() && !isTable;
    String path = all ? links(asset) : version.storageRef();
    if (version.isFenced()
        && !isTable
        && !LocationSyntax.isUri(path)
        && !Files.isDirectory(Path.of(path))) {
      throw new PipelineException(
          ExitCode.FAILED,
          "Cannot find %s: it is published in %s, which is not on this machine. Mount its disk, or run 'pipeline recover'."
              .formatted(name, path));
    }
    JsonObject view = all ? RunViews.asset(asset) : RunViews.version(version);
    print(view.with("path", path), path);
  }

  @Command(name = "record", description = "Record data that arrived from outside any pipeline.")
  void record(
      @Parameters(paramLabel = "ASSET", description = "The asset's name.") String name,
      @Option(
              names = "--location",
              paramLabel = "WHERE",
              required = true,
              description = "Its path, URI or table name.")
          String location,
      @Option(names = "--partition", paramLabel = "KEY=VALUE", description = PARTITION)
          Optional<String> partition,
      @Option(names = "--rows", paramLabel = "N", description = "How many records it has.")
          Optional<Long> rows,
      @Option(
              names = "--version",
              paramLabel = "NAME",
              description = "Tells this delivery from an earlier one in the same place.")
          Optional<String> version,
      @Option(names = "--grain", paramLabel = "GRAIN", description = "hour, day, week or month.")
          Optional<Grain> grain,
      @Option(names = "--timezone", paramLabel = "ZONE", description = "Where its days begin.")
          Optional<String> zone) {
    if (partition.isEmpty() && (grain.isPresent() || zone.isPresent())) {
      throw PipelineException.invalid(
          "Cannot use --grain or --timezone: they describe partitions. Add --partition.");
    }
    RuntimeStore store = session().newOrExistingStore();
    Optional<Asset> known = store.assets().find(name);
    Arrival arrival = Arrival.of(name, absolute(location));
    if (partition.isPresent()) {
      String text = partition.get();
      arrival =
          arrival.partition(
              known.isPresent() && !text.contains("=")
                  ? partition(known.get(), text)
                  : Partition.parse(text));
    }
    arrival = rows.map(arrival::recordCount).orElse(arrival);
    arrival = version.map(arrival::version).orElse(arrival);
    if (grain.isPresent() || zone.isPresent()) {
      Grain written = partition.orElse("").endsWith("Z") ? Grain.HOUR : Grain.DAY;
      arrival =
          arrival.grain(
              grain.or(() -> known.map(Asset::grain)).orElse(written),
              zone.map(TimeParser::zone)
                  .or(() -> known.map(Asset::timezone))
                  .orElse(ZoneOffset.UTC));
    }
    Materialization recorded = store.assets().record(arrival);
    print(RunViews.version(recorded), AssetText.recorded(recorded));
  }

  @Command(name = "transfer", description = "Make another pipeline an asset's producer.")
  void transfer(
      @Parameters(paramLabel = "ASSET", description = "The asset's name.") String name,
      @Option(
              names = "--to",
              paramLabel = "PIPELINE",
              required = true,
              description = "Its new producer.")
          String pipeline,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason) {
    Asset asset = store().assets().transfer(find(store().assets(), name).name(), pipeline, reason);
    print(RunViews.asset(asset), name + " is now produced by " + pipeline + ".");
  }

  static Asset find(Assets assets, String name) {
    Optional<Asset> asset = assets.find(name);
    if (asset.isEmpty()) {
      String hint = SpellingHint.hint(name, assets.list().stream().map(Asset::name).toList());
      throw PipelineException.invalid(
          "Cannot find the asset '%s' in this store%s.".formatted(name, hint));
    }
    return asset.get();
  }

  static Partition partition(Asset asset, String text) {
    String cannot = "Cannot use the partition '" + text + "': " + asset.name();
    String key =
        asset
            .partitionKey()
            .orElseThrow(() -> PipelineException.invalid(cannot + " has none. Leave it out."));
    Partition partition = Partition.parse(text.contains("=") ? text : key + "=" + text);
    if (!partition.key().equals(key)) {
      throw PipelineException.invalid(cannot + " is partitioned by " + key + ".");
    }
    return partition;
  }

  /** The state is absent for a partition that was published after the states were read. */
  private static JsonObject view(Materialization version, Map<AssetSlot, AssetStatus> states) {
    Optional<AssetStatus> status = Optional.ofNullable(states.get(AssetSlot.of(version)));
    return RunViews.version(version)
        .with("state", status.map(AssetStatus::state))
        .with("cause", status.map(AssetStatus::cause));
  }

  private static String links(Asset asset) {
    return AssetText.links(asset)
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot name one folder for %s: each partition has its own. Add --partition."
                        .formatted(asset.name())));
  }

  private static PipelineException unpublished(String name, Optional<Partition> partition) {
    return new PipelineException(
        ExitCode.FAILED,
        "Cannot find %1$s%2$s: nothing is published there. 'pipeline assets show %1$s' lists what is, and what was blocked."
            .formatted(name, partition.map(one -> " " + one).orElse("")));
  }

  /** Makes a path absolute, since the jobs that read the record have other working folders. */
  private static String absolute(String location) {
    Path path = Path.of(location);
    return !location.isBlank() && Files.exists(path)
        ? path.toAbsolutePath().normalize().toString()
        : location;
  }
}
