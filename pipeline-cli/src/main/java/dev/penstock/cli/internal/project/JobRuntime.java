package dev.penstock.cli.internal.project;

import java.util.Locale;

/** The kinds of project, as a definition's {@code runtime} spells them. */
enum JobRuntime {
  JAVA_BATCH,
  SPARK,
  COMMAND;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
