package dev.penstock.runtime.internal.publish;

import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.quality.OutputCheck;
import java.util.List;
import java.util.OptionalLong;

/** What Penstock's other jars need of an output, beyond what a job sees. Thread-safe. */
public interface OutputServices extends RunOutput {
  OutputSpec spec();

  AssetLayout layout();

  /** The id of the version that this attempt stages. */
  String version();

  /** Makes the staging folder or table, once, and names it. */
  String stage();

  /** Says that rows with just these columns are about to be staged. It is cheap to repeat. */
  void nameColumns(List<String> columns);

  EffectGuard effectGuard();

  /**
   * A number that changes with what is staged, and is 0 while nothing is; empty if that cannot be
   * told cheaply.
   */
  OptionalLong glance();

  /** Runs a write of several steps. Once one has failed, the output cannot be published. */
  void write(Runnable steps);

  /**
   * Says how what was staged is to be read.
   *
   * @param fields its columns, which are recorded where no contract describes any
   * @param engine checks it, in place of the one on the classpath
   */
  void describe(List<SchemaField> fields, OutputCheck engine);
}
