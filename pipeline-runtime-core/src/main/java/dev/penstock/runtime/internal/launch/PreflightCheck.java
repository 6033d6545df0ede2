package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.check.CheckSpec;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.sink.InstalledSinks;
import dev.penstock.runtime.internal.sink.SinkFailures;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.LocationSyntax;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.worker.TableCatalog;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSite;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.Sink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds, before a run is opened, whatever would stop it on this worker. */
final class PreflightCheck {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private PreflightCheck() {}

  static LaunchCommand check(
      DefaultRunRequest request, WorkerSite site, WorkerPlugins plugins, EnvReferences references) {
    PipelineSpec spec = request.definition().spec();
    Path base = request.definition().folder();
    request.ask().parameters().values().forEach(references::require);
    spec.inputs().forEach(input -> input.external().ifPresent(references::require));
    spec.afterPublish().ifPresent(after -> after.command().forEach(references::require));
    spec.inputs()
        .forEach(
            input -> input.topic().ifPresent(it -> plugins.connections().kafka(it.connection())));
    spec.inputs()
        .forEach(
            input ->
                input
                    .changes()
                    .map(InputSpec.ChangeInput::connection)
                    .ifPresent(plugins.connections()::get));
    if (spec.deadLetters().isPresent() && !spec.isStream()) {
      Path unused = site.deadLetterFolder(spec, base, references);
    }
    if (spec.isStream()) {
      LoadedDefinition.streamWarnings(spec).forEach(LOG::warn);
    }
    List<AssetLayout> layouts = new ArrayList<>();
    for (OutputSpec output : spec.outputs()) {
      if (output.customSink().isPresent()) {
        InstalledSinks.variablesOf(output.sink())
            .forEach(name -> references.require("${env:" + name + "}"));
      }
      Optional<String> written = output.location().map(references::resolveOpenly);
      boolean remote =
          output.table().isEmpty() && written.filter(LocationSyntax::isUri).isPresent();
      String location =
          output.table().isPresent()
              ? written.orElseThrow()
              : remote
                  ? uri(output.asset(), written.orElseThrow())
                  : written
                      .map(text -> site.localFolder(output.asset(), text, base))
                      .orElseGet(() -> site.home().resolve("assets").resolve(output.asset()))
                      .toString();
      EnvReferences.requireNoneIn("Cannot publish " + output.asset() + ": ", location);
      AssetLayout layout =
          new AssetLayout(
              output.asset(),
              remote && output.customSink().isEmpty()
                  ? BuiltInSinks.hadoop().name()
                  : output.sink(),
              location,
              output.table(),
              output.partitionKey(),
              spec.timeline(),
              output
                  .connection()
                  .map(
                      name ->
                          output.isTopic()
                              ? plugins.connections().kafka(name).dataset(location)
                              : plugins.connections().dataset(name, location))
                  .orElseGet(() -> DatasetName.ofLocation(location)),
              output.registerTable(),
              output.customSink(),
              output.streamed());
      // Flink's own sinks write its outputs.
      if (output.isTopic()
          || spec.stream().filter(it -> it.engine() == StreamSpec.StreamEngine.FLINK).isPresent()) {
        layouts.add(layout);
        continue;
      }
      // A job that only reports what it wrote needs no sink on its classpath.
      if (output.hasChecks() || !layout.isLocalFolder() || output.customSink().isPresent()) {
        Sink unused = plugins.sink(layout);
      }
      if (output.registerTable().isPresent()) {
        TableCatalog unused = WorkerPlugins.catalog(layout);
      }
      output.connection().ifPresent(plugins.connections()::get);
      for (CheckSpec check : spec.isStream() ? List.<CheckSpec>of() : output.allChecks()) {
        plugins.checks().create(output.declaredAsset(), check).warnings().forEach(LOG::warn);
      }
      layouts.add(plugins.findSink(layout).map(sink -> inspected(sink, layout)).orElse(layout));
    }
    return new LaunchCommand(
        UniqueIds.next(),
        UniqueIds.next(),
        spec,
        base.toString(),
        request.ask(),
        layouts,
        site.worker(),
        request.origin());
  }

  private static AssetLayout inspected(Sink sink, AssetLayout layout) {
    try {
      return sink.inspect(layout)
          .map(DatasetName::ofLocation)
          .map(layout::withDataset)
          .orElse(layout);
    } catch (IOException e) {
      String message =
          "Cannot publish %s to %s: %s."
              .formatted(layout.asset(), layout.place(), IoErrors.describe(e));
      throw SinkFailures.isLasting(e)
          ? PipelineException.invalid(message)
          : new PipelineException(ExitCode.RETRYABLE, message);
    }
  }

  private static String uri(String asset, String location) {
    if (SecretRedactor.holdsCredential(location) || !location.matches("[^?#*]*")) {
      throw PipelineException.invalid(
          "Cannot use the location of "
              + asset
              + ": it has a credential, an option or a wildcard. Give just the folder, and set the rest in Hadoop's configuration.");
    }
    return location.replaceFirst("^file:/+", "file:/").replaceFirst("(?<=[^:/])/+$", "");
  }
}
