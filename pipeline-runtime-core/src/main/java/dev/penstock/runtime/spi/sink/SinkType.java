package dev.penstock.runtime.spi.sink;

import java.util.Set;

/**
 * The side of a sink that a definition sees: its name, what it can do, and which options it takes.
 * Implementations are immutable. Stored definitions depend on the name, the staging kind and the
 * snapshots' names, so never change those.
 */
public interface SinkType {
  /** What {@code sink:} calls it in a definition, in lower case. */
  String name();

  /** What a job is given to write to. */
  StagingKind staging();

  /** What the sink can do. A definition that asks for more is refused. */
  Set<SinkCapability> capabilities();

  /**
   * The URI schemes, in lower case, for which this sink is chosen when an output names no sink. The
   * scheme must be written out in the output's {@code location}, and not come from a variable.
   */
  default Set<String> schemes() {
    return Set.of();
  }

  /** The keys that an output may have under {@code options:}. Any other is refused. */
  default Set<String> options() {
    return Set.of();
  }

  /**
   * The environment variables that the sink needs, such as a server's address and its credential. A
   * run does not start without them, and a process that lacks one leaves the sink's work to others.
   */
  default Set<String> variables() {
    return Set.of();
  }

  /**
   * Notes every mistake in an output that goes to this sink, and throws for none of them. It is
   * called when a definition is read, perhaps on a machine that will never run it, so it must look
   * at nothing but its arguments.
   *
   * <p>Penstock itself refuses what the staging kind and the capabilities rule out. Refuse here any
   * other key that the sink would ignore, such as {@code version_column}.
   *
   * @param output the output's own keys, such as {@code location} and {@code table}
   * @param options the keys under its {@code options:}
   */
  default void validate(DeclaredKeys output, DeclaredKeys options) {}

  /** What messages call one of its outputs, such as "an Iceberg table". */
  default String noun() {
    return "an output of the sink " + name();
  }

  /**
   * For a {@link SnapshotSink}, the text between the table's name and the version in the name that
   * readers are given for a snapshot. The version has underscores in place of its dashes there.
   */
  default String snapshotInfix() {
    return "@";
  }
}
