package dev.penstock.flink.internal.sink;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import java.util.List;
import java.util.Locale;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.CheckpointRollingPolicy;
import org.jspecify.annotations.Nullable;

/** Refuses a job's own sink unless it commits just its output, and all of it at each checkpoint. */
public record OwnSinkCheck(AssetLayout output) {
  private static final String ICEBERG_SINK = "org.apache.iceberg.flink.sink.IcebergSink";

  /**
   * Checks the sink.
   *
   * @throws PipelineException naming the setting to change
   */
  public void require(Sink<?> sink) {
    if (output.isInPlace()) {
      requireTable(sink);
    } else {
      requireFolder(sink);
    }
  }

  public PipelineException refusal(String why) {
    return PipelineException.invalid("Cannot write " + output.asset() + ": " + why + ".");
  }

  private void requireFolder(Sink<?> sink) {
    if (!(sink instanceof FileSink)) {
      throw refusal(
          "it is a folder, and the sink is no FileSink. Use one, since another may show rows before the gate has judged them");
    }
    Object settings = requireNonNull(field(sink, "bucketsBuilder"));
    if (!qualified((Path) requireNonNull(field(settings, "basePath")))
        .equals(BuiltSinks.folder(output).orElseThrow())) {
      throw refusal(
          "the sink writes to another folder than "
              + output.location()
              + ". Build it on stream.folder(asset)");
    } else if (!(field(settings, "rollingPolicy") instanceof CheckpointRollingPolicy)) {
      throw refusal(
          "the sink keeps files open over checkpoints, so readers would miss rows. Add withRollingPolicy(OnCheckpointRollingPolicy.build())");
    } else if (field(settings, "fileCompactor") != null) {
      throw refusal(
          "the sink compacts files, which holds their rows back, so readers would miss them. Remove enableCompact");
    }
  }

  private void requireTable(Sink<?> sink) {
    if (!sink.getClass().getName().equals(ICEBERG_SINK)) {
      throw refusal(
          "it is an Iceberg table, and the sink is no IcebergSink. Use one, and not the older FlinkSink");
    }
    String name = String.valueOf(field(requireNonNull(field(sink, "table")), "name"));
    List<String> parts = List.of(output.location().split("\\.", -1));
    String own = String.join(".", parts.subList(Math.max(0, parts.size() - 2), parts.size()));
    if (!("." + name.replace('/', '.'))
        .toLowerCase(Locale.ROOT)
        .endsWith("." + own.toLowerCase(Locale.ROOT))) {
      throw refusal(
          "the sink writes to the table %s, and the definition names %s. Change one of them"
              .formatted(name, output.location()));
    } else if (!"main".equals(field(sink, "branch"))
        || Boolean.TRUE.equals(field(sink, "overwriteMode"))) {
      throw refusal(
          "the sink overwrites, or writes to another branch than main. Remove that setting");
    } else if (Boolean.TRUE.equals(field(sink, "upsertMode"))) {
      throw refusal(
          "the sink replaces rows, and batch runs would not learn of that. Remove upsert");
    }
  }

  private static Path qualified(Path path) {
    return path.toUri().getScheme() == null ? new Path("file", null, path.getPath()) : path;
  }

  private static @Nullable Object field(Object owner, String name) {
    return new PrivateFields(owner).get(name);
  }
}
