package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.internal.check.OutputCheck;
import dev.penstock.runtime.internal.model.Field;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import java.util.List;

/** What Penstock's other jars need of an output, beyond what a job sees. Thread-safe. */
public interface OutputServices extends RunOutput {
  OutputSpec spec();

  Layout layout();

  /** Names the attempt's version of it. */
  String version();

  /** Makes the staging folder or table, once, and names it. */
  String stage();

  /** Runs a write of several steps. Once one has failed, the output cannot be published. */
  void write(Runnable steps);

  /**
   * Says how what was staged is to be read.
   *
   * @param fields its columns, which are recorded where no contract describes any
   * @param engine checks it, in place of the one on the classpath
   */
  void describe(List<Field> fields, OutputCheck engine);
}
